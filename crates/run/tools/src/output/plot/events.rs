//! Marks what happened where, so that it can be read however large the map is.

use dragnet_core::JournalEntry;
use dragnet_runner::Moment;
use glam::Vec2;

use super::canvas::Canvas;
use super::style::{CROSS, DIAMOND, DOT, SQUARE, Style, TRIANGLE};

/// Events of one kind that are drawn within this of each other share a mark.
const MERGED_PX: f32 = 16.0;

/// There are many of these, so they stay where they are, under the rest.
const COMMON: [&str; 7] = [
    "unit.arrived",
    "team.reboarded",
    "weapon.fired",
    "team.dismounted",
    "radio.lost",
    "belief.new",
    "dog.barked",
];

/// The events that are marked: kind, name in the legend, and look.
const MARKS: [(&str, &str, Style); 25] = [
    ("unit.arrived", "unit arrived", Style::Mark("#5b2a86", DIAMOND)),
    ("block.set", "roadblock", Style::Mark("#5b2a86", "M-7-3h14v6h-14z")),
    ("team.reboarded", "reboarded", Style::Mark("#3c8dbc", DOT)),
    ("weapon.fired", "fired from", Style::Mark("#ff7a00", "M-2-2h4v4h-4z")),
    ("team.dismounted", "dismounted", Style::Mark("#10407a", TRIANGLE)),
    ("person.fainted", "unconscious", Style::Mark("#c86478", CROSS)),
    ("round.called", "called the helicopter", Style::Mark("#00898a", DIAMOND)),
    ("round.helicopter", "helicopter", Style::Mark("#00898a", TRIANGLE)),
    ("radio.lost", "message lost", Style::Mark("#c2269a", CROSS)),
    ("belief.new", "belief formed", Style::Mark("#d0021b", DIAMOND)),
    ("vehicle.held", "held", Style::Mark("#f2c400", SQUARE)),
    ("vehicle.resumed", "resumed", Style::Mark("#12853c", TRIANGLE)),
    ("person.killed", "killed", Style::Mark("#7a1020", CROSS)),
    ("person.captured", "captured", Style::Mark("#6b4c9a", SQUARE)),
    ("vehicle.arrived", "arrived", Style::Mark("#12853c", SQUARE)),
    ("vehicle.released", "released", Style::Mark("#e09b00", DIAMOND)),
    ("vehicle.immobilised", "immobilised", Style::Mark("#666666", CROSS)),
    ("vehicle.collided", "collision", Style::Mark("#d0021b", TRIANGLE)),
    ("vehicle.destroyed", "destroyed", Style::Mark("#000000", CROSS)),
    ("person.revived", "revived", Style::Mark("#12853c", CROSS)),
    ("person.freed", "freed", Style::Mark("#00898a", CROSS)),
    ("trail.found", "trail found", Style::Mark("#7a1020", TRIANGLE)),
    ("trail.lost", "trail lost", Style::Mark("#7a1020", SQUARE)),
    ("dog.barked", "dog barked", Style::Mark("#7a1020", "M-2-2h4v4h-4z")),
    ("cargo.looted", "looted", Style::Mark("#8a5a00", SQUARE)),
];

#[derive(Default)]
pub(super) struct Events {
    marks: Vec<(&'static str, Vec2)>,
}

impl Events {
    pub fn note(&mut self, entry: &JournalEntry, now: &dyn Moment) {
        let kind = MARKS.iter().map(|mark| mark.0).find(|&kind| kind == entry.kind());
        self.marks.extend(kind.and_then(|kind| Some((kind, now.scene_of(entry)?))));
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        for (kind, name, style) in MARKS {
            let mut merged: Vec<(Vec2, usize)> = Vec::new();
            for &(_, at) in self.marks.iter().filter(|mark| mark.0 == kind && canvas.shows(mark.1))
            {
                match merged.iter_mut().find(|it| it.0.distance(at) * canvas.px_per_m < MERGED_PX) {
                    Some((_, count)) => *count += 1,
                    None => merged.push((at, 1)),
                }
            }
            for (at, count) in merged {
                match COMMON.contains(&kind) {
                    true => canvas.draw(name, style, [[at]]),
                    false => canvas.pin(name, style, at, count),
                }
            }
        }
    }
}
