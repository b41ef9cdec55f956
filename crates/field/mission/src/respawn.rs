//! Brings a player back after he has been killed or taken, where the mission allows it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, Event, Label, RegisterState, Sense, SimWorld, StableId, Ticks};
use dragnet_forces::{Arms, Person, Removed, issue, locate, revive, take_stance, unseat};
use dragnet_movement::halt;
use dragnet_physics::Ground;
use dragnet_view::{Life, Stance};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::round::{RoundSystems, is_under_way};
use crate::{Bot, Mission, Objectives};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Respawns>("respawns");
    app.add_systems(Sense, respawn_players.run_if(is_under_way).in_set(RoundSystems::Respawn));
}

/// On an escapee who has been out of the round.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Respawns {
    used: u32,
    /// When he comes back, while he is out.
    pub due: Option<Ticks>,
}

type Player<'a> = (&'a StableId, Entity, &'a Person, &'a Life, &'a Label, Option<&'a Respawns>);

fn respawn_players(
    people: Query<Player, (Without<Bot>, Without<Removed>)>,
    (mission, objectives, clock): (Res<Mission>, Res<Objectives>, Res<Clock>),
    mut commands: Commands,
) {
    let Some(rules) = mission.respawn else { return };
    let mut players: Vec<_> = people.iter().filter(|it| it.2.character.is_none()).collect();
    players.sort_by_key(|found| found.0);
    for (_, player, _, life, Label(name), before) in players {
        let Respawns { used, due } = before.copied().unwrap_or_default();
        // One whom an objective needs alive has only the one life.
        let is_needed = mission.objectives.iter().any(|it| it.bring.contains(name))
            || objectives.captivity(&mission, name).is_some();
        let is_out =
            matches!(life, Life::Dead | Life::Captured) && !is_needed && used < rules.times;
        let due = is_out.then(|| due.unwrap_or(clock.now() + rules.after.ticks()));
        if due.is_some_and(|due| due <= clock.now()) {
            commands.entity(player).insert(Respawns { used: used + 1, due: None });
            commands.queue(move |world: &mut World| {
                respawn(world, player, world.resource::<Ground>().0.on_top(rules.at));
            });
        } else if before.map_or(due.is_some(), |it| it.due != due) {
            commands.entity(player).insert(Respawns { used, due });
        }
    }
}

/// He is unhurt, and has a full load for the weapon that he had.
pub fn respawn(world: &mut World, player: Entity, at: Vec3) {
    let heading = locate(world, player).map_or(Vec2::NEG_Y, |pose| pose.1);
    world.entity_mut(player).remove::<Removed>();
    halt(world, player);
    unseat(world, player, at + Vec3::Y * 0.1, heading);
    take_stance(world, player, Stance::Standing);
    revive(world, player, 1.0);
    if let Some(arms) = Arms::of(world, player) {
        let (magazine, lack) =
            (arms.weapon.magazine.clone(), arms.full_load.saturating_sub(arms.magazines));
        issue(world, player, &magazine, lack);
    }
    world.record(Event::PersonRespawned { who: world.label_of(player).to_owned() });
}
