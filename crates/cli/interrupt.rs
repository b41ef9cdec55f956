//! Lets a run that is interrupted finish its files.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The signal that has come, or 0.
#[derive(Default)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on Ctrl-C and its kin are only noted.
    pub fn catch(&self) -> io::Result<()> {
        #[cfg(unix)]
        let mut signals = dragnet_server::stop_signals();
        #[cfg(not(unix))]
        let mut signals = signal_hook::consts::TERM_SIGNALS.iter().copied();
        signals.try_for_each(|signal| {
            signal_hook::flag::register_usize(signal, self.0.clone(), signal as usize).map(drop)
        })
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// Ends the process by the signal that came, if one did, so that a shell's loop stops too.
    pub fn pass_on(&self) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            0 => Ok(()),
            signal => signal_hook::low_level::emulate_default_handler(signal as i32),
        }
    }
}
