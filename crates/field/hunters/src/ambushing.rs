//! Has a unit steal up to a place and lie in wait there, with no light.

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use dragnet_core::Sense;
use dragnet_forces::{Hiding, OnFoot};
use dragnet_movement::{FaceAlong, Gaits};
use dragnet_signals::Order;
use dragnet_units::{StartWork, Workforce};
use glam::Vec3Swizzles;

use crate::lines::Lines;
use crate::schedule::HuntSystems;

/// Men who are to lie in a line fan out to their spots from this near.
const FANNING_M: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, (put_lights_out, form_lines).chain().in_set(HuntSystems::Ambush));
}

/// Men who have sprung their ambush light their torches. A vehicle needs its lamps until it has parked.
fn put_lights_out(
    workforce: Workforce,
    hiding: Query<Entity, With<Hiding>>,
    mut commands: Commands,
) {
    let waiting =
        workforce.on(|it| matches!(it, Order::Ambush { .. })).filter(|it| !it.is_reacting);
    let dark: Vec<Entity> = waiting
        .flat_map(|it| {
            [if it.on_foot.is_empty() { Vec::new() } else { it.vehicles }, it.on_foot].concat()
        })
        .collect();
    let known: EntityHashSet = dark.iter().copied().collect();
    hiding
        .iter()
        .filter(|it| !known.contains(it))
        .for_each(|it| _ = commands.entity(it).remove::<Hiding>());
    dark.into_iter()
        .filter(|&it| !hiding.contains(it))
        .for_each(|it| _ = commands.entity(it).insert(Hiding));
}

fn form_lines(
    (workforce, lines, gaits): (Workforce, Lines, Gaits),
    bodies: Query<&OnFoot>,
    mut commands: Commands,
) {
    for unit in workforce.on(|it| matches!(it, Order::Ambush { facing: Some(_), .. })) {
        let Some(order @ &Order::Ambush { at, facing: Some(facing) }) = unit.order else {
            continue;
        };
        let is_near = |body: &OnFoot| body.at.xz().distance(at) <= FANNING_M;
        if unit.is_reacting
            || !(unit.is_at_work
                || (unit.vehicles.is_empty() && bodies.iter_many(&unit.on_foot).any(is_near)))
        {
            continue;
        } else if !unit.is_at_work {
            commands.trigger(StartWork(unit.unit, order.clone()));
        }
        let facing = facing.normalize_or(glam::Vec2::X);
        for (&man, spot) in unit.on_foot.iter().zip(lines.spots(at, facing, unit.on_foot.len())) {
            if !lines.send(man, (spot, unit.pace), &mut commands) && !gaits.is_walking(man) {
                commands.trigger(FaceAlong(man, facing));
            }
        }
    }
}
