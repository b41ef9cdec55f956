//! A run's inputs, hashes, poses and journal, written as it goes.

use std::io::{self, Read, Write};

use dragnet_core::{JournalEntry, Sections, TICKS_PER_SECOND, Versioned};
use dragnet_sim::{Action, Figure, Insight};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::history::CHUNK;
use super::save::StoredBody;
use super::{Format, Save, StoredError, read_block, v1, write_block};
use crate::Run;

pub const RECORDING: Format =
    Format { kind: "recording", magic: b"dragnet-recording\n", version: 2 };
const TICKS_PER_FRAME: u64 = TICKS_PER_SECOND / 10;

/// One block. Each stands alone, so a recording that was cut off opens up to its last whole one.
pub enum Part {
    /// A round, as it stood when recording began.
    Start(Box<Save>),
    Chunk(Box<Chunk>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredPart {
    Start { head: Versioned, body: StoredBody },
    Chunk(Versioned),
}

/// About a second of a round.
#[derive(Default, Serialize, Deserialize)]
pub struct Chunk {
    pub end_tick: u64,
    /// Of all state, at the end.
    pub hash: u64,
    /// What came from outside the script, each with the tick that it came after.
    pub inputs: Vec<(u64, Action)>,
    /// For each tick, a digest of its poses and events.
    pub pulses: Vec<u32>,
    pub frames: Vec<(u64, Vec<Figure>)>,
    /// At the end.
    pub insight: Insight,
    pub journal: Vec<JournalEntry>,
}

impl Part {
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let stored = match self {
            Self::Start(save) => {
                let (head, body) = save.to_stored();
                StoredPart::Start { head, body }
            }
            Self::Chunk(chunk) => {
                StoredPart::Chunk(CHUNK.stamp(Sections::default().with("chunk", chunk)))
            }
        };
        write_block(out, &stored)
    }

    fn from_stored(part: StoredPart) -> Result<Self, StoredError> {
        match part {
            StoredPart::Start { head, body } => {
                Ok(Self::Start(Save::from_stored(head, body)?.into()))
            }
            StoredPart::Chunk(chunk) => {
                let chunk = CHUNK.migrate(chunk).and_then(|chunk| chunk.get("chunk"));
                chunk.map(Self::Chunk).map_err(StoredError::Unusable)
            }
        }
    }
}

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

pub(super) fn pulse(run: &Run) -> u32 {
    let events = serde_json::to_vec(run.events()).unwrap_or_default();
    (dragnet_sim::probe::pulse(run.simulation()) ^ xxh3_64(&events)) as u32
}

/// Reads a recording's parts in order.
pub struct Recording<R> {
    input: R,
    version: u32,
    /// Whether it ended in the middle of a part, as after a crash.
    pub was_cut_off: bool,
}

impl<R: Read> Recording<R> {
    pub fn open(mut input: R) -> Result<Self, StoredError> {
        let version = RECORDING.read_header(&mut input)?;
        Ok(Self { input, version, was_cut_off: false })
    }

    pub fn next_part(&mut self) -> Result<Option<Part>, StoredError> {
        let stored = match self.version {
            1 => read_block::<v1::Part>(&mut self.input).map(|part| part.map(StoredPart::from)),
            _ => read_block(&mut self.input),
        };
        match stored {
            Err(StoredError::Truncated) => {
                self.was_cut_off = true;
                Ok(None)
            }
            other => other?.map(Part::from_stored).transpose(),
        }
    }
}
