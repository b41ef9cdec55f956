//! An escapee who stays beside a comrade revives him if he is unconscious, and frees him if he is a prisoner.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::Engaging;
use dragnet_core::{Event, Label, Log, RegisterState, Sense, StableId, Ticks};
use dragnet_forces::{Forces, OnFoot, Person, Roster, WoundRules, is_serving, locate, revive};
use dragnet_view::Life;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::progress::State;
use crate::round::{RoundSystems, is_under_way};
use crate::{Mission, Objectives, RoundRules};

const REACH_M: f32 = 3.0;
/// Nobody is freed from under a soldier's hand.
const GUARDED_M: f32 = 6.0;
/// He gets up with this much more health than he would faint at.
const SPARE_HEALTH: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Helped>("helped");
    app.add_systems(Sense, help_comrades.run_if(is_under_way).in_set(RoundSystems::Help));
}

/// On an escapee who is down, while a comrade is beside him.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Helped {
    pub since: Ticks,
    pub until: Ticks,
}

type Patient<'a> = (&'a StableId, Entity, &'a Person, &'a Life, &'a Label, Option<&'a Helped>);

fn help_comrades(
    people: Query<Patient>,
    (roster, aiming): (Roster, Query<(), With<Engaging>>),
    (mission, objectives): (Res<Mission>, Res<Objectives>),
    (rules, wounds): (Res<RoundRules>, Res<WoundRules>),
    (mut log, mut commands): (Log, Commands),
) {
    let is_down = |life: Life| matches!(life, Life::Unconscious | Life::Captured);
    let patients =
        people.iter().filter(|it| it.2.character.is_none() && (is_down(*it.3) || it.5.is_some()));
    let mut patients: Vec<_> = patients.collect();
    patients.sort_by_key(|found| found.0);
    for (_, patient, _, &life, Label(who), helped) in patients {
        let time = match objectives.captivity(&mission, who).filter(|_| life == Life::Captured) {
            Some((objective, progress)) => {
                (progress.state == State::Open).then_some(objective.stay)
            }
            None => (is_down(life) && rules.help_time.0 > 0.0).then_some(rules.help_time),
        };
        let at = locate(&roster, patient).unwrap_or_default().0;
        let Some((time, by)) =
            time.and_then(|time| Some((time, helper(&people, (&roster, &aiming), at)?)))
        else {
            commands.entity(patient).remove::<Helped>();
            continue;
        };
        let helped =
            *helped.unwrap_or(&Helped { since: log.now(), until: log.now() + time.ticks() });
        if log.now() < helped.until {
            commands.entity(patient).insert(helped);
            continue;
        }
        let (who, by, health) =
            (who.clone(), by.to_owned(), (wounds.faint_below + SPARE_HEALTH).min(1.0));
        commands.entity(patient).remove::<Helped>();
        commands.queue(move |world: &mut World| revive(world, patient, health));
        log.record(match life {
            Life::Captured => Event::PersonFreed { who, by },
            _ => Event::PersonRevived { who, by },
        });
    }
}

/// The name of the first escapee who is up, beside a point and not firing, unless a soldier is there too.
fn helper<'a>(
    people: &'a Query<Patient>,
    (roster, aiming): (&Roster, &Query<(), With<Engaging>>),
    at: Vec3,
) -> Option<&'a str> {
    let is_within =
        |person, reach| roster.read::<OnFoot>(person).is_some_and(|it| it.at.distance(at) <= reach);
    let comrades = people
        .iter()
        .filter(|it| it.2.character.is_none() && *it.3 == Life::Active && !aiming.contains(it.1));
    let (.., Label(name), _) =
        comrades.filter(|it| is_within(it.1, REACH_M)).min_by_key(|it| it.0)?;
    let mut soldiers =
        people.iter().filter(|it| it.2.character.is_some() && is_serving(roster, it.1));
    (!soldiers.any(|it| is_within(it.1, GUARDED_M))).then_some(name)
}
