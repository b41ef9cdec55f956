//! What the panel says of the mission: the objectives, the team and the messages.

use bevy::prelude::*;
use dragnet::{
    Life, MissionStatus, ObjectiveState, ObjectiveStatus, Said, TICKS_PER_SECOND, Teammate,
};

/// How long a message stays, and how many are shown.
const MESSAGE_S: f64 = 25.0;
const MESSAGES: usize = 3;
const COMPASS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

fn minutes(seconds: f64) -> String {
    format!("{}:{:02}", seconds.ceil() as u64 / 60, seconds.ceil() as u64 % 60)
}

/// Such as `1.2 km NE`.
fn bearing(from: Vec2, to: Vec2) -> String {
    let (away, turns) =
        (from.distance(to), ops::atan2(to.x - from.x, from.y - to.y) / std::f32::consts::TAU);
    let point = COMPASS[(turns * 8.0).round().rem_euclid(8.0) as usize % 8];
    if away < 1000.0 {
        format!("{away:.0} m {point}")
    } else {
        format!("{:.1} km {point}", away / 1000.0)
    }
}

pub(super) fn lines(mission: &MissionStatus, player: Option<&str>) -> Vec<String> {
    let own = mission.team.iter().find(|it| Some(it.name.as_str()) == player);
    let title = match (&mission.outcome, mission.time_left) {
        (Some(outcome), _) => format!("THE ROUND IS OVER: {outcome}"),
        (_, Some(left)) => format!("{} left", minutes(left)),
        _ => return Vec::new(),
    };
    let here = own.map(|own| Vec2::from(own.at));
    let mut lines = vec![title];
    lines.extend(mission.objectives.iter().map(|it| objective(it, here)));
    lines.extend(own.map(oneself));
    let comrades = mission.team.iter().filter(|it| own.is_some_and(|own| own.name != it.name));
    lines.extend(comrades.filter_map(|it| comrade(it, here?)));
    lines
}

fn objective(objective: &ObjectiveStatus, here: Option<Vec2>) -> String {
    let (mark, is_next) = match objective.state {
        ObjectiveState::Done => ('x', false),
        ObjectiveState::Failed => ('!', false),
        ObjectiveState::Locked => (' ', false),
        _ => ('>', true),
    };
    let ways = objective
        .places
        .iter()
        .filter(|_| is_next)
        .filter_map(|&it| Some(bearing(here?, it.into())));
    let ways: Vec<String> = ways.take(3).collect();
    let notes = [
        objective.opens_in.map(|left| format!("opens in {}", minutes(left))),
        objective.carrier.as_ref().map(|carrier| format!("{carrier} has it")),
        objective.progress.map(|share| format!("{:.0}%", 100.0 * share)),
        (!ways.is_empty()).then(|| ways.join(" or ")),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    let notes =
        if notes.is_empty() { String::new() } else { format!("\n    {}", notes.join(", ")) };
    format!("[{mark}] {}{notes}", objective.text)
}

fn oneself(own: &Teammate) -> String {
    match (own.life, own.respawns_in) {
        (Life::Active, _) => {
            let rounds = own.rounds.map_or("no weapon".to_owned(), |it| format!("{it} rounds"));
            format!("You: health {:.0}%, {rounds}", 100.0 * own.health)
        }
        (life, Some(left)) => format!("You are {}; back in {}", word(life), minutes(left)),
        (Life::Escaped, _) => "You got away".to_owned(),
        (life, None) => format!("You are {}{}", word(life), helping(own)),
    }
}

/// Only one who needs help is listed.
fn comrade(comrade: &Teammate, here: Vec2) -> Option<String> {
    matches!(comrade.life, Life::Unconscious | Life::Captured).then(|| {
        let way = bearing(here, comrade.at.into());
        format!("{} is {}, {way}{}", comrade.name, word(comrade.life), helping(comrade))
    })
}

fn word(life: Life) -> String {
    format!("{life:?}").to_lowercase()
}

fn helping(patient: &Teammate) -> String {
    patient.helped.map(|share| format!("; being helped, {:.0}%", 100.0 * share)).unwrap_or_default()
}

/// The latest messages. A player who has only just joined gets those that he missed.
pub(super) fn messages(mission: &MissionStatus, (now, joined): (f64, f64)) -> Vec<String> {
    let said_at = |said: &Said| said.tick as f64 / TICKS_PER_SECOND as f64;
    let fresh = mission.messages.iter().filter(|said| now - said_at(said).max(joined) <= MESSAGE_S);
    let mut lines: Vec<String> = fresh.rev().take(MESSAGES).map(|said| said.text.clone()).collect();
    lines.reverse();
    lines
}
