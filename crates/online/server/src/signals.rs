//! Turns each signal that would end the process into a request to save and stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Call it inside a runtime.
#[cfg(unix)]
pub(crate) fn listen(stop: &Arc<AtomicBool>) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let others = [
        SignalKind::hangup(),
        SignalKind::quit(),
        SignalKind::user_defined1(),
        SignalKind::user_defined2(),
        SignalKind::alarm(),
        SignalKind::from_raw(libc::SIGXCPU),
    ];
    let others = others.into_iter().filter(|kind| !is_ignored(kind.as_raw_value()));
    for kind in [SignalKind::terminate(), SignalKind::interrupt()].into_iter().chain(others) {
        let (mut signal, stop) = (signal(kind)?, stop.clone());
        tokio::spawn(async move {
            signal.recv().await;
            stop.store(true, Ordering::Relaxed);
        });
    }
    // A limit on file size then fails one write, as a full disk does.
    signal(SignalKind::from_raw(libc::SIGXFSZ)).map(drop)
}

/// `nohup` asks that a hang-up be ignored, and listening for it would undo that.
#[cfg(unix)]
pub fn is_ignored(signal: i32) -> bool {
    ignored_signals().is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// A bit for each, where the system tells.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
pub(crate) fn listen(stop: &Arc<AtomicBool>) -> io::Result<()> {
    let stop = stop.clone();
    tokio::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            stop.store(true, Ordering::Relaxed);
        }
    });
    Ok(())
}
