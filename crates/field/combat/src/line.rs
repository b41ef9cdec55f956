//! A line of fire, and who is near it.

use bevy_ecs::prelude::*;
use dragnet_core::StableId;
use dragnet_forces::{Forces, OnFoot, Roster, is_active, is_escapee, occupants_of};
use dragnet_map::nearest_on_segment;
use dragnet_physics::Motion;
use glam::{Vec3, Vec3Swizzles};

/// Nobody further than this from where a round may go, nor any such vehicle, has anything to do with it.
const NEAR_LINE_M: f32 = 12.0;

#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub from: Vec3,
    pub direction: Vec3,
    /// The radians by which a round may stray from it.
    pub spread: f32,
    pub reach: f32,
    /// The one that it is fired from.
    pub vehicle: Option<StableId>,
}

impl Line {
    /// Makes a test of whether a point is near it.
    pub fn nearness(&self) -> impl Fn(Vec3) -> bool + use<> {
        let (from, to) = (self.from.xz(), (self.from + self.direction * self.reach).xz());
        let width = NEAR_LINE_M + self.spread * self.reach;
        let (min, max) = (from.min(to) - width, from.max(to) + width);
        move |at| {
            let at = at.xz();
            (at.cmpge(min) & at.cmple(max)).all()
                && nearest_on_segment(at, from, to).0.distance_squared(at) < width * width
        }
    }
}

pub(crate) fn are_friends(forces: &impl Forces, one: Entity, other: Entity) -> bool {
    is_escapee(forces, one) == is_escapee(forces, other)
}

/// Those near a line who can be hit, in order of ID. The dead, the unconscious and prisoners are on the ground.
pub(crate) fn upright_near(roster: &Roster, line: &Line) -> Vec<Entity> {
    let is_near = line.nearness();
    let afoot = roster.all::<OnFoot>().filter(|it| is_near(it.1.at)).map(|it| it.0);
    let vehicles = roster.all::<Motion>().filter(|it| is_near(it.1.position));
    let riders = vehicles.flat_map(|it| occupants_of(roster, it.0));
    roster.sorted(afoot.chain(riders).filter(|&person| is_active(roster, person)))
}
