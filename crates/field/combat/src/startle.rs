//! What being shot at tells someone, and those beside him.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld, Ticks};
use dragnet_forces::{OnFoot, is_serving, locate};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::Engaging;
use crate::safety::are_friends;

/// A shout of warning carries this far.
const VOICE_M: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<ShotAt>("shot_at");
}

/// On someone whom an enemy's round has hit or just missed, or a comrade beside him.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct ShotAt {
    pub from: Vec2,
    pub time: Ticks,
}

/// Those who are not on the attacker's own side learn where the attack came from.
pub fn startle(world: &mut World, mut people: Vec<Entity>, attacker: Entity, from: Vec2) {
    people.retain(|&it| !are_friends(world, it, attacker));
    for person in with_comrades(world, people) {
        turn_to(world, person, ShotAt { from, time: world.now() });
    }
}

/// Adds the soldiers on foot who hear one of these cry out, or see him fall.
fn with_comrades(world: &World, mut people: Vec<Entity>) -> Vec<Entity> {
    let soldiers = people.iter().filter(|&&it| is_serving(world, it));
    let voices: Vec<Vec3> = soldiers.filter_map(|&it| Some(locate(world, it)?.0)).collect();
    let hears = |at: Vec3| voices.iter().any(|voice| voice.distance(at) <= VOICE_M);
    if !voices.is_empty() {
        world.visit::<(Entity, &OnFoot)>(|(person, on_foot)| {
            if hears(on_foot.at) && is_serving(world, person) {
                people.push(person);
            }
        });
    }
    people
}

fn turn_to(world: &mut World, person: Entity, shot: ShotAt) {
    let turns = is_serving(world, person) && world.get::<Engaging>(person).is_none();
    if let Some(mut stance) = world.get_mut::<OnFoot>(person).filter(|_| turns) {
        stance.heading = (shot.from - stance.at.xz()).normalize_or(stance.heading);
    }
    world.entity_mut(person).insert(shot);
}
