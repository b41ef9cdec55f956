//! A recording: a run's inputs, hashes, poses and journal.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use dragnet_core::{Bounded, DRIVEN_OFF, JournalEntry, Sections, TICKS_PER_SECOND};
use dragnet_sim::{Action, BarrierStatus, Figure, Insight};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::history::CHUNK;
use super::{Save, StoredError, v1};
use crate::block::{Format, Packed, decode, encode, read_packed};
use crate::chain::Chain;
use crate::film::Film;
use crate::stored::StoredPart;

pub const RECORDING: Format =
    Format { kind: "recording", magic: b"dragnet-recording\n", version: 3 };

const BLOCKS_AHEAD: usize = 32;
const BYTES_AHEAD: usize = 4 << 20;

/// One block. None needs a later one, so a recording that was cut off opens up to its last whole one.
pub enum Part {
    /// A round, as it stood when recording began.
    Start(Box<Save>),
    Chunk(Box<Chunk>),
}

/// About a second of a round.
#[derive(Default, Serialize, Deserialize)]
pub struct Chunk {
    pub end_tick: u64,
    /// Of all state, at the end. Only some chunks have one.
    pub hash: Option<u64>,
    /// What came from outside the script, each with the tick that it came after.
    pub inputs: Vec<(u64, Action)>,
    /// For each tick, a digest of its poses and events.
    pub pulses: Vec<u32>,
    /// They are written as a [`Film`]. Older files have them here.
    pub frames: Vec<(u64, Vec<Figure>)>,
    /// For each frame in which gates or gaps have changed, how they all stand.
    #[serde(default)]
    pub barriers: Vec<(u64, BarrierStatus)>,
    /// At the end.
    pub insight: Insight,
    pub journal: Vec<JournalEntry>,
    /// If another program was HQ, the lines that it wrote, each with its tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hq_answers: Vec<(u64, String)>,
}

/// What is drawn of a chunk. Its inputs are checked as they are applied, like anyone's.
#[derive(Deserialize)]
struct Drawn {
    #[serde(rename = "frames")]
    _frames: Bounded<DRIVEN_OFF>,
    #[serde(rename = "barriers", default)]
    _barriers: Option<Bounded<DRIVEN_OFF>>,
    #[serde(rename = "insight")]
    _insight: Bounded<DRIVEN_OFF, false>,
}

impl Chunk {
    fn read(sections: &Sections) -> Result<Box<Self>, String> {
        sections.get::<Drawn>("chunk")?;
        sections.get::<Bounded<DRIVEN_OFF>>("film")?;
        let mut chunk: Box<Self> = sections.get("chunk")?;
        chunk.frames.extend(sections.get::<Film>("film")?.frames()?);
        let is_possible = |Figure { pose, .. }: &Figure| {
            (pose.rotation.iter().map(|part| part * part).sum::<f32>() - 1.0).abs() < 0.25
                && pose.position.iter().all(|it| it.abs() <= 1000.0 * DRIVEN_OFF as f32)
        };
        let checks = [
            (chunk.pulses.len() as u64 <= TICKS_PER_SECOND, "a second of it has too many ticks"),
            (
                chunk.frames.iter().map(|it| it.0).chain([chunk.end_tick]).is_sorted(),
                "its poses are out of order",
            ),
            (chunk.frames.iter().flat_map(|it| &it.1).all(is_possible), "a pose is impossible"),
        ];
        checks.into_iter().find(|it| !it.0).map_or(Ok(chunk), |(_, fault)| Err(fault.to_owned()))
    }
}

/// Turns a recording's parts into its blocks. They go after [`RECORDING`]'s header, in order and with none left out.
#[derive(Default)]
pub struct PartWriter(Chain);

impl PartWriter {
    pub fn write(&mut self, part: Part, out: impl Write) -> io::Result<()> {
        let stored = match part {
            Part::Start(save) => {
                let (head, body) = save.to_stored();
                StoredPart::Start { head, body }
            }
            Part::Chunk(mut chunk) => {
                let film = Film::of(&std::mem::take(&mut chunk.frames));
                let sections = Sections::default().with("chunk", &chunk).with("film", &film);
                StoredPart::Chunk(CHUNK.stamp(sections))
            }
        };
        self.0.write(out, encode(&stored)?)
    }
}

impl Part {
    fn from_stored(part: StoredPart) -> Result<Self, StoredError> {
        match part {
            StoredPart::Start { head, body } => {
                Ok(Self::Start(Save::from_stored(head, body)?.into()))
            }
            StoredPart::Chunk(chunk) => {
                let chunk = CHUNK.migrate(chunk).and_then(|it| Chunk::read(&it));
                chunk.map(Self::Chunk).map_err(StoredError::Unusable)
            }
        }
    }
}

/// Reads a recording's parts in order.
pub struct Recording<R> {
    input: R,
    version: u32,
    chain: Chain,
    /// Decoding is most of the work, so several are decoded at once.
    ahead: VecDeque<Result<Part, StoredError>>,
    /// Whether it ended in the middle of a part, as after a crash.
    pub was_cut_off: bool,
}

impl<R: Read> Recording<R> {
    pub fn open(mut input: R) -> Result<Self, StoredError> {
        let version = RECORDING.read_header(&mut input)?;
        Ok(Self {
            input,
            version,
            chain: Chain::default(),
            ahead: VecDeque::new(),
            was_cut_off: false,
        })
    }

    /// Call it first. It gives how that round began, and its chunks come next. Rounds count from 1.
    pub fn skip_to_round(&mut self, wanted: usize) -> Result<Box<Save>, StoredError> {
        let mut found = 0;
        while let Some(block) = self.next_block().transpose() {
            match block.and_then(|it| stored_part(&it, self.version)) {
                Ok(StoredPart::Start { head, body }) if found + 1 == wanted => {
                    return Ok(Save::from_stored(head, body)?.into());
                }
                Ok(part) => found += usize::from(matches!(part, StoredPart::Start { .. })),
                Err(StoredError::Truncated) => break,
                Err(error) => return Err(error),
            }
        }
        Err(if found == 0 {
            StoredError::Truncated
        } else {
            StoredError::NoSuchRound { wanted, found }
        })
    }

    pub fn next_part(&mut self) -> Result<Option<Part>, StoredError> {
        if self.ahead.is_empty() {
            self.read_ahead();
        }
        match self.ahead.pop_front() {
            Some(Err(StoredError::Truncated)) => {
                self.was_cut_off = true;
                Ok(None)
            }
            other => other.transpose(),
        }
    }

    fn read_ahead(&mut self) {
        let (mut blocks, mut bytes, version) = (Vec::new(), 0, self.version);
        while blocks.len() < BLOCKS_AHEAD
            && bytes < BYTES_AHEAD
            && let Some(block) = self.next_block().transpose()
        {
            bytes += block.as_ref().map_or(BYTES_AHEAD, Vec::len);
            blocks.push(block);
        }
        let decode = |block: Result<Vec<u8>, _>| Part::from_stored(stored_part(&block?, version)?);
        self.ahead = blocks.into_par_iter().map(decode).collect();
    }

    /// Unpacked.
    fn next_block(&mut self) -> Result<Option<Vec<u8>>, StoredError> {
        let unpack = |block| match self.version {
            ..=2 => Packed::gunzip(&block),
            _ => self.chain.unpack(&block),
        };
        read_packed(&mut self.input)?.map(unpack).transpose()
    }
}

fn stored_part(plain: &[u8], version: u32) -> Result<StoredPart, StoredError> {
    match version {
        1 => decode::<v1::Part>(plain).map(StoredPart::from),
        _ => decode(plain),
    }
}
