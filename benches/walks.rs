//! Sends a man on random walks, and judges each against a flood of the whole map. Also times obstacles and a bot who is shut in.
//!
//! `cargo bench --bench walks -- [--walks N] [--seed N] [MAP…]`

#[path = "support/size.rs"]
mod size;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use dragnet::{LIBRARY, Overrides, Run, TICKS_PER_SECOND, parse_action, parse_scenario};
use dragnet_core::RandomStreams;
use dragnet_map::{Blueprint, GateState, Map, Terrain, samples};
use dragnet_sim::{Engine, Footpaths, Setup, Simulation};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;

use self::size::sized;

/// The judge's grid is finer than the walker's, and lies askew of it.
const JUDGE_M: f32 = 1.3;
const WALK_M: std::ops::Range<f32> = 50.0..600.0;
const ARRIVED_M: f32 = 0.5;
/// A man who is deeper than this under a building is in a tunnel.
const FOOTING_M: f32 = 1.0;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = sized(500, 2))]
    walks: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes it.
    #[arg(long)]
    bench: bool,
    #[arg(default_values = sized(&[][..], &["proving-ground"]))]
    maps: Vec<String>,
}

/// Numbers the parts of a map that can be walked between, by a player's own steps and with no planner.
struct Judge {
    footpaths: Footpaths,
    /// The height and the part of each point that has been reached.
    reached: HashMap<IVec2, Vec<(f32, usize)>>,
    parts: usize,
}

impl Judge {
    fn new(map: &Arc<Map>) -> Self {
        let mut footpaths = Footpaths::new(map.clone());
        let unlocked = (0..).zip(&map.scenery().gates).filter(|it| it.1.state != GateState::Locked);
        unlocked.for_each(|(gate, _)| footpaths.set_gate(gate, GateState::Open));
        Self { footpaths, reached: HashMap::new(), parts: 0 }
    }

    fn cross(&self, from: Vec3, cell: IVec2) -> Option<Vec3> {
        samples(from.xz(), cell.as_vec2() * JUDGE_M, 0.7)
            .try_fold(from, |at, next| self.footpaths.step(at, next))
    }

    fn known(&self, cell: IVec2, at: Vec3) -> Option<usize> {
        self.reached.get(&cell)?.iter().find(|it| (it.0 - at.y).abs() < 0.5).map(|it| it.1)
    }

    fn part_of(&mut self, point: Vec2) -> Option<usize> {
        let cell = (point / JUDGE_M).round().as_ivec2();
        let at = self.cross(self.footpaths.map().on_top(point), cell)?;
        if self.known(cell, at).is_none() {
            self.parts += 1;
            self.reached.entry(cell).or_default().push((at.y, self.parts));
            let mut waiting = vec![(cell, at)];
            while let Some((cell, from)) = waiting.pop() {
                for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|it| cell + it) {
                    let arrival =
                        self.known(next, from).is_none().then(|| self.cross(from, next)).flatten();
                    let is_new = |at: &Vec3| {
                        self.known(next, *at).is_none()
                            && self.cross(*at, cell).is_some_and(|it| it.distance(from) < 0.3)
                    };
                    if let Some(at) = arrival.filter(is_new) {
                        self.reached.entry(next).or_default().push((at.y, self.parts));
                        waiting.push((next, at));
                    }
                }
            }
        }
        self.known(cell, at)
    }
}

fn act(sim: &mut Simulation, action: &str) -> Result<()> {
    Ok(sim.apply(&parse_action(action)?)?)
}

