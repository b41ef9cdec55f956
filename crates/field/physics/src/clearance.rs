//! Whether a hull is near enough to the ground to touch it.
//!
//! Testing a hull against the triangles under it is most of Rapier's work, and on a road it finds
//! nothing. So that test is made only while the wheels and the hull's corners say that it might.

use dragnet_map::{Foothold, Map};
use glam::Vec3;
use rapier3d::prelude::{Group, InteractionGroups};
use serde::{Deserialize, Serialize};

use crate::statics::UNDERFOOT;
use crate::{Chassis, Motion};

const NEAR_M: f32 = 0.12;
/// How far above a corner the ground is looked for.
const REACH_M: f32 = 1.0;
/// The ticks for which the test stays on after its last cause.
const WARY_TICKS: u8 = 30;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Clearance {
    /// One corner is looked under at each tick, in turn.
    corner: u8,
    wary: u8,
    footholds: [Foothold; 4],
}

impl Clearance {
    /// `is_on_road` says that every wheel is down on pavement.
    pub fn update(&mut self, is_on_road: bool, chassis: &Chassis, motion: &Motion, map: &Map) {
        self.corner = self.corner.wrapping_add(1) % 4;
        let (spec, side) = (&chassis.spec, |bit: u8| f32::from(self.corner >> bit & 1) - 0.5);
        let local = Vec3::new(side(1) * spec.width, spec.ground_clearance, side(0) * spec.length);
        let corner = motion.position + motion.rotation * local;
        let foothold = &mut self.footholds[usize::from(self.corner)];
        let mut is_clear =
            || corner.y - map.surface_from(corner + Vec3::Y * REACH_M, foothold).height > NEAR_M;
        self.wary = if is_on_road && is_clear() { self.wary.saturating_sub(1) } else { WARY_TICKS };
    }

    /// What the hull collides with.
    pub fn groups(&self) -> InteractionGroups {
        let filter = if self.wary > 0 { Group::ALL } else { Group::ALL - UNDERFOOT };
        InteractionGroups::all().with_filter(filter)
    }
}
