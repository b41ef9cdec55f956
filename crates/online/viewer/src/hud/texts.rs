//! What the panels say, line by line.

use clap::ValueEnum;
use dragnet::{Body, JournalEntry, Life, OrderState, Stage, Stance};

use super::facts::Facts;
use crate::Layer;

const JOURNAL_LINES: usize = 7;
const JOURNAL_COLUMNS: usize = 76;

fn clock(seconds: f64) -> String {
    format!("{}:{:04.1}", (seconds / 60.0) as u64, (seconds % 60.0 * 10.0).floor() / 10.0)
}

/// A body's state is "standing" or "walking" however low he keeps.
pub(crate) fn doing(body: &Body) -> &str {
    match (body.state.as_str(), body.stance) {
        ("standing", Some(Stance::Crouched)) => "crouching",
        ("standing", Some(Stance::Prone)) => "lying",
        ("walking", Some(Stance::Crouched)) => "creeping",
        ("walking", Some(Stance::Prone)) => "crawling",
        (state, _) => state,
    }
}

fn is_playing(facts: &Facts) -> bool {
    facts.link.as_ref().is_some_and(|link| link.player().is_some())
}

pub(super) fn status(facts: &Facts) -> Vec<String> {
    let (playback, run, now) =
        (&facts.playback, facts.source.as_run(), clock(facts.playback.seconds()));
    let pace = if playback.paused { "paused".to_owned() } else { format!("x{}", playback.speed) };
    let first = match (&facts.link, run, facts.source.span()) {
        (Some(link), ..) if let Some(loss) = link.loss() => format!("DISCONNECTED: {loss}"),
        (Some(link), ..) if !link.is_connected() => "connecting...".to_owned(),
        (Some(link), ..) => format!("server  {now}  {}", link.player().unwrap_or("spectator")),
        (_, Some(run), _) => format!(
            "{}  {now}  {}",
            run.scenario().name(),
            if run.has_ended() { "ended" } else { &pace }
        ),
        (.., span) => format!("recording  {now} of {}  {pace}", clock(span.unwrap_or_default().1)),
    };
    let mind = if facts.layers.is_truth { "the truth" } else { "WHAT HQ BELIEVES" };
    let mut lines = vec![first, format!("{:?} camera, {mind}", facts.view.mode)];
    let round = facts
        .mind
        .0
        .as_ref()
        .map(|insight| &insight.round)
        .filter(|round| round.stage != Stage::Idle);
    lines.extend(round.map(|round| {
        let free = round.escapees.values().filter(|&&life| life == Life::Active).count();
        let stage = format!("{:?}", round.stage).to_lowercase();
        format!(
            "round: {stage}, {free} of {} up, {} fired",
            round.escapees.len(),
            round.rounds_fired
        )
    }));
    lines.extend(
        facts
            .mind
            .0
            .as_ref()
            .map(|it| &it.hq.alert)
            .filter(|it| !it.is_empty())
            .map(|it| format!("HQ's alert: {it}")),
    );
    lines.extend(Some(facts.landscape.credit().to_owned()).filter(|credit| !credit.is_empty()));
    lines
}

/// Where a player is, as the radio would say it.
pub(super) fn own(facts: &Facts) -> Vec<String> {
    let player = facts.link.as_ref().and_then(|link| link.player());
    let own = facts.mission.0.team.iter().find(|it| Some(it.name.as_str()) == player);
    let radio =
        if facts.own.as_ref().is_some_and(|it| it.has_radio) { ", with a radio" } else { "" };
    Vec::from_iter(
        own.map(|it| format!("Grid {}{radio}", facts.landscape.grid_reference(it.at.into()))),
    )
}

pub(super) fn work(facts: &Facts) -> Option<String> {
    facts.own.as_ref()?.work_text()
}

pub(super) fn help(facts: &Facts) -> Vec<String> {
    let own = match (is_playing(facts), facts.link.is_some(), facts.source.span()) {
        (true, ..) => {
            "WASD move  Shift run  Space brake\nE get in, take the wheel  Q get out\nClick fire  R take weapon, radio\nC crouch  Z lie flat  G throw a stone\nV open or shut a gate  X cut a fence\nB take down from behind  U give up\nBots: K follow me  L wait  P go on\nStand by a comrade who is down to help him"
        }
        (_, true, _) => "WASD pan  Tab or click select",
        (.., Some(_)) => {
            "Space pause  . step  Up Down speed\nLeft Right Home seek\nWASD pan  Tab or click select"
        }
        _ => "Space pause  . step  Up Down speed\nRight skip 10 s\nWASD pan  Tab or click select",
    };
    let mut lines = vec![
        own.to_owned(),
        "Right-drag turn  Wheel zoom\nF follow  O orbit  M map  H help".to_owned(),
    ];
    if !is_playing(facts) {
        let switch = |(key, &layer): (u8, &Layer)| {
            format!(
                "{key}[{}]{:<8}",
                if facts.layers.shows(layer) { 'x' } else { ' ' },
                format!("{layer:?}")
            )
        };
        let switches: Vec<String> = (1..).zip(Layer::value_variants()).map(switch).collect();
        lines.push("T truth or belief  J journal".to_owned());
        lines.extend(switches.chunks(3).map(|row| row.concat().trim_end().to_owned()));
    }
    lines
}

