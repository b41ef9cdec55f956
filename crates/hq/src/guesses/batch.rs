//! A guess, and the batches that they are drawn in.

use dragnet_signals::core::Ticks;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::past_looks::PastLooks;
use crate::country::Country;
use crate::track::Track;
use crate::{Belief, Briefing, Doctrine};

/// However dark it is, a man this near an objective is the business of its guards.
pub const GUARDED_M: f32 = 125.0;

/// One journey that he may be making. Its seconds count from when he was seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guess {
    pub track: Track,
    /// It starts at 1.
    pub weight: f32,
    /// He is in a vehicle until then.
    pub dismounts: f32,
    /// From then on he has been in sight of an objective.
    pub arrives: f32,
    /// When he gets to that objective, until that time has been held against him.
    #[serde(default)]
    pub due: Option<f32>,
    /// Whether he gets down when he sees a light.
    #[serde(default)]
    pub is_wary: bool,
}

/// Guesses that were drawn for one observation.
#[derive(Clone, Serialize, Deserialize)]
pub struct Batch {
    /// When he was seen, and where.
    pub since: Ticks,
    pub(super) origin: Vec2,
    pub(super) is_mounted: bool,
    pub(super) top_speed: f32,
    pub guesses: Vec<Guess>,
    pub(super) yet_to_draw: u32,
    /// The status whose looks are being weighed, and how far through the guesses that has got.
    pub(super) next_trail: u64,
    pub(super) next_guess: usize,
}

/// What guesses are made from.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub(super) briefing: &'a Briefing,
    pub(super) doctrine: &'a Doctrine,
    pub(super) country: &'a Country,
    pub(super) past: &'a PastLooks,
    pub(super) now: Ticks,
}

impl Batch {
    pub(super) fn new(
        belief: &Belief,
        yet_to_draw: u32,
        Sources { briefing, past, .. }: Sources,
    ) -> Self {
        let top_speed =
            if belief.is_mounted { briefing.belief.mounted_speed } else { briefing.speeds.fleeing };
        let (since, origin) = (belief.seen.time, belief.seen.at);
        Self {
            since,
            origin,
            is_mounted: belief.is_mounted,
            top_speed,
            guesses: Vec::new(),
            yet_to_draw,
            next_trail: past.first_since(since),
            next_guess: 0,
        }
    }

    /// Where each guess is now, and its share of their weight.
    pub fn spread(&self, now: Ticks) -> impl Iterator<Item = (Vec2, f32)> {
        let (age, total) = ((now - self.since).seconds() as f32, self.total_weight());
        self.guesses.iter().map(move |guess| (guess.track.at(age), guess.weight / total))
    }

    pub fn total_weight(&self) -> f32 {
        self.guesses.iter().map(|guess| guess.weight).sum()
    }
}
