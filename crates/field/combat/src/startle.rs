//! What being shot at tells someone, and those beside him.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, RegisterState, Ticks};
use dragnet_forces::{OnFoot, Roster, is_serving, locate};
use dragnet_movement::Face;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::engaging::Engaging;
use crate::line::are_friends;

/// A shout of warning carries this far.
const VOICE_M: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<ShotAt>("shot_at").add_observer(startle);
}

/// On someone whom an enemy's round has hit or just missed, or a comrade beside him.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct ShotAt {
    pub from: Vec2,
    pub time: Ticks,
}

/// Those who are not on the attacker's own side learn where the attack came from.
#[derive(Event)]
pub struct Startle {
    pub people: Vec<Entity>,
    pub attacker: Entity,
    pub from: Vec2,
}

fn startle(
    intent: On<Startle>,
    (roster, aiming): (Roster, Query<(), With<Engaging>>),
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let Startle { ref people, attacker, from } = *intent;
    let enemies = people.iter().copied().filter(|&it| !are_friends(&roster, it, attacker));
    for person in with_comrades(&roster, enemies.collect()) {
        if is_serving(&roster, person) && !aiming.contains(person) {
            commands.trigger(Face::towards(person, from));
        }
        commands.entity(person).insert(ShotAt { from, time: clock.now() });
    }
}

/// Adds the soldiers on foot who hear one of these cry out, or see him fall.
fn with_comrades(roster: &Roster, mut people: Vec<Entity>) -> Vec<Entity> {
    let soldiers = people.iter().filter(|&&it| is_serving(roster, it));
    let voices: Vec<Vec3> = soldiers.filter_map(|&it| Some(locate(roster, it)?.0)).collect();
    let hears = |at: Vec3| voices.iter().any(|voice| voice.distance(at) <= VOICE_M);
    if !voices.is_empty() {
        let near = roster.all::<OnFoot>().filter(|it| hears(it.1.at) && is_serving(roster, it.0));
        people.extend(near.map(|it| it.0));
    }
    people
}
