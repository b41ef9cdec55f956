//! Writes each collision to the journal, once.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Directory, GameEvent, Label, Log, RegisterState, Ticks};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::Body;
use crate::{Motion, Obstacle, Space};

/// Touching the same thing again within this time is the same impact.
const SAME_IMPACT: Ticks = Ticks(60);
/// A hull that brushes the ground more gently than this has not hit it.
const GROUND_IMPACT_SPEED: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Touches>("touches");
}

/// What a vehicle has touched lately, and when it last did.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Touches(Vec<(Obstacle, Ticks)>);

/// Runs before motions are copied out, so speeds are those from before the impact.
pub(crate) fn report_impacts(
    mut vehicles: Query<(Entity, &Body, &mut Touches)>,
    known: Query<(&Motion, Option<&Label>)>,
    (space, directory): (Res<Space>, Res<Directory>),
    mut log: Log,
) {
    let now = log.now();
    let describe = |entity: Option<Entity>| {
        let (motion, label) = known.get(entity?).ok()?;
        Some((motion.velocity, label.map_or_else(String::new, |label| label.0.clone())))
    };
    for id in space.touching() {
        let vehicle = directory.entity(id).and_then(|entity| vehicles.get_mut(entity).ok());
        let Some((entity, body, mut touches)) = vehicle else { continue };
        touches.0.retain(|&(_, last)| now - last <= SAME_IMPACT);
        for (obstacle, normal) in space.pressing_on(body.hull) {
            if let Some(touch) = touches.0.iter_mut().find(|touch| touch.0 == obstacle) {
                touch.1 = now;
                continue;
            }
            let other = match obstacle {
                // The vehicle with the lower ID reports for both.
                Obstacle::Vehicle(other) if other < id => None,
                Obstacle::Vehicle(other) => describe(directory.entity(other)),
                _ => Some((Vec3::ZERO, obstacle.name().to_owned())),
            };
            if let (Some((velocity, who)), Some((other_velocity, with))) =
                (describe(Some(entity)), other)
            {
                let speed = (velocity - other_velocity).dot(normal).abs();
                if obstacle != Obstacle::Ground || speed >= GROUND_IMPACT_SPEED {
                    touches.0.push((obstacle, now));
                    log.record(GameEvent::VehicleCollided { who, with, speed });
                }
            }
        }
    }
}
