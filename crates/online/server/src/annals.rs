//! What the server remembers of this round and of the last, within bounds.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::thread;

use axum::body::Bytes;
use dragnet_page::Chronicle;
use dragnet_runner::Run;

/// Past this, the oldest events are forgotten.
const JOURNAL_BYTES: usize = 32 << 20;
/// Some 30 MiB. Past this, the chronicle begins again.
const CHRONICLE_SIZE: usize = 600_000;

pub(crate) struct Annals {
    pub chronicle: Chronicle,
    /// Each event's tick, and its line.
    journal: VecDeque<(u64, Box<str>)>,
    journal_bytes: usize,
    /// The first tick from which no event is missing.
    pub journal_from: u64,
    pub last_round: Option<Arc<PastRound>>,
}

pub(crate) struct PastRound {
    chronicle: Chronicle,
    review: OnceLock<Option<Bytes>>,
}

impl PastRound {
    /// It may take a second, so keep it off the tick's thread.
    pub fn review(&self) -> Option<Bytes> {
        let mut page = Vec::new();
        let write = || self.chronicle.write_review(&mut page).ok().map(|()| page.into());
        self.review.get_or_init(write).clone()
    }
}

impl Annals {
    pub fn new(run: &Run, last_round: Option<Arc<PastRound>>) -> Self {
        // A save holds none of the events of its own tick.
        let tick = run.simulation().tick();
        let (chronicle, journal_from) =
            (Chronicle::new(run.scenario()), tick + u64::from(tick > 0));
        Self { chronicle, journal: VecDeque::new(), journal_bytes: 0, journal_from, last_round }
    }

    /// Call it as a round begins, and after each step.
    pub fn observe(&mut self, run: &Run) {
        for entry in run.events() {
            let line = serde_json::json!(entry).to_string();
            self.journal_bytes += line.len();
            self.journal.push_back((entry.tick(), line.into()));
        }
        while self.journal_bytes > JOURNAL_BYTES
            && let Some((tick, line)) = self.journal.pop_front()
        {
            (self.journal_bytes, self.journal_from) = (self.journal_bytes - line.len(), tick + 1);
        }
        if self.chronicle.size() > CHRONICLE_SIZE {
            let full = std::mem::replace(&mut self.chronicle, Chronicle::new(run.scenario()));
            thread::spawn(move || drop(full));
        }
        self.chronicle.observe(run);
    }

    pub fn end_round(&mut self, run: &Run) {
        let mut chronicle = std::mem::replace(&mut self.chronicle, Chronicle::new(run.scenario()));
        chronicle.close(run);
        let older =
            self.last_round.replace(PastRound { chronicle, review: OnceLock::new() }.into());
        thread::spawn(move || drop(older));
    }

    /// About so many events of those ticks, as a JSON array, and the tick that the next page begins at.
    /// No tick is split between two pages.
    pub fn page(&self, ticks: std::ops::Range<u64>, count: usize) -> (String, u64) {
        let [first, end] = [ticks.start.max(self.journal_from), ticks.end]
            .map(|tick| self.journal.partition_point(|it| it.0 < tick));
        let events = self.journal.range(first.min(end)..end);
        let last = events.clone().nth(count.saturating_sub(1)).map(|it| it.0);
        let lines: Vec<&str> =
            events.take_while(|it| last.is_none_or(|last| it.0 <= last)).map(|it| &*it.1).collect();
        (format!("[{}]", lines.join(",")), last.map_or(ticks.end.max(ticks.start), |last| last + 1))
    }
}
