//! The turns of a round, in words, each numbered where it happened.

use dragnet_core::JournalEntry;
use dragnet_sim::{Simulation, probe};
use glam::Vec2;

use super::canvas::Canvas;
use super::events::scene;

const MOST_TOLD: usize = 20;
/// A sighting, or news of a trail, is told only after so long with none.
const REPEAT_S: f64 = 120.0;

#[derive(Default)]
pub(super) struct Story {
    turns: Vec<Turn>,
    last_sighting: Option<f64>,
    last_trail: [Option<f64>; 2],
    has_begun: bool,
}

struct Turn {
    seconds: f64,
    words: String,
    /// `None` for what HQ decides.
    at: Option<Vec2>,
    /// Whether it is left out of a story that is too long.
    is_minor: bool,
}

impl Story {
    pub fn note(&mut self, entry: &JournalEntry, simulation: &Simulation) {
        if let Some(words) = self.tell(entry, simulation) {
            let is_minor = entry.kind().starts_with("trail.") || entry.kind() == "person.freed";
            self.turns.push(Turn {
                seconds: entry.seconds(),
                words,
                at: scene(entry, simulation),
                is_minor,
            });
        }
    }

    fn tell(&mut self, entry: &JournalEntry, simulation: &Simulation) -> Option<String> {
        let text = |field| entry.text(field).unwrap_or_default();
        let (who, now) = (text("who"), entry.seconds());
        let is_fresh =
            |last: &mut Option<f64>| last.replace(now).is_none_or(|it| now - it >= REPEAT_S);
        Some(match entry.kind() {
            "person.taken_down" | "barrier.breached"
                if !std::mem::replace(&mut self.has_begun, true) =>
            {
                if entry.kind() == "barrier.breached" { "way cut" } else { "first takedown" }
                    .to_owned()
            }
            "break.found" => format!("{} found missing", entry.get("missing")?),
            "hq.alert" if text("level") == "manhunt" => "HQ calls a manhunt".to_owned(),
            "objective.done" => format!("{} done", text("objective")),
            "objective.taken" => format!("{} taken", text("objective")),
            "trail.found" if is_fresh(&mut self.last_trail[0]) => "trail found".to_owned(),
            "trail.lost" if is_fresh(&mut self.last_trail[1]) => {
                format!("trail lost: {}", text("reason"))
            }
            "round.helicopter" => "helicopter lands".to_owned(),
            "person.seen" if is_fresh(&mut self.last_sighting) => format!("{who} seen"),
            "person.killed" | "person.captured" | "person.freed"
                if probe::is_escapee(simulation, who) =>
            {
                format!("{who} {}", entry.kind().strip_prefix("person.")?)
            }
            _ => return None,
        })
    }

    /// A long story keeps its start and its end.
    pub fn draw(&self, canvas: &mut Canvas) {
        let mut turns: Vec<_> =
            self.turns.iter().filter(|it| it.at.is_none_or(|at| canvas.shows(at))).collect();
        if turns.len() > MOST_TOLD {
            turns.retain(|it| !it.is_minor);
        }
        if turns.len() > MOST_TOLD {
            turns.drain(MOST_TOLD / 2..turns.len() - MOST_TOLD / 2);
        }
        for Turn { seconds, words, at, .. } in turns {
            canvas.call_out(
                *at,
                format!("{}:{:02} {words:.24}", *seconds as u64 / 60, *seconds as u64 % 60),
            );
        }
    }
}
