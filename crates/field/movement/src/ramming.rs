//! A heavy vehicle breaks through a fence, and a tracked one through a hedge too.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Sense, StableId, TICK_S, every};
use dragnet_forces::{Roster, driver_of, is_serving};
use dragnet_map::{BarrierKind, Block};
use dragnet_physics::{Chassis, ChassisSpec, Ground, Motion, RunningGear, UprightBox};
use glam::{Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::openings::{Breach, GateSystems};

/// The lightest vehicle that breaks anything, in kg.
const HEAVY: f32 = 5_000.0;
const CHECK_TICKS: u64 = 4;
/// A panel gives way when the hull is this near, so that it never stops the vehicle first.
const TOUCH_M: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    let has_barriers = !app.world().resource::<Ground>().0.panels().is_empty();
    let system = break_through.run_if(every(CHECK_TICKS)).run_if(move || has_barriers);
    app.add_systems(Sense, system.in_set(GateSystems::Ram));
}

fn breaks(spec: &ChassisSpec, panel: &Block) -> bool {
    match panel.barrier() {
        Some(BarrierKind::Fence) => true,
        Some(BarrierKind::Hedge) => spec.running_gear == RunningGear::Tracks,
        _ => false,
    }
}

fn break_through(
    vehicles: Query<(&StableId, Entity, &Chassis, &Motion)>,
    (roster, footpaths): (Roster, Res<Footpaths>),
    mut commands: Commands,
) {
    let (solids, mut breaches) = (footpaths.solids(), Vec::new());
    for (&id, vehicle, chassis, motion) in &vehicles {
        let spec = &chassis.spec;
        if spec.mass < HEAVY || motion.is_at_rest() {
            continue;
        }
        let half_size = Vec3::new(spec.width, spec.height, spec.length) / 2.0 + TOUCH_M;
        let travel = motion.velocity * TICK_S * (CHECK_TICKS + 1) as f32;
        let centre = motion.position + Vec3::Y * half_size.y + travel;
        let (hull, reach) =
            (UprightBox { centre, heading: motion.heading(), half_size }, half_size.xz().length());
        let near = solids.within(centre.xz() - reach, centre.xz() + reach);
        let hit = near.filter(|it| {
            breaks(spec, it) && solids.is_shut(it) && hull.intersects(&UprightBox::of_panel(it))
        });
        let panels: Vec<_> = hit.map(|it| it.plan.centre).collect();
        if !panels.is_empty() {
            let is_soldiers = driver_of(&roster, vehicle).is_some_and(|it| is_serving(&roster, it));
            breaches.push((id, Breach { panels, by: vehicle, is_soldiers }));
        }
    }
    breaches.sort_by_key(|it| it.0);
    breaches.into_iter().for_each(|(_, breach)| commands.trigger(breach));
}