fn print_walks(name: &str, options: &Options) -> Result<()> {
    let map = LIBRARY.map(Path::new(name))?;
    let mut setup =
        Setup::new(map.clone(), LIBRARY.default_catalog()?.into(), LIBRARY.default_rules()?, 1);
    // A quick walker saves time, and takes the same way.
    (setup.rules.field.escapee_speed, setup.objectives, setup.rules.round.time_limit.0) =
        (12.0, Some(Vec::new()), 1e7);
    let (mut sim, mut judge) = (Simulation::new(setup), Judge::new(&map));
    let mut draws = RandomStreams::new(options.seed).stream("walks").clone();
    let (mut arrived, mut refused, mut wrong, mut through, mut waits, mut slowest) =
        (0, 0, 0, 0, Vec::new(), 0.0_f64);
    while arrived + refused + wrong < options.walks {
        let from = (Vec2::from(draws.random::<[f32; 2]>()) - 0.5) * map.size();
        let to = from
            + Vec2::from_angle(draws.random_range(0.0..std::f32::consts::TAU))
                * draws.random_range(WALK_M);
        let is_near_a_road = !map.network().links_near(from, 100.0).is_empty();
        if !is_near_a_road || ![from, to].iter().all(|&at| judge.footpaths.can_stand_at(at)) {
            continue;
        }
        let verb = if waits.is_empty() {
            r#"SpawnEscapee(name: "e", at"#
        } else {
            r#"Teleport(who: "e", to"#
        };
        act(&mut sim, &format!("{verb}: Xz({:?}, {:?}))", from.x, from.y))?;
        act(&mut sim, &format!(r#"Walk(who: "e", to: Xz({:?}, {:?}))"#, to.x, to.y))?;
        let (mut at, mut wait) = (map.on_top(from), 0);
        for tick in 0..3600 * TICKS_PER_SECOND {
            let began = Instant::now();
            sim.step();
            slowest = slowest.max(began.elapsed().as_secs_f64());
            let body = sim.body("e").context("the walker is gone")?;
            let (last, now) =
                (std::mem::replace(&mut at, body.position.into()), body.position.into());
            let is_passed = |it: &dragnet_map::Block| {
                at.y > map.terrain().height(at.xz()) - FOOTING_M
                    && it.stops_people()
                    && it.gate.is_none()
                    && it.is_level_with(now)
                    && it.plan.is_crossed_by(last.xz(), at.xz())
            };
            if let Some(block) = map.solids().at(at.xz()).find(|it| is_passed(it)) {
                through += 1;
                eprintln!("{name}: from {from} to {to} he was in {:?} at {at}", block.stuff);
            }
            if (at.y - last.y).abs() > 1.3 {
                through += 1;
                eprintln!("{name}: from {from} to {to} he changed level from {last} to {at}");
            }
            wait = if at.xz() == from { tick } else { wait };
            if body.state == "standing" {
                break;
            }
        }
        sim.take_journal();
        waits.push(wait);
        if at.xz().distance(to) < ARRIVED_M {
            arrived += 1;
        } else if judge.part_of(from).is_some_and(|part| judge.part_of(to) == Some(part)) {
            wrong += 1;
            eprintln!("{name}: from {from} to {to} he stopped at {at}");
        } else {
            refused += 1;
        }
    }
    waits.sort_unstable();
    let [usual, long] =
        [50, 99].map(|share| waits[waits.len() * share / 100] as f64 / TICKS_PER_SECOND as f64);
    println!(
        "| {name} | {arrived} | {refused} | {wrong} | {through} | {usual:.1} s, {long:.1} s | {:.1} ms |",
        slowest * 1e3
    );
    Ok(())
}

/// The least of five, in milliseconds.
fn time(fields: &str, lines: &str, seconds: u32) -> Result<f64> {
    let map = Blueprint::new(Terrain::from_fn(Vec2::splat(2000.0), |_| 10.0)).build();
    let text = format!(
        r#"Scenario(version: 2, name: "t", map: "", time_limit: {seconds}, {fields} script: [{lines}])"#
    );
    let scenario = parse_scenario(&text, &Overrides::default().built_map(map.into()))?;
    let once = |_| {
        let began = Instant::now();
        let mut run = Run::new(scenario.clone());
        while !run.has_ended() {
            run.step();
        }
        began.elapsed().as_secs_f64() * 1e3
    };
    Ok((0..5).map(once).fold(f64::MAX, f64::min))
}

fn print_costs() -> Result<()> {
    let bot = r#"(when: At(0), then: SpawnEscapee(name: "b", at: Xz(-500, 0), bot: true)),"#;
    println!("| A bot for 260 s | ms |\n|---|---|");
    for (case, x) in [("Walking", 0), ("Shut in", -500), ("His goal shut in", 900)] {
        let pen = format!("[Xz({0}, -40), Xz({1}, -40), Xz({1}, 40), Xz({0}, 40)]", x - 40, x + 40);
        let fields = format!(
            r#"barriers: [(kind: Wall, closed: true, along: {pen})], objectives: [(name: "o", at: [Xz(900, 0)], ends: "escape")],"#
        );
        println!("| {case} | {:.0} |", time(&fields, bot, 260)?);
    }
    println!("\n| Obstacles placed at once | ms, beyond a run with none |\n|---|---|");
    let place = |it: u32| {
        format!(
            r#"(when: At(0), then: PlaceObstacle(name: "o{it}", at: Xz({}, {}), size: (1, 2, 3))),"#,
            it % 60 * 4,
            it / 60 * 4
        )
    };
    let none = time("until: At(0.5),", bot, 1)?;
    for count in [300, 1000, 3000] {
        let lines = bot.to_owned() + &(0..count).map(place).collect::<String>();
        println!("| {count} | {:.1} |", time("until: At(0.5),", &lines, 1)? - none);
    }
    Ok(())
}

fn main() -> Result<()> {
    let options = Options::parse();
    if options.maps.is_empty() {
        return print_costs();
    }
    println!(
        "| Map | Arrived | Rightly refused | Wrongly refused | Steps through a wall or a floor | Wait to set off: median, 99% | Slowest tick |\n|---|---|---|---|---|---|---|"
    );
    options.maps.iter().try_for_each(|name| print_walks(name, &options))
}
