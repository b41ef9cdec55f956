//! The escape from start to end: the call from the radio station, the helicopter, and the outcome.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Event, FieldSystems, Label, Log, RegisterState, Rounded, Sense, StableId, Ticks,
};
use dragnet_forces::{Forces, OnFoot, Person, Places, Roster};
use dragnet_perception::is_glance_tick;
use dragnet_view::{Life, Stage};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::RoundRules;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("round", Round::default());
    app.add_systems(Sense, follow_round.run_if(is_glance_tick).in_set(FieldSystems::Round));
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Round {
    pub stage: Stage,
    /// When it will be over, and when the helicopter lands.
    pub deadline: Option<Ticks>,
    pub landing: Option<Ticks>,
    /// Since when each escapee has been at the present objective.
    waiting: BTreeMap<StableId, Ticks>,
}

pub(crate) fn radio_station(places: &Places) -> Option<Vec2> {
    places.0.get("radio_station").copied()
}

pub(crate) fn helipad(places: &Places) -> Option<Vec2> {
    places.0.get("helipad").copied()
}

type Escapee = (StableId, Life, Option<Vec2>);

fn follow_round(
    people: Query<(&StableId, &Person, &Life, Option<&OnFoot>)>,
    (roster, places, rules): (Roster, Res<Places>, Res<RoundRules>),
    mut round: ResMut<Round>,
    mut log: Log,
    mut commands: Commands,
) {
    let escapees = people.iter().filter(|found| found.1.character.is_none());
    let escapees: Vec<Escapee> =
        escapees.map(|(&id, _, &life, stance)| (id, life, stance.map(|it| it.at.xz()))).collect();
    if escapees.is_empty() || round.stage.outcome().is_some() {
        return;
    }
    let now = log.now();
    let deadline = *round.deadline.get_or_insert(now + rules.time_limit.ticks());
    round.advance(&escapees, (&roster, &places, &rules), &mut log);
    let any = |wanted: Life| escapees.iter().any(|escapee| escapee.1 == wanted);
    round.stage = match round.stage {
        Stage::Escape => Stage::Escape,
        _ if any(Life::Active) || any(Life::Unconscious) => {
            if now >= deadline {
                Stage::Time
            } else {
                round.stage
            }
        }
        _ if any(Life::Captured) => Stage::Capture,
        _ => Stage::Death,
    };
    if let Some(outcome) = round.stage.outcome() {
        let aboard = round.waiting.keys().filter(|_| round.stage == Stage::Escape);
        let aboard: Vec<Entity> = aboard.filter_map(|&id| roster.find(id)).collect();
        aboard.iter().for_each(|&person| _ = commands.entity(person).insert(Life::Escaped));
        log.record(Event::RoundEnded { outcome, escaped: aboard.len() });
    }
}

impl Round {
    fn advance(
        &mut self,
        escapees: &[Escapee],
        (roster, places, rules): (&Roster, &Places, &RoundRules),
        log: &mut Log,
    ) {
        let now = log.now();
        let (objective, stay) = match self.stage {
            Stage::Breakout => (radio_station(places), rules.call_time),
            _ => (helipad(places).filter(|_| self.stage == Stage::Landed), rules.boarding_time),
        };
        let is_there = |&&(_, life, at): &&Escapee| {
            life == Life::Active
                && at
                    .zip(objective)
                    .is_some_and(|(at, there)| at.distance(there) <= rules.objective_radius)
        };
        let since = |id: &StableId| self.waiting.get(id).copied().unwrap_or(now);
        self.waiting = escapees.iter().filter(is_there).map(|(id, ..)| (*id, since(id))).collect();
        let done = self.waiting.iter().find(|(_, since)| now - **since >= stay.ticks());
        match (
            self.stage,
            done.and_then(|(&id, _)| roster.read::<Label>(roster.find(id)?)),
            helipad(places),
        ) {
            (Stage::Idle, ..) => self.stage = Stage::Breakout,
            (Stage::Breakout, Some(caller), _) => {
                (self.stage, self.landing) =
                    (Stage::Called, Some(now + rules.helicopter_time.ticks()));
                self.waiting.clear();
                log.record(Event::RoundCalled { who: caller.0.clone() });
            }
            (Stage::Called, _, Some(at)) if self.landing <= Some(now) => {
                self.stage = Stage::Landed;
                log.record(Event::RoundHelicopter { x: Rounded(at.x), z: Rounded(at.y) });
            }
            (Stage::Landed, Some(_), _) => self.stage = Stage::Escape,
            _ => {}
        }
    }
}
