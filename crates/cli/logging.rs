//! The log.

use dragnet_server::LogFormat;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::prelude::*;

/// Only our own crates are heard, since the network's would log each stray datagram.
pub fn start(
    level: Level,
    format: LogFormat,
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
) {
    let lines = fmt::layer().with_writer(writer).with_target(false).with_ansi(false);
    let lines = if format == LogFormat::Json {
        lines.json().flatten_event(true).boxed()
    } else {
        lines.boxed()
    };
    tracing_subscriber::registry()
        .with(lines.with_filter(Targets::new().with_target("dragnet", level)))
        .init();
}
