//! What people make and study runs with: new missions, summaries, traces, plots, sweeps over seeds, and the benchmark's loads.

pub mod bench;
pub mod new_mission;
pub mod output;
pub mod sweep;
