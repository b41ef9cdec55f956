//! Brings a player back after he has been killed or taken, where the mission allows it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, GameEvent, Label, RegisterState, Sense, StableId};
use dragnet_forces::{
    Arms, Forces, PlayerControlled, Removed, Revive, Roster, Side, Stores, TakeStance, Unseat,
    locate,
};
use dragnet_movement::Halt;
use dragnet_physics::Ground;
use dragnet_view::{Life, Stance};
use glam::{Vec2, Vec3};

use crate::bot::Bot;
use crate::mission::Mission;
use crate::progress::Objectives;
use crate::round::{Respawns, RoundSystems, is_under_way};
use crate::starts::Starts;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Respawns>("respawns").add_observer(respawn);
    app.add_systems(Sense, respawn_players.run_if(is_under_way).in_set(RoundSystems::Respawn));
}

type Player<'a> = (&'a StableId, Entity, &'a Side, &'a Life, &'a Label, Option<&'a Respawns>);

type Human = (With<PlayerControlled>, Without<Bot>, Without<Removed>);

fn respawn_players(
    people: Populated<Player, Human>,
    (mission, objectives, clock): (Res<Mission>, Res<Objectives>, Res<Clock>),
    (ground, starts): (Res<Ground>, Starts),
    mut commands: Commands,
) {
    let Some(rules) = mission.respawn else { return };
    let mut players: Vec<_> = people.iter().filter(|it| *it.2 == Side::Escapees).collect();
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
            commands.trigger(BringBack(player, starts.near(ground.0.on_top(rules.at))));
        } else if before.map_or(due.is_some(), |it| it.due != due) {
            commands.entity(player).insert(Respawns { used, due });
        }
    }
}

/// Puts a player back at a point, unhurt, with a full load for the weapon that he had.
#[derive(Event)]
pub struct BringBack(pub Entity, pub Vec3);

fn respawn(intent: On<BringBack>, mut sides: ParamSet<(Roster, Stores)>, mut commands: Commands) {
    let (&BringBack(person, at), roster) = (&*intent, sides.p0());
    let heading = locate(&roster, person).map_or(Vec2::NEG_Y, |pose| pose.1);
    commands.entity(person).remove::<Removed>();
    commands.trigger(Halt(person));
    commands.trigger(Unseat { person, above: at + Vec3::Y * 0.1, heading });
    commands.trigger(TakeStance(person, Stance::Standing));
    commands.trigger(Revive(person, 1.0));
    commands.trigger(GameEvent::PersonRespawned { who: roster.name(person).to_owned() });
    if let Some(arms) = Arms::of(&roster, person) {
        let (magazine, lack) =
            (arms.weapon.magazine.clone(), arms.full_load.saturating_sub(arms.magazines));
        sides.p1().issue(person, &magazine, lack);
    }
}
