//! The files and text that a run can be written as.

mod junit;
mod plot;
mod summary;
mod trace;
mod xml;

pub use junit::{JUNIT_START, write_junit};
pub use plot::{PLOT_START, Sketch, Zoom, write_map_plot};
pub use summary::Summary;
pub(crate) use trace::as_text;
pub use trace::{TRACE_START, Trace};
