//! What the command tells its caller: results, faults and an exit status.

use std::io::{self, Write};

pub(crate) const RUN_FAILED: u8 = 1;
pub(crate) const BAD_INPUT: u8 = 2;

/// Prints a result. A reader that has gone, as `head` does, is no fault.
pub(crate) fn say(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub(crate) fn complain(faults: &str) {
    for fault in faults.lines() {
        writeln!(io::stderr(), "error: {fault}").ok();
    }
}
