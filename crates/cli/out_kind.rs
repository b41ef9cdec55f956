//! The kinds of output file, and how an earlier one of each is known.

use dragnet_map::MAP_MAGIC;
use dragnet_page::REVIEW_START;
use dragnet_store::{RECORDING, SAVE};
use dragnet_tools::output::{JUNIT_START, PLOT_START, TRACE_START};
use dragnet_tools::sweep::TABLE_START;

/// An output replaces only a file that is empty or of its own kind.
#[derive(Clone, Copy)]
pub struct OutKind {
    pub name: &'static str,
    /// What every such file begins with.
    pub start: &'static [u8],
}

impl OutKind {
    pub const JOURNAL: Self = Self { name: "journal", start: br#"{"tick":"# };
    pub const HQ_INPUT: Self = Self { name: "HQ input", start: br#"{"type":"begin","version":"# };
    pub const TRACE: Self = Self { name: "trace", start: TRACE_START.as_bytes() };
    pub const PLOT: Self = Self { name: "plot", start: PLOT_START.as_bytes() };
    pub const REVIEW: Self = Self { name: "review", start: REVIEW_START.as_bytes() };
    pub const SWEEP_TABLE: Self = Self { name: "sweep table", start: TABLE_START.as_bytes() };
    pub const JUNIT: Self = Self { name: "JUnit report", start: JUNIT_START.as_bytes() };
    pub const RECORDING: Self = Self { name: "recording", start: RECORDING.magic };
    pub const SAVE: Self = Self { name: "save", start: SAVE.magic };
    pub const MAP: Self = Self { name: "map", start: MAP_MAGIC };
    /// Its name is a digest, so whatever has that name is a result, however damaged.
    pub const SWEEP_RESULT: Self = Self { name: "sweep result", start: b"" };
}
