//! What people study runs with: summaries, traces, plots, sweeps over seeds, and the benchmark's load.

pub mod bench;
pub mod output;
pub mod sweep;
