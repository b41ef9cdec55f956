//! Loads the real server with 3 convoys and 32 players who all run about in sight of one another.
//!
//! `cargo bench --bench server`, on Linux.

#[path = "../tests/support/served.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "it is shared with the tests")]
mod served;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dragnet::{Control, Join, PlayerControl};
use served::{Client, Served};

const PLAYERS: usize = 32;
const TIMED: Duration = Duration::from_secs(65);
/// The convoys follow one another round the players' start, which keeps most of them in sight.
const SCENARIO: &str = r#"Scenario(version: 1, name: "load", map: "island", time_limit: 9999, player_start: Place("harbour"),
    rules: (driving: (cruise_speed: 5)),
    script: [
        (when: At(0), then: Dispatch(source: "a", from: Place("harbour"), to: Place("helipad"))),
        (when: At(0), then: Dispatch(source: "b", from: Place("harbour"), to: Place("prison"))),
        (when: At(0), then: Dispatch(source: "c", from: Place("harbour"), to: Place("hq"))),
        (when: At(0), then: Jam(true)),
    ])"#;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("load.ron"), SCENARIO)?;
    let server = Served::start(folder.path(), "load.ron");
    ensure!(
        server.call("/v1/convoys", None).as_array().map(Vec::len) == Some(3),
        "three convoys were meant"
    );
    let mut clients: Vec<_> = (0..PLAYERS)
        .map(|player| Client::join(&Join::player(&server.url, &format!("p{player}"))))
        .collect();
    let (started, first_tick) = (Instant::now(), server.tick());
    while started.elapsed() < TIMED {
        for (player, client) in clients.iter_mut().enumerate() {
            let (south, east) =
                libm::sincosf(started.elapsed().as_secs_f32() / 4.0 + player as f32);
            client.app.insert_resource(PlayerControl(Control::walking(east, south)));
            client.update();
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    ensure!(clients.iter().all(|client| client.link().is_connected()), "a client was dropped");
    let (seconds, ticks) = (started.elapsed().as_secs_f64(), server.metric("tick_seconds_count"));
    let mut bounds = (0..12).map(|doubling| 0.000_125 * f64::from(1 << doubling));
    let p99 = bounds
        .find(|bound| {
            server.metric(&format!("tick_seconds_bucket{{le=\"{bound}\"}}")) >= 0.99 * ticks
        })
        .context("no p99")?;
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid()))?;
    println!(
        "{:.1} Hz, {} dropped; tick mean {:.2} ms, p99 under {} ms; network thread {:.0}% busy; {:.1} kB/s a client; peak memory {}",
        (server.tick() - first_tick) as f64 / seconds,
        server.metric("dropped_ticks_total"),
        server.metric("tick_seconds_sum") / ticks * 1000.0,
        p99 * 1000.0,
        server.metric("network_busy_seconds_total") / seconds * 100.0,
        server.metric("sent_bytes_total") / seconds / PLAYERS as f64 / 1000.0,
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default().trim(),
    );
    Ok(())
}
