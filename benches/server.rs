//! Loads the real server with 3 convoys, their radios and players who all run about in sight of one another:
//! 64 on UDP, or with `browsers` 32 on the page's socket.
//!
//! `cargo bench --bench server [-- browsers]`, on Linux.

#[path = "../tests/support/seat.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "it is shared with the tests")]
mod seat;
#[path = "../tests/support/served.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "it is shared with the tests")]
mod served;
#[path = "support/size.rs"]
mod size;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dragnet::{Control, Join, PlayerControl};
use seat::Seat;
use serde_json::json;
use served::{Client, Served, TOKEN};

use self::size::sized;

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

enum Player {
    Udp(Box<Client>),
    Browser(Box<Seat>),
}

impl Player {
    fn join(url: &str, name: &str, is_browser: bool) -> Result<Self> {
        if !is_browser {
            return Ok(Self::Udp(Client::join(&Join::player(url, name)).into()));
        }
        let mut seat = Seat::open(url, &[]).ok().context("a socket was refused")?;
        seat.send(json!({ "name": name, "key": name })).read();
        seat.socket.get_ref().set_nonblocking(true)?;
        Ok(Self::Browser(seat.into()))
    }

    /// A page sends on every other frame at most. These do, and turn as they go.
    fn run(&mut self, radians: f32, frame: u32) {
        let (south, east) = libm::sincosf(radians);
        match self {
            Self::Udp(client) => {
                client.app.insert_resource(PlayerControl(Control::walking(east, south)));
                client.update();
            }
            Self::Browser(seat) => {
                while seat.socket.read().is_ok() {}
                if frame.is_multiple_of(2) {
                    seat.push([east, -south]);
                }
            }
        }
    }
}

fn main() -> Result<()> {
    let are_browsers = std::env::args().any(|it| it == "browsers");
    let count = sized(if are_browsers { 32 } else { 64 }, 2);
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("load.ron"), SCENARIO)?;
    std::fs::write(
        folder.path().join("c.ron"),
        format!("Config(version: 1, max_clients: {count})"),
    )?;
    let server = Served::start(folder.path(), "load.ron --config c.ron");
    ensure!(
        server.call("/v1/convoys", None).as_array().map(Vec::len) == Some(3),
        "three convoys were meant"
    );
    let join = |player| Player::join(&server.url, &format!("p{player}"), are_browsers);
    let mut clients = (0..count).map(join).collect::<Result<Vec<_>>>()?;
    // They are to be seen, reported and fired at for the whole time, so none may fall.
    for player in 0..count {
        let protect = format!(r#"Protect("p{player}")"#);
        while server.call_as(Some(TOKEN), "/v1/actions", Some(&protect)).0 != 200 {
            clients.iter_mut().for_each(|client| client.run(0.0, 0));
        }
    }
    let (started, first_tick) = (Instant::now(), server.tick());
    let (mut frames, sent_before) = (0, server.metric("sent_bytes_total"));
    while started.elapsed() < sized(TIMED, FRAME * 30) {
        for (player, client) in clients.iter_mut().enumerate() {
            client.run(started.elapsed().as_secs_f32() / 4.0 + player as f32, frames);
        }
        frames += 1;
        std::thread::sleep((started + FRAME * frames).saturating_duration_since(Instant::now()));
    }
    ensure!(server.metric("clients") == f64::from(count), "a client was dropped");
    let (seconds, ticks) = (started.elapsed().as_secs_f64(), server.metric("tick_seconds_count"));
    let mut bounds = (0..12).map(|doubling| 0.000_125 * f64::from(1 << doubling));
    let p99 = bounds
        .find(|bound| {
            server.metric(&format!("tick_seconds_bucket{{le=\"{bound}\"}}")) >= 0.99 * ticks
        })
        .context("no p99")?;
    let beliefs = server.call("/v1/beliefs", None)["beliefs"].as_array().map_or(0, Vec::len);
    ensure!(beliefs >= sized(1, 0), "no report has reached HQ");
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
        (server.metric("sent_bytes_total") - sent_before) / seconds / f64::from(count) / 1000.0,
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default().trim(),
    );
    Ok(())
}
