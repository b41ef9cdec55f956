//! Gathers all that the page tells of a round, as the round goes on.

use dragnet_core::TICKS_PER_SECOND;
use dragnet_runner::{Measures, Moment};
use dragnet_scenario::Scenario;
use dragnet_sim::RoundStatus;
use serde::Serialize;

use crate::explain::{Chain, Explainer};
use crate::hunt::Hunt;
use crate::near_misses::NearMisses;
use crate::story::Story;
use crate::tracks::Tracks;

const TICKS_PER_SAMPLE: u64 = TICKS_PER_SECOND / 2;
const LATEST_CHAINS: usize = 20;
/// A chain takes about as much room as so many small records.
const CHAIN_SIZE: usize = 16;

pub struct Chronicle {
    pub(crate) scenario: Scenario,
    /// The first tick and the last; `None` before the first.
    pub(crate) span: Option<(u64, u64)>,
    pub(crate) tracks: Tracks,
    pub(crate) hunt: Hunt,
    pub(crate) explainer: Explainer,
    pub(crate) story: Story,
    pub(crate) near_misses: NearMisses,
    pub(crate) measures: Measures,
    /// How it stood when it was closed.
    pub(crate) ending: RoundStatus,
}

/// What the console shows beside the figures.
#[derive(Serialize)]
struct Latest {
    hunt: Hunt,
    chains: Vec<Chain>,
}

impl Chronicle {
    pub fn new(scenario: &Scenario) -> Self {
        let (span, tracks, hunt, story, near_misses, measures, ending) = Default::default();
        let (scenario, explainer) = (scenario.clone(), Explainer::new(scenario.setup()));
        Self { scenario, span, tracks, hunt, explainer, story, near_misses, measures, ending }
    }

    /// Call it once for each tick.
    pub fn observe(&mut self, now: &dyn Moment) {
        for entry in now.events() {
            self.hunt.note(entry, now);
            self.explainer.note(entry, now);
            self.story.note(entry, now);
            self.near_misses.note(entry, now);
        }
        self.measures.observe(now);
        let (tick, is_first) = (now.tick(), self.span.is_none());
        self.span.get_or_insert((tick, tick)).1 = tick;
        if is_first || tick.is_multiple_of(TICKS_PER_SAMPLE) {
            let figures = now.figures();
            self.tracks.sample(tick, &figures);
            self.near_misses.sample(now.seconds(), &figures);
        }
        if is_first || tick.is_multiple_of(TICKS_PER_SECOND) {
            self.hunt.sample(now, &now.hq());
        }
    }

    /// Call it after the last tick, before the review is written.
    pub fn close(&mut self, last: &dyn Moment) {
        self.tracks.sample(last.tick(), &last.figures());
        self.ending = last.round();
    }

    /// About how many records it holds, of some 50 bytes each.
    pub fn size(&self) -> usize {
        self.tracks.key_count + self.hunt.size + CHAIN_SIZE * self.explainer.chains().len()
    }

    /// HQ's picture now, and the last chains: all, or those `about` one unit or escapee.
    pub fn latest(&self, seconds: f64, about: Option<&str>) -> impl Serialize + Send + use<> {
        let is_wanted =
            |it: &&Chain| about.is_none_or(|name| it.about.iter().any(|own| own == name));
        let chains = self.explainer.chains().iter().rev().filter(is_wanted).take(LATEST_CHAINS);
        let mut chains: Vec<_> = chains.cloned().collect();
        chains.reverse();
        Latest { hunt: self.hunt.latest(seconds), chains }
    }
}
