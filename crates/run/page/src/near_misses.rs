//! Finds the times when the hunters came close and did not know it, or knew and could not tell HQ.

use std::collections::{BTreeMap, BTreeSet};

use dragnet_core::{JournalEntry, distance_text};
use dragnet_runner::{Moment, plan_view};
use dragnet_sim::{BodyKind, Figure, Life};
use glam::Vec2;

use crate::marks::unit_of;
use crate::story::Turn;

/// A pass begins when a hunter comes within the second, counts if he gets within the first, and ends beyond the second.
const PASS_M: (f32, f32) = (70.0, 120.0);
/// One who was seen this long before a pass was not missed. Two misses that are closer in time are one.
const APART_S: f64 = 45.0;
const MOST_TOLD: usize = 5;

#[derive(Default)]
pub(crate) struct NearMisses {
    /// For each man who has been clear of all hunters, the pass that is under way.
    passes: BTreeMap<String, Option<Pass>>,
    last_seen: BTreeMap<String, f64>,
    /// Each with how close it was; zero for a lost sighting.
    found: Vec<(f32, Turn)>,
    /// When sightings reached HQ.
    delivered: Vec<f64>,
}

struct Pass {
    began: f64,
    /// Of its closest moment.
    range: f32,
    turn: Turn,
}

impl NearMisses {
    pub fn note(&mut self, entry: &JournalEntry, now: &dyn Moment) {
        let (text, seconds) = (|field| entry.text(field).unwrap_or_default(), entry.seconds());
        match entry.kind() {
            "person.seen" | "person.wounded" => {
                _ = self.last_seen.insert(text("who").to_owned(), seconds)
            }
            "radio.delivered" if text("message") == "sighting" => self.delivered.push(seconds),
            "radio.lost" | "radio.dropped" if text("message") == "sighting" => {
                let words = format!("{} saw one of them, but HQ never heard of it", text("from"));
                self.found
                    .push((0.0, Turn { seconds, words, at: now.scene_of(entry), is_minor: false }));
            }
            _ => {}
        }
    }

    pub fn sample(&mut self, seconds: f64, figures: &[Figure]) {
        let is_up = |it: &&Figure| it.looks.life == Some(Life::Active);
        let (men, soldiers): (Vec<_>, Vec<_>) =
            figures.iter().filter(is_up).partition(|it| it.is_escapee());
        if men.is_empty() {
            return;
        }
        let manned: BTreeSet<u64> =
            soldiers.iter().map(|it| it.looks.riding.unwrap_or(it.identity.id)).collect();
        let is_hunter = |it: &&Figure| {
            manned.contains(&it.identity.id) && it.identity.kind != BodyKind::Aircraft
        };
        let hunters: Vec<_> =
            figures.iter().filter(is_hunter).map(|it| (plan_view(it.pose.position), it)).collect();
        for man in men.into_iter().filter(|it| it.looks.riding.is_none()) {
            let at = plan_view(man.pose.position);
            let ranges = hunters.iter().map(|it| (it.0.distance(at), unit_of(&it.1.identity.name)));
            let nearest = ranges.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 <= PASS_M.1);
            self.follow(&man.identity.name, (seconds, at), nearest);
        }
    }

    fn follow(&mut self, name: &str, (seconds, at): (f64, Vec2), nearest: Option<(f32, &str)>) {
        match (nearest, self.passes.get_mut(name)) {
            (Some((range, unit)), Some(pass))
                if pass.as_ref().is_none_or(|it| range < it.range) =>
            {
                let words = format!(
                    "{unit} came within {} of {name}, and did not see him",
                    distance_text(range)
                );
                let (began, turn) = (
                    pass.as_ref().map_or(seconds, |it| it.began),
                    Turn { seconds, words, at: Some(at), is_minor: false },
                );
                *pass = Some(Pass { began, range, turn });
            }
            (Some(_), _) => {}
            (None, Some(pass)) => {
                let was_missed = |it: &Pass| {
                    self.last_seen.get(name).is_none_or(|&seen| seen < it.began - APART_S)
                };
                let missed = pass.take().filter(|it| it.range <= PASS_M.0 && was_missed(it));
                self.found.extend(missed.map(|it| (it.range, it.turn)));
            }
            (None, None) => _ = self.passes.insert(name.to_owned(), None),
        }
    }

    /// The closest, in order of time.
    pub fn closest(&self) -> Vec<Turn> {
        let was_made_good = |seconds: f64| {
            let next = self.delivered.partition_point(|&it| it < seconds - APART_S);
            self.delivered.get(next).is_some_and(|&it| it <= seconds + APART_S)
        };
        let mut all: Vec<_> =
            self.found.iter().filter(|it| it.0 > 0.0 || !was_made_good(it.1.seconds)).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut told: Vec<Turn> = Vec::new();
        for (_, turn) in all {
            if told.len() < MOST_TOLD
                && told.iter().all(|it| (it.seconds - turn.seconds).abs() > APART_S)
            {
                told.push(turn.clone());
            }
        }
        told.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        told
    }
}
