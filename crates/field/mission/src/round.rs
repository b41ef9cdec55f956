//! The round from start to end: its clock, its stage and its outcome.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, GameEvent, Label, Log, RegisterState, Sense, Ticks};
use dragnet_forces::Side;
use dragnet_perception::is_glance_tick;
use dragnet_view::{Life, Stage};
use serde::{Deserialize, Serialize};

use crate::mission::Mission;
use crate::progress::{Objectives, State};
use crate::rules::RoundRules;

pub(super) fn plugin(app: &mut App) {
    use RoundSystems::*;
    app.insert_state_resource("round", Round::default()).add_observer(end_round);
    let stages = (Begin, Custody, LostRadios, RollCall, Help, Respawn, Objectives, Judge);
    app.configure_sets(Sense, stages.chain().run_if(is_glance_tick).in_set(FieldSystems::Round));
    app.add_systems(Sense, begin_round.in_set(Begin));
    app.add_systems(Sense, judge_round.run_if(is_under_way).in_set(Judge));
}

/// What is done for the round four times a second, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RoundSystems {
    Begin,
    Custody,
    LostRadios,
    RollCall,
    Help,
    Respawn,
    Objectives,
    Judge,
}

/// On an escapee who has been out of the round.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Respawns {
    pub used: u32,
    /// When he comes back, while he is out.
    pub due: Option<Ticks>,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Round {
    pub stage: Stage,
    /// When time runs out, or ran out. Once the round is over, when it ended.
    pub ends: Option<Ticks>,
    /// The mission's own word for an outcome that is none of the usual.
    own_outcome: Option<String>,
}

impl Round {
    pub fn outcome(&self) -> Option<&str> {
        self.own_outcome.as_deref().or(self.stage.outcome())
    }
}

pub(crate) fn is_under_way(round: Res<Round>) -> bool {
    round.stage != Stage::Idle && round.outcome().is_none()
}

/// Does nothing to a round that is over.
#[derive(Event)]
pub struct EndRound {
    pub outcome: String,
    /// They are taken out of play.
    pub escaped: Vec<Entity>,
}

fn end_round(intent: On<EndRound>, mut round: ResMut<Round>, mut log: Log, mut commands: Commands) {
    let EndRound { outcome, escaped } = &*intent;
    if round.outcome().is_none() {
        let stage = Stage::of_outcome(outcome);
        *round = Round {
            stage,
            ends: Some(log.now()),
            own_outcome: (stage == Stage::Ended).then(|| outcome.clone()),
        };
        escaped.iter().for_each(|&person| _ = commands.entity(person).insert(Life::Escaped));
        log.record(GameEvent::RoundEnded { outcome: outcome.clone(), escaped: escaped.len() });
    }
}

type People<'w, 's, 'a> = Query<'w, 's, (&'a Side, &'a Label, &'a Life, Option<&'a Respawns>)>;

/// The life of each escapee but the captives. One who is to respawn counts as active.
fn lives(people: &People, mission: &Mission, objectives: &Objectives) -> Vec<Life> {
    let escapees = people.iter().filter(|(side, Label(name), life, _)| {
        let is_captive = **life == Life::Captured && objectives.captivity(mission, name).is_some();
        **side == Side::Escapees && !is_captive
    });
    let is_coming_back = |respawns: Option<&Respawns>| respawns.is_some_and(|it| it.due.is_some());
    escapees.map(|(.., &life, it)| if is_coming_back(it) { Life::Active } else { life }).collect()
}

fn begin_round(
    people: People,
    (mission, objectives): (Res<Mission>, Res<Objectives>),
    (rules, clock): (Res<RoundRules>, Res<Clock>),
    mut round: ResMut<Round>,
) {
    if round.stage == Stage::Idle && !lives(&people, &mission, &objectives).is_empty() {
        (round.stage, round.ends) = (Stage::Breakout, Some(clock.now() + rules.time_limit.ticks()));
    }
}

fn judge_round(
    people: People,
    (mission, objectives, clock): (Res<Mission>, Res<Objectives>, Res<Clock>),
    mut round: ResMut<Round>,
    mut commands: Commands,
) {
    let lives = lives(&people, &mission, &objectives);
    let is_anyone_at_large = lives.contains(&Life::Active) || lives.contains(&Life::Unconscious);
    let stage = match is_anyone_at_large {
        false if lives.contains(&Life::Captured) => Stage::Capture,
        false => Stage::Death,
        true if is_hopeless(&mission, &objectives) => Stage::Failed,
        true if round.ends <= Some(clock.now()) => Stage::Time,
        true => stage_of_play(&mission, &objectives),
    };
    match stage.outcome() {
        Some(outcome) => {
            commands.trigger(EndRound { outcome: outcome.to_owned(), escaped: Vec::new() })
        }
        None => round.stage = stage,
    }
}

/// Whether every objective that would win the round has failed.
fn is_hopeless(mission: &Mission, objectives: &Objectives) -> bool {
    let wins = objectives.of(mission).filter(|it| it.0.ends.is_some() && !it.0.is_trap());
    wins.map(|it| matches!(it.1.state, State::Failed(_))).min().unwrap_or(false)
}

fn stage_of_play(mission: &Mission, objectives: &Objectives) -> Stage {
    let mut flights = objectives.of(mission).filter(|it| it.0.helicopter.is_some());
    let stage = flights.find_map(|(_, progress)| match progress.state {
        State::Opening => Some(Stage::Called),
        State::Open => Some(Stage::Landed),
        _ => None,
    });
    stage.unwrap_or(Stage::Breakout)
}
