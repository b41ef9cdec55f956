//! The turns of a round, in a few words each.

use dragnet_core::JournalEntry;
use dragnet_runner::Moment;
use glam::Vec2;
use serde::Serialize;

/// A sighting, or news of a trail, is told only after so long with none.
const REPEAT_S: f64 = 120.0;

#[derive(Default)]
pub struct Story {
    pub turns: Vec<Turn>,
    last_sighting: Option<f64>,
    last_trail: [Option<f64>; 2],
    has_begun: bool,
}

#[derive(Clone, Serialize)]
pub struct Turn {
    pub seconds: f64,
    pub words: String,
    /// `None` for what HQ decides.
    pub at: Option<Vec2>,
    /// Whether it is left out of a story that is too long.
    pub is_minor: bool,
}

impl Story {
    pub fn note(&mut self, entry: &JournalEntry, round: &dyn Moment) {
        if let Some(words) = self.tell(entry, round) {
            let is_minor = entry.kind().starts_with("trail.") || entry.kind() == "person.freed";
            self.turns.push(Turn {
                seconds: entry.seconds(),
                words,
                at: round.scene_of(entry),
                is_minor,
            });
        }
    }

    fn tell(&mut self, entry: &JournalEntry, round: &dyn Moment) -> Option<String> {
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
            "person.killed" | "person.captured" | "person.freed" if round.is_escapee(who) => {
                format!("{who} {}", entry.kind().strip_prefix("person.")?)
            }
            _ => return None,
        })
    }
}
