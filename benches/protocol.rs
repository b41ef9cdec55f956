//! Times the HQ protocol, through the real command. docs/figures.md has the method.
//!
//! `cargo bench --bench protocol -- [MAP]`

#[path = "support/size.rs"]
mod size;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use dragnet::LIBRARY;
use dragnet::hq::{Answer, Begin, Message};
use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use self::size::sized;

const DRAGNET: &str = env!("CARGO_BIN_EXE_dragnet");
const UNITS: usize = 60;
const SECONDS: u32 = 300;
const SPEED: f32 = 2.8;
const REPEATS: usize = 3;

struct Served(Child);

impl Drop for Served {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn main() -> Result<()> {
    let map = std::env::args().skip(1).find(|it| it != "--bench").unwrap_or("island".to_owned());
    println!(
        "| Exchanges a second | Median, ms | p99, ms | Orders | Peak, MiB |\n|---|---|---|---|---|"
    );
    [60, 10, 1].into_iter().try_for_each(|rate| time_http(&map, rate))?;
    println!("\n| Round | Built in, s | Through stdio, s | Ratio |\n|---|---|---|---|");
    sized(&["escape", "sabotage", "rescue"][..], &["radio-delivered"])
        .iter()
        .copied()
        .try_for_each(time_stdio)
}

/// Each unit goes straight to its order's point, and reports once a second. Each of four escapees is seen for 20 s in every 200.
fn time_http(map_name: &str, rate: u32) -> Result<()> {
    let (map, folder) = (LIBRARY.map(map_name.as_ref())?, tempfile::tempdir()?);
    map.write(std::fs::File::create(folder.path().join("it.map"))?)?;
    let mut command = Command::new(DRAGNET);
    command.args(["hq", "--http", "127.0.0.1:0"]).current_dir(&folder).stdout(Stdio::piped());
    let mut served = Served(command.spawn()?);
    let line = BufReader::new(served.0.stdout.take().context("no pipe")?).lines().next();
    let url = line.context("it printed nothing")??.replace("HQ is at ", "");
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let post = |lines: &[Message]| -> Result<Vec<Value>> {
        let mut answer = agent.post(&url).send(serde_json::to_vec(lines)?)?;
        Ok(serde_json::from_slice(&answer.body_mut().read_to_vec()?)?)
    };

    let mut draws = ChaCha8Rng::seed_from_u64(7);
    let anywhere = || (Vec2::new(draws.random(), draws.random()) - 0.5) * map.size() * 0.9;
    let mut dry =
        std::iter::repeat_with(anywhere).filter(|&it| !map.is_under_water(map.on_top(it)));
    let goals: Vec<Vec2> = dry.by_ref().take(3).collect();
    let mut men: Vec<Vec2> = dry.by_ref().take(4).collect();
    let mut units: Vec<(Vec2, Vec2)> = dry.take(UNITS).map(|it| (it, it)).collect();
    let begin = Begin::on("it.map").with_objective("goal", goals.iter().map(Vec2::to_array));
    post(&[Message::Begin(begin.into())])?;
    let (mut times, mut orders) = (Vec::new(), 0);
    for frame in 1..=sized(SECONDS, 2) * rate {
        let (t, mut lines) = (f64::from(frame) / f64::from(rate), Vec::new());
        for (index, (at, goal)) in (0..).zip(&mut units) {
            *at = at.move_towards(*goal, SPEED / rate as f32);
            let is_due = (frame + index) % rate == 0;
            lines.extend(is_due.then(|| Message::status(t, &index.to_string(), at.to_array(), 4)));
        }
        for (index, at) in (0..).zip(&mut men) {
            *at = at.move_towards(goals[0], 2.0 / rate as f32);
            let is_seen = frame % (10 * rate) == 0 && (frame / rate + 50 * index) % 200 <= 20;
            lines.extend(is_seen.then(|| Message::sighting(t, "tower", at.to_array())));
        }
        lines.push(Message::time(t));
        let started = Instant::now();
        let answers = post(&lines)?;
        times.push(started.elapsed().as_secs_f64() * 1000.0);
        for answer in answers {
            let answer = Answer::from_json(answer)?;
            ensure!(!matches!(answer, Answer::Error(_)), "{answer:?}");
            if let Answer::Order(order) = answer {
                let unit = &mut units[order.to.parse::<usize>()?];
                (unit.1, orders) = (order.at.map_or(unit.0, Vec2::from), orders + 1);
            }
        }
    }
    times.sort_by(f64::total_cmp);
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", served.0.id())).unwrap_or_default();
    let peak = status
        .lines()
        .find_map(|it| it.strip_prefix("VmHWM:")?.replace("kB", "").trim().parse().ok());
    let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
    println!(
        "| {rate} | {median:.2} | {p99:.2} | {orders} | {:.0} |",
        peak.unwrap_or(f64::NAN) / 1024.0
    );
    Ok(())
}

/// The whole command, each way in turn, and the least of a few runs.
fn time_stdio(scenario: &str) -> Result<()> {
    let (hq, mut least) = (shlex::try_join([DRAGNET, "hq"])?, [f64::MAX; 2]);
    for way in (0..2 * sized(REPEATS, 1)).map(|turn| turn % 2) {
        let (mut command, started) = (Command::new(DRAGNET), Instant::now());
        command
            .args(["run", scenario, "--seed", "11", "--json"])
            .args(&["--hq-command", &hq][..2 * way]);
        let report: Value = serde_json::from_slice(&command.output()?.stdout)?;
        ensure!(report["failures"] == serde_json::json!([]), "{}", report["failures"]);
        least[way] = least[way].min(started.elapsed().as_secs_f64());
    }
    println!("| `{scenario}` | {:.2} | {:.2} | {:.2} |", least[0], least[1], least[1] / least[0]);
    Ok(())
}
