//! A player's mission in words, as the viewer and the browser both show it.

use dragnet_core::{clock_text, way_text};
use glam::Vec2;
use serde::Serialize;

use crate::round::outcome_text;
use crate::{Life, MissionStatus, ObjectiveState, ObjectiveStatus, PlayerStatus, Teammate, Work};

const WAYS_TOLD: usize = 3;

#[derive(Clone, Debug, Serialize)]
pub struct MissionText {
    /// The time that is left, or the outcome. There is none before the round has an escapee.
    pub title: Option<String>,
    pub objectives: Vec<ObjectiveText>,
    /// How he is.
    pub own: Option<String>,
    /// Those who need help.
    pub comrades: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ObjectiveText {
    pub text: String,
    pub state: ObjectiveState,
    /// How it is going, and where it is. It may be empty.
    pub note: String,
}

impl MissionText {
    pub fn new(mission: &MissionStatus, player: Option<&str>) -> Self {
        let own = mission.team.iter().find(|it| Some(it.name.as_str()) == player);
        let here = own.map(|own| Vec2::from(own.at));
        let left = mission.time_left.map(|left| format!("{} left", countdown(left)));
        let others = mission.team.iter().filter(|it| Some(it.name.as_str()) != player);
        Self {
            title: mission.outcome.as_deref().map(outcome_text).or(left),
            objectives: mission.objectives.iter().map(|it| objective(it, here)).collect(),
            own: own.map(oneself),
            comrades: others.filter_map(|it| comrade(it, here?)).collect(),
        }
    }
}

impl PlayerStatus {
    /// What he is in the middle of, or should do now.
    #[doc(hidden)]
    pub fn work_text(&self) -> Option<String> {
        if self.has_surrendered {
            return Some("Your hands are up. Move, and they may fire.".to_owned());
        } else if self.are_others_in_place {
            return Some("The others are in place. Strike now!".to_owned());
        }
        let work = self.work?;
        let doing = match work.kind {
            Work::Opening => "Opening the gate",
            Work::Shutting => "Shutting the gate",
            Work::Forcing => "Forcing the gate",
            Work::Cutting => "Cutting the fence",
            Work::TakingDown => "Taking him down",
        };
        Some(format!("{doing}: {} s left", work.seconds_left.ceil()))
    }
}

fn countdown(seconds: f64) -> String {
    clock_text(seconds.ceil())
}

fn way(from: Vec2, to: [f32; 2]) -> String {
    way_text((Vec2::from(to) - from).into())
}

fn objective(objective: &ObjectiveStatus, here: Option<Vec2>) -> ObjectiveText {
    let places = objective.places.iter().filter(|_| objective.state.is_next()).take(WAYS_TOLD);
    let ways: Vec<String> = places.filter_map(|&it| Some(way(here?, it))).collect();
    let notes = [
        objective.opens_in.map(|left| format!("opens in {}", countdown(left))),
        objective.carrier.as_ref().map(|carrier| format!("{carrier} has it")),
        objective.progress.map(|share| format!("{:.0}%", 100.0 * share)),
        (!ways.is_empty()).then(|| ways.join(" or ")),
    ];
    let note = Vec::from_iter(notes.into_iter().flatten()).join(", ");
    ObjectiveText { text: objective.text.clone(), state: objective.state, note }
}

fn oneself(own: &Teammate) -> String {
    match (own.life, own.respawns_in) {
        (Life::Active, _) => {
            let rounds = own.rounds.map_or("no weapon".to_owned(), |it| format!("{it} rounds"));
            format!("Health {:.0}%, {rounds}", 100.0 * own.health)
        }
        (life, Some(left)) => format!("You are {}; back in {}", word(life), countdown(left)),
        (Life::Escaped, _) => "You got away".to_owned(),
        (life, None) => format!("You are {}{}", word(life), helping(own)),
    }
}

fn comrade(it: &Teammate, here: Vec2) -> Option<String> {
    matches!(it.life, Life::Unconscious | Life::Captured)
        .then(|| format!("{} is {}, {}{}", it.name, word(it.life), way(here, it.at), helping(it)))
}

fn word(life: Life) -> String {
    format!("{life:?}").to_lowercase()
}

fn helping(patient: &Teammate) -> String {
    patient.helped.map(|share| format!("; being helped, {:.0}%", 100.0 * share)).unwrap_or_default()
}
