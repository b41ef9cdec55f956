//! Loads the real server with 3 convoys, their radios and 64 players who all run about in sight of one another.
//!
//! `cargo bench --bench server`, on Linux.

#[path = "../tests/support/served.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "it is shared with the tests")]
mod served;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dragnet::{Control, Join, PlayerControl};
use served::{Client, Served, TOKEN};

const PLAYERS: usize = 64;
const FRAME: Duration = Duration::from_nanos(16_666_667);
const TIMED: Duration = Duration::from_secs(65);
/// The convoys follow one another round the players' start, which keeps most of them in sight.
const SCENARIO: &str = r#"Scenario(version: 2, name: "load", map: "island", time_limit: 9999, player_start: Place("harbour"),
    rules: (driving: (cruise_speed: 5)),
    script: [
        (when: At(0), then: Dispatch(source: "a", from: Place("harbour"), to: Place("helipad"))),
        (when: At(0), then: Dispatch(source: "b", from: Place("harbour"), to: Place("prison"))),
        (when: At(0), then: Dispatch(source: "c", from: Place("harbour"), to: Place("hq"))),
    ])"#;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("load.ron"), SCENARIO)?;
    std::fs::write(
        folder.path().join("c.ron"),
        format!("Config(version: 1, max_clients: {PLAYERS})"),
    )?;
    let server = Served::start(folder.path(), "load.ron --config c.ron");
    ensure!(
        server.call("/v1/convoys", None).as_array().map(Vec::len) == Some(3),
        "three convoys were meant"
    );
    let mut clients: Vec<_> = (0..PLAYERS)
        .map(|player| Client::join(&Join::player(&server.url, &format!("p{player}"))))
        .collect();
    // They are to be seen, reported and fired at for the whole time, so none may fall.
    for player in 0..PLAYERS {
        let protect = format!(r#"Protect("p{player}")"#);
        while server.call_as(Some(TOKEN), "/v1/actions", Some(&protect)).0 != 200 {
            clients.iter_mut().for_each(|client| _ = client.update());
        }
    }
    let (started, first_tick) = (Instant::now(), server.tick());
    let mut frames = 0;
    while started.elapsed() < TIMED {
        for (player, client) in clients.iter_mut().enumerate() {
            let (south, east) =
                libm::sincosf(started.elapsed().as_secs_f32() / 4.0 + player as f32);
            client.app.insert_resource(PlayerControl(Control::walking(east, south)));
            client.update();
        }
        frames += 1;
        std::thread::sleep((started + FRAME * frames).saturating_duration_since(Instant::now()));
    }
    ensure!(clients.iter().all(|client| client.link().is_connected()), "a client was dropped");
    let (seconds, ticks) = (started.elapsed().as_secs_f64(), server.metric("tick_seconds_count"));
    let mut bounds = (0..12).map(|doubling| 0.000_125 * f64::from(1 << doubling));
    let p99 = bounds
        .find(|bound| {
            server.metric(&format!("tick_seconds_bucket{{le=\"{bound}\"}}")) >= 0.99 * ticks
        })
        .context("no p99")?;
    let beliefs = server.call("/v1/beliefs", None)["beliefs"].as_array().map_or(0, Vec::len);
    ensure!(beliefs > 0, "no report has reached HQ");
    println!(
        "The clients made {:.0} frames a second, and HQ holds {beliefs} belief(s)",
        f64::from(frames) / seconds
    );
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
