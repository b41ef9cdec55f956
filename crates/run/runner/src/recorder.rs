//! Gathers a run's inputs, hashes, poses and journal as it goes.

use std::io::{self, Write};

use dragnet_core::{JournalEntry, TICKS_PER_SECOND};
use dragnet_sim::{BarrierStatus, HeatCell, Insight, Simulation, probe};
use dragnet_store::{Chunk, Part, PartWriter, RECORDING};
use xxhash_rust::xxh3::xxh3_64;

use crate::run::Run;

const TICKS_PER_FRAME: u64 = TICKS_PER_SECOND / 10;
/// A hash of all state takes as long as ten ticks or so.
const TICKS_PER_HASH: u64 = 10 * TICKS_PER_SECOND;

/// A recording has HQ's heat map only so often, and so plots and reviews take it no oftener.
pub const TICKS_PER_HEAT_MAP: u64 = 3 * TICKS_PER_SECOND;

/// Writes a recording of a run as it goes, a second at a time.
pub struct RecordingWriter<W> {
    out: W,
    parts: PartWriter,
    recorder: Recorder,
}

impl<W: Write> RecordingWriter<W> {
    /// Begins with the run as it stands.
    pub fn new(mut out: W, run: &Run) -> io::Result<Self> {
        RECORDING.write_header(&mut out)?;
        let mut parts = PartWriter::default();
        parts.write(Part::Start(run.snapshot().into_save()?.into()), &mut out)?;
        Ok(Self { out, parts, recorder: Recorder::new(run) })
    }

    /// Call it after each [`Run::step`].
    pub fn observe(&mut self, run: &Run) -> io::Result<()> {
        if run.simulation().tick() != self.recorder.due {
            return Err(io::Error::other("a recording must observe its run once after each step"));
        }
        self.recorder.observe(run).map_or(Ok(()), |part| self.parts.write(part, &mut self.out))
    }

    /// Writes the last part of a second, and gives the output back.
    pub fn finish(mut self, run: &Run) -> io::Result<W> {
        self.parts.write(self.recorder.finish(run), &mut self.out)?;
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
    heat: Vec<HeatCell>,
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
            heat: Vec::new(),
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
        tick.is_multiple_of(TICKS_PER_SECOND)
            .then(|| self.close(run, tick.is_multiple_of(TICKS_PER_HASH)))
    }

    pub fn finish(mut self, run: &Run) -> Part {
        let inputs = run.inputs_since_step().iter().skip(self.known_inputs);
        self.chunk.inputs.extend(inputs.map(|action| (run.simulation().tick(), action.clone())));
        self.close(run, true)
    }

    fn add_frame(&mut self, simulation: &Simulation) {
        let (tick, barriers) = (simulation.tick(), simulation.barriers());
        self.chunk.frames.push((tick, probe::figures(simulation)));
        if barriers != self.barriers {
            self.chunk.barriers.push((tick, barriers.clone()));
            self.barriers = barriers;
        }
    }

    fn close(&mut self, run: &Run, is_hashed: bool) -> Part {
        let simulation = run.simulation();
        let (end_tick, insight) = (simulation.tick(), self.insight_of(simulation));
        let hash = is_hashed.then(|| simulation.state_hash());
        Part::Chunk(Box::new(Chunk { end_tick, hash, insight, ..std::mem::take(&mut self.chunk) }))
    }

    fn insight_of(&mut self, simulation: &Simulation) -> Insight {
        let is_heat_due = simulation.tick().is_multiple_of(TICKS_PER_HEAT_MAP);
        let mut insight = if is_heat_due {
            simulation.insight()
        } else {
            probe::insight_without_heat(simulation)
        };
        if is_heat_due || !insight.hq.heat.is_empty() {
            self.heat = std::mem::take(&mut insight.hq.heat);
        }
        insight.hq.heat.clone_from(&self.heat);
        for body in &mut insight.bodies {
            body.heading = body.heading.map(to_three_digits);
            [body.speed, body.upright] = [body.speed, body.upright].map(to_three_digits);
            body.odometer = (body.odometer * 16.0).round() / 16.0;
        }
        insight
    }
}

/// Further digits show nowhere, and do not pack.
fn to_three_digits(figure: f32) -> f32 {
    f32::from_bits(figure.to_bits().saturating_add(1 << 12) >> 13 << 13)
}

/// It has 16 bits, so one difference in 65,536 shows a tick late.
pub(crate) fn pulse(simulation: &Simulation, events: &[JournalEntry]) -> u32 {
    let events = serde_json::to_vec(events).unwrap_or_default();
    ((probe::pulse(simulation) ^ xxh3_64(&events)) as u16).into()
}
