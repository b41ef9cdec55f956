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
    // `nohup` asks that a hang-up be ignored, and listening for it would undo that.
    let ignored = ignored_signals().unwrap_or(0);
    let others = others.into_iter().filter(|kind| ignored >> (kind.as_raw_value() - 1) & 1 == 0);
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
