//! An escapee who stays beside a comrade revives him if he is unconscious, and frees him if he is a prisoner.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::Fighters;
use dragnet_core::{GameEvent, Log, RegisterState, Sense, Ticks};
use dragnet_forces::{
    Forces, OnFoot, Revive, Roster, Side, Surrendered, WoundRules, is_active, is_serving, locate,
};
use dragnet_map::Solids;
use dragnet_movement::Footpaths;
use dragnet_view::Life;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::mission::Mission;
use crate::progress::{Objectives, State};
use crate::round::{RoundSystems, is_under_way};
use crate::rules::RoundRules;

const REACH_M: f32 = 3.0;
/// Nobody is freed from under a soldier's hand.
const GUARDED_M: f32 = 6.0;
/// He gets up with this much more health than he would faint at.
const SPARE_HEALTH: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Helped>("helped");
    let system = help_comrades.run_if(is_under_way.and_then(is_any_escapee_down));
    app.add_systems(Sense, system.in_set(RoundSystems::Help));
}

/// On an escapee who is down, while a comrade is beside him.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Helped {
    pub since: Ticks,
    pub until: Ticks,
}

fn is_down(life: Life) -> bool {
    matches!(life, Life::Unconscious | Life::Captured)
}

fn is_any_escapee_down(people: Query<(&Side, &Life)>, tended: Query<(), With<Helped>>) -> bool {
    !tended.is_empty()
        || people.iter().any(|(&side, &life)| is_down(life) && side == Side::Escapees)
}

fn help_comrades(
    (roster, fighters, tended): (Roster, Fighters, Query<&Helped>),
    footpaths: Res<Footpaths>,
    (mission, objectives): (Res<Mission>, Res<Objectives>),
    (rules, wounds): (Res<RoundRules>, Res<WoundRules>),
    (mut log, mut commands): (Log, Commands),
) {
    let team = roster.side(Side::Escapees);
    for &patient in &team {
        let (who, helped) = (roster.name(patient), tended.get(patient).ok());
        let Some(&life) = roster.read(patient).filter(|&&it| is_down(it) || helped.is_some())
        else {
            continue;
        };
        let time = match objectives.captivity(&mission, who).filter(|_| life == Life::Captured) {
            Some((objective, progress)) => {
                (progress.state == State::Open).then_some(objective.stay)
            }
            None => (is_down(life) && rules.help_time.0 > 0.0).then_some(rules.help_time),
        };
        let at = locate(&roster, patient).unwrap_or_default().0;
        let Some((time, by)) = time.and_then(|time| {
            Some((time, helper((&roster, &fighters, footpaths.solids()), &team, at)?))
        }) else {
            commands.entity(patient).remove::<Helped>();
            continue;
        };
        let helped =
            *helped.unwrap_or(&Helped { since: log.now(), until: log.now() + time.ticks() });
        if log.now() < helped.until {
            commands.entity(patient).insert(helped);
            continue;
        }
        let (who, by, health) = (
            who.to_owned(),
            roster.name(by).to_owned(),
            (wounds.faint_below + SPARE_HEALTH).min(1.0),
        );
        commands.entity(patient).remove::<Helped>();
        commands.trigger(Revive(patient, health));
        log.record(match life {
            Life::Captured => GameEvent::PersonFreed { who, by },
            _ => GameEvent::PersonRevived { who, by },
        });
    }
}

/// The first escapee who is up, beside a point and not firing, unless a soldier is there too.
fn helper(
    (roster, fighters, solids): (&Roster, &Fighters, Solids),
    team: &[Entity],
    at: Vec3,
) -> Option<Entity> {
    let is_within = |person, reach| {
        roster
            .read::<OnFoot>(person)
            .is_some_and(|it| it.at.distance(at) <= reach && solids.is_in_reach(it.at, at))
    };
    let is_free = |&it: &Entity| {
        is_active(roster, it) && fighters.engaging(it).is_none() && !roster.has::<Surrendered>(it)
    };
    let comrade = team.iter().copied().filter(is_free).find(|&it| is_within(it, REACH_M))?;
    let mut soldiers = roster.all::<Side>().filter(|it| is_serving(roster, it.0));
    (!soldiers.any(|it| is_within(it.0, GUARDED_M))).then_some(comrade)
}
