//! Turns each signal that would end the process into a request to save and stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Call it inside a runtime.
#[cfg(unix)]
pub(crate) fn listen(stop: &Arc<AtomicBool>) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    for kind in stop_signals().map(SignalKind::from_raw) {
        let (mut signal, stop) = (signal(kind)?, stop.clone());
        tokio::spawn(async move {
            signal.recv().await;
            stop.store(true, Ordering::Relaxed);
        });
    }
    // A limit on file size then fails one write, as a full disk does.
    signal(SignalKind::from_raw(libc::SIGXFSZ)).map(drop)
}

/// Those that would end the process, and that leave it time to save first.
#[cfg(unix)]
pub fn stop_signals() -> impl Iterator<Item = i32> {
    use libc::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    // `nohup` asks that a hang-up be ignored, and listening for it would undo that.
    let ignored = ignored_signals().unwrap_or(0);
    let others = [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU].into_iter();
    others.filter(move |signal| ignored >> (signal - 1) & 1 == 0).chain([SIGTERM, SIGINT])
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
