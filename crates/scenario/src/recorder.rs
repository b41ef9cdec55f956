//! Gathers a run's inputs, hashes, poses and journal as it goes.

use dragnet_core::TICKS_PER_SECOND;
use dragnet_store::{Chunk, Part};
use xxhash_rust::xxh3::xxh3_64;

use crate::run::Run;

const TICKS_PER_FRAME: u64 = TICKS_PER_SECOND / 10;

/// Gathers one round's chunks.
pub struct Recorder(Chunk);

impl Recorder {
    /// The run's own snapshot must be written ahead of its chunks.
    pub fn new(run: &Run) -> Self {
        let frames = vec![(run.simulation().tick(), dragnet_sim::probe::figures(run.simulation()))];
        Self(Chunk { frames, journal: run.events().to_vec(), ..Chunk::default() })
    }

    /// Call it after each step.
    pub fn observe(&mut self, run: &Run) -> Option<Part> {
        let (chunk, tick) = (&mut self.0, run.simulation().tick());
        chunk
            .inputs
            .extend(run.inputs_before_step().iter().map(|action| (tick - 1, action.clone())));
        chunk.pulses.push(pulse(run));
        chunk.journal.extend_from_slice(run.events());
        if tick.is_multiple_of(TICKS_PER_FRAME) {
            chunk.frames.push((tick, dragnet_sim::probe::figures(run.simulation())));
        }
        tick.is_multiple_of(TICKS_PER_SECOND).then(|| self.close(run))
    }

    pub fn finish(mut self, run: &Run) -> Part {
        self.0.inputs.extend(
            run.inputs_since_step().iter().map(|action| (run.simulation().tick(), action.clone())),
        );
        self.close(run)
    }

    fn close(&mut self, run: &Run) -> Part {
        let simulation = run.simulation();
        let (end_tick, hash, insight) =
            (simulation.tick(), simulation.state_hash(), simulation.insight());
        Part::Chunk(Box::new(Chunk { end_tick, hash, insight, ..std::mem::take(&mut self.0) }))
    }
}

pub(crate) fn pulse(run: &Run) -> u32 {
    let events = serde_json::to_vec(run.events()).unwrap_or_default();
    (dragnet_sim::probe::pulse(run.simulation()) ^ xxh3_64(&events)) as u32
}
