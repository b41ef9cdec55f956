//! Gathers a run's inputs, hashes, poses and journal as it goes.

use std::io::{self, Write};

use dragnet_core::{JournalEntry, TICKS_PER_SECOND};
use dragnet_sim::{BarrierStatus, Simulation};
use dragnet_store::{Chunk, Part, RECORDING};
use xxhash_rust::xxh3::xxh3_64;

use crate::run::Run;

const TICKS_PER_FRAME: u64 = TICKS_PER_SECOND / 10;

/// Writes a recording of a run as it goes, a second at a time.
pub struct RecordingWriter<W> {
    out: W,
    recorder: Recorder,
}

impl<W: Write> RecordingWriter<W> {
    /// Begins with the run as it stands.
    pub fn new(mut out: W, run: &Run) -> io::Result<Self> {
        RECORDING.write_header(&mut out)?;
        Part::Start(run.snapshot().into_save()?.into()).write(&mut out)?;
        Ok(Self { out, recorder: Recorder::new(run) })
    }

    /// Call it after each [`Run::step`].
    pub fn observe(&mut self, run: &Run) -> io::Result<()> {
        if run.simulation().tick() != self.recorder.due {
            return Err(io::Error::other("a recording must observe its run once after each step"));
        }
        self.recorder.observe(run).map_or(Ok(()), |part| part.write(&mut self.out))
    }

    /// Writes the last part of a second, and gives the output back.
    pub fn finish(mut self, run: &Run) -> io::Result<W> {
        self.recorder.finish(run).write(&mut self.out)?;
        self.out.flush().map(|()| self.out)
    }
}

/// Gathers one round's chunks.
pub struct Recorder {
    chunk: Chunk,
    /// The tick that is to be observed next.
    due: u64,
    /// The inputs since the last step that the run's snapshot holds already.
    known_inputs: usize,
    /// Their events, which a replay from that snapshot does not have.
    known_events: usize,
    /// As they were last recorded.
    barriers: BarrierStatus,
}

impl Recorder {
    /// The run's own snapshot must be written ahead of its chunks.
    pub fn new(run: &Run) -> Self {
        let mut recorder = Self {
            chunk: Chunk { journal: run.events().to_vec(), ..Chunk::default() },
            due: run.simulation().tick() + 1,
            known_inputs: run.inputs_since_step().len(),
            known_events: run.events_since_step().len(),
            barriers: BarrierStatus::default(),
        };
        recorder.add_frame(run.simulation());
        recorder
    }

    /// Call it after each step.
    pub fn observe(&mut self, run: &Run) -> Option<Part> {
        let (chunk, tick) = (&mut self.chunk, run.simulation().tick());
        let inputs = run.inputs_before_step().iter().skip(std::mem::take(&mut self.known_inputs));
        chunk.inputs.extend(inputs.map(|action| (tick - 1, action.clone())));
        chunk
            .pulses
            .push(pulse(run.simulation(), &run.events()[std::mem::take(&mut self.known_events)..]));
        self.due = tick + 1;
        chunk.journal.extend_from_slice(run.events());
        let answers = run.hq_lines().answered.iter();
        chunk
            .hq_answers
            .extend(answers.filter_map(|it| Some((it.0, serde_json::to_string(&it.1).ok()?))));
        if tick.is_multiple_of(TICKS_PER_FRAME) {
            self.add_frame(run.simulation());
        }
        tick.is_multiple_of(TICKS_PER_SECOND).then(|| self.close(run))
    }

    pub fn finish(mut self, run: &Run) -> Part {
        let inputs = run.inputs_since_step().iter().skip(self.known_inputs);
        self.chunk.inputs.extend(inputs.map(|action| (run.simulation().tick(), action.clone())));
        self.close(run)
    }

    fn add_frame(&mut self, simulation: &Simulation) {
        let (tick, barriers) = (simulation.tick(), simulation.barriers());
        self.chunk.frames.push((tick, dragnet_sim::probe::figures(simulation)));
        if barriers != self.barriers {
            self.chunk.barriers.push((tick, barriers.clone()));
            self.barriers = barriers;
        }
    }

    fn close(&mut self, run: &Run) -> Part {
        let simulation = run.simulation();
        let (end_tick, hash, insight) =
            (simulation.tick(), simulation.state_hash(), simulation.insight());
        Part::Chunk(Box::new(Chunk { end_tick, hash, insight, ..std::mem::take(&mut self.chunk) }))
    }
}

pub(crate) fn pulse(simulation: &Simulation, events: &[JournalEntry]) -> u32 {
    let events = serde_json::to_vec(events).unwrap_or_default();
    (dragnet_sim::probe::pulse(simulation) ^ xxh3_64(&events)) as u32
}
