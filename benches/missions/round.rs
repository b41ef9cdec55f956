//! Plays one round, and measures it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use dragnet::{BodyKind, JournalEntry, Life, Run, Scenario, Simulation, TICKS_PER_SECOND};
use dragnet_core::Ticks;
use dragnet_sim::probe;

use crate::tactics::{Tactic, Team};

/// What the team could notice is looked at this often, which is how long a sound is kept.
const NOTICING: u64 = 5 * TICKS_PER_SECOND;
const SURVIVED_S: f64 = 60.0;

#[derive(Default)]
pub struct Round {
    pub outcome: String,
    pub seconds: f64,
    pub times_real: f64,
    pub worst_tick_cpu_ms: f64,
    /// When HQ's alert first got to `hunt`.
    pub hunt_began: Option<f64>,
    /// The longest stretch in which no free escapee saw, heard or overheard anything of the hunters.
    pub longest_lull: f64,
    /// For each escapee who was seen after dark: whether he was up a minute after the first time.
    pub contacts: Vec<bool>,
    last_cue: f64,
    first_seen: BTreeMap<String, f64>,
    downs: Vec<(String, f64)>,
}

pub fn play(scenario: &Scenario, tactic: Tactic, journals: Option<&Path>) -> Result<Round> {
    let mut journal = String::new();
    let (mut run, started) = (Run::new(scenario.clone()), Instant::now());
    let (mut round, mut team) = (Round::default(), Team::new(tactic));
    while !run.has_ended() && !run.events().iter().any(|it| it.kind() == "round.ended") {
        let cpu = ThreadTime::now();
        run.step();
        round.worst_tick_cpu_ms = round.worst_tick_cpu_ms.max(cpu.elapsed().as_secs_f64() * 1e3);
        run.events().iter().for_each(|entry| round.note(entry, &run));
        let kept = run.events().iter().filter(|_| journals.is_some());
        journal.extend(kept.map(|it| format!("{}\n", serde_json::json!(it))));
        let now = run.simulation().tick();
        if now.is_multiple_of(NOTICING) && is_anything_noticed(run.simulation()) {
            round.note_cue(run.simulation().seconds());
        }
        if now.is_multiple_of(TICKS_PER_SECOND) {
            team.act(&mut run);
        }
    }
    round.seconds = run.simulation().seconds();
    round.times_real = round.seconds / started.elapsed().as_secs_f64();
    round.note_cue(round.seconds);
    let survives = |(who, seen): (&String, &f64)| {
        !round.downs.iter().any(|it| it.0 == *who && (*seen..=seen + SURVIVED_S).contains(&it.1))
    };
    round.contacts = round.first_seen.iter().map(survives).collect();
    if let Some(folder) = journals {
        std::fs::write(folder.join(format!("{tactic:?}-{}.jsonl", scenario.seed())), journal)?;
    }
    let report = run.finish();
    ensure!(
        report.passed,
        "{} failed on seed {}: {:?}",
        report.scenario,
        report.seed,
        report.failures
    );
    round.outcome = report.round.outcome.unwrap_or_default();
    eprintln!(
        "{} {}: {} after {:.0} s; longest lull {:.0} s; worst tick {:.1} ms",
        report.scenario,
        report.seed,
        round.outcome,
        round.seconds,
        round.longest_lull,
        round.worst_tick_cpu_ms
    );
    Ok(round)
}

impl Round {
    fn note(&mut self, entry: &JournalEntry, run: &Run) {
        let (now, who) = (entry.seconds(), entry.text("who").unwrap_or_default());
        match entry.kind() {
            "hq.alert" if entry.text("level").is_some_and(|it| it.ends_with("hunt")) => {
                self.hunt_began.get_or_insert(now);
            }
            "radio.overheard" | "person.challenged" => self.note_cue(now),
            // A scuffle in the yard is no chase.
            "person.seen"
                if !entry.text("by").is_some_and(|it| it.starts_with("warder"))
                    && run.scenario().setup().eyesight().weather.is_dark(now) =>
            {
                self.first_seen.entry(who.to_owned()).or_insert(now);
            }
            "person.fainted" | "person.killed" | "person.captured" => {
                self.downs.push((who.to_owned(), now))
            }
            _ => {}
        }
    }

    fn note_cue(&mut self, now: f64) {
        self.longest_lull = self.longest_lull.max(now - self.last_cue);
        self.last_cue = now;
    }
}

/// By the rules that decide what a player is sent. The dead, empty cars and convoys do not count.
fn is_anything_noticed(simulation: &Simulation) -> bool {
    let (figures, units) = (probe::figures(simulation), simulation.units());
    let is_hunters = |name: &str| {
        let unit = units.iter().find(|it| name.split('/').next() == Some(&it.name));
        unit.is_some_and(|it| {
            it.strength > 0 && !simulation.convoys().iter().any(|convoy| convoy.source == it.name)
        })
    };
    let hunters = figures.iter().filter(|it| {
        it.looks.riding.is_none()
            && !it.looks.is_down
            && (it.identity.kind == BodyKind::Flare || is_hunters(&it.identity.name))
    });
    let ids: Vec<u64> = hunters.map(|it| it.identity.id).collect();
    let mut team = simulation.mission().team.into_iter().filter(|it| it.life == Life::Active);
    !probe::seen_by_escapees(simulation, ids.iter().copied()).is_empty()
        || team.any(|it| {
            !probe::heard_by(simulation, &it.name, ids.iter().copied(), Ticks(NOTICING)).is_empty()
        })
}