pub(super) fn journal(facts: &Facts) -> Vec<String> {
    let is_notable = |entry: &&JournalEntry| {
        !matches!(entry.kind(), "radio.sent" | "person.seated" | "weapon.reloaded")
    };
    let mut lines: Vec<String> =
        facts.history.0.iter().rev().filter(is_notable).take(JOURNAL_LINES).map(line).collect();
    lines.reverse();
    lines
}

fn line(entry: &JournalEntry) -> String {
    let fields =
        entry.fields().filter(|(name, _)| !matches!(*name, "id" | "command" | "belief" | "detail"));
    let words = fields.map(|(name, value)| match (name, value.as_str()) {
        ("who" | "source" | "message" | "order", Some(text)) => format!(" {text}"),
        (_, Some(text)) => format!(" {name} {text}"),
        _ => format!(" {name} {value}"),
    });
    format!("{} {}{}", clock(entry.seconds()), entry.kind(), words.collect::<String>())
        .chars()
        .take(JOURNAL_COLUMNS)
        .collect()
}

/// A unit's state, crew, cargo and order, and the report behind that order.
pub(super) fn selection(facts: &Facts) -> Option<Vec<String>> {
    let (insight, name) = (facts.mind.0.as_ref()?, facts.selection.0.as_ref()?);
    let body = insight.bodies.iter().find(|body| body.name == *name)?;
    let mut lines = vec![format!("{name}: {}, {:.0} km/h", doing(body), body.speed * 3.6)];
    let mut vehicles = insight
        .convoys
        .iter()
        .flat_map(|convoy| convoy.vehicles.iter().map(move |vehicle| (convoy, vehicle)));
    if let Some((convoy, vehicle)) = vehicles.find(|(_, vehicle)| vehicle.name == *name) {
        let order = match vehicle.order {
            OrderState::Released(reason) => format!("released ({reason})"),
            other => format!("{other:?}").to_lowercase(),
        };
        lines.push(format!(
            "order: {order}, {} of {} waypoints",
            vehicle.route_index,
            convoy.route.len()
        ));
        lines.push("crew:".to_owned());
        lines.extend(vehicle.crew.iter().map(|member| {
            let fate = if member.life == Life::Active {
                String::new()
            } else {
                format!(", {:?}", member.life).to_lowercase()
            };
            format!("  {}{fate}", member.seat.as_deref().unwrap_or("on foot"))
        }));
    }
    let rounds = body.rounds.map(|rounds| format!(", {rounds} rounds")).unwrap_or_default();
    lines.push(format!("health: {:.0}%{rounds}", 100.0 * body.health));
    let cargo: Vec<String> =
        body.items.iter().map(|(item, count)| format!("{count} {item}")).collect();
    lines.push(format!(
        "cargo: {}",
        if cargo.is_empty() { "none".to_owned() } else { cargo.join(", ") }
    ));
    let group = |wanted: &str| insight.hq.units.iter().find(|unit| unit.name == wanted);
    if let Some(unit) = group(name).or_else(|| group(name.rsplit_once('/')?.0)) {
        lines.push(format!("HQ heard of it {:.0} s ago, {} strong", unit.age, unit.strength));
        lines.extend(
            unit.task
                .as_ref()
                .map(|it| format!("order: {} at ({:.0}, {:.0})", it.order, it.at[0], it.at[1])),
        );
        lines.extend(unit.report.map(|report| cause(facts, report)));
    }
    Some(lines)
}

fn cause(facts: &Facts, report: u64) -> String {
    let is_it = |entry: &&JournalEntry| {
        entry.kind() == "radio.delivered" && entry.get("id").is_some_and(|id| id == report)
    };
    let told = facts.history.0.iter().rev().find(is_it).map(|entry| {
        let text = |field| entry.text(field).unwrap_or_default();
        format!(":\n  {} from {} at {}", text("message"), text("from"), clock(entry.seconds()))
    });
    format!("its last order was for report {report}{}", told.unwrap_or_default())
}
