//! How often, and how soon, patrols find an escapee again once they have lost him.
//!
//! `cargo bench --bench search [-- SEEDS]`
//!
//! The same seeded escapes and patrols meet three HQs. Only this file can tell one the truth: it
//! slips reports in through `internals`, which the library does not offer.

use std::sync::Arc;

use anyhow::{Context, Result};
use dragnet::{LIBRARY, Stage, TICKS_PER_SECOND, parse_action};
use dragnet_core::Ticks;
use dragnet_map::{ISLAND_SEED, generate_island};
use dragnet_radio::Delivered;
use dragnet_signals::{News, Observation, Report};
use dragnet_sim::{Engine, Setup, Simulation, probe::internals};
use dragnet_tools::sweep::{Share, Z_95};
use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const PATROLS: usize = 8;
/// He is lost once nobody has seen him for this long.
const LOST_S: f64 = 60.0;
const LONGEST_S: f64 = 1200.0;
const FORGETS_S: f32 = 120.0;
const TOLD_EVERY: u64 = 10 * TICKS_PER_SECOND;
/// Within this of the radio station he walks into its garrison, whatever HQ thinks.
const AT_THE_STATION_M: f32 = 350.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mind {
    Forgetful,
    Ours,
    Omniscient,
}

/// The seconds from his last sighting to the next, if that came before he got to the station.
type Hunt = Option<f64>;

fn hunt(base: &Setup, seed: u64, mind: Mind) -> Result<Hunt> {
    let mut setup = Setup { seed, ..base.clone() };
    let belief = &mut setup.rules.belief;
    if mind == Mind::Forgetful {
        belief.max_radius = belief.min_radius + belief.growth * FORGETS_S;
    }
    let (station, mut sim) = (setup.places["radio_station"], Simulation::new(setup));
    begin(&mut sim, seed)?;
    let mut last_seen = 0.0;
    while sim.seconds() < LONGEST_S && sim.stage() != Stage::Called {
        sim.step();
        for event in sim.take_journal() {
            let is_sighting = event.kind() == "person.seen"
                || (event.kind() == "radio.sent" && event.text("message") == Some("sighting"));
            if is_sighting && event.seconds() - last_seen >= LOST_S {
                return Ok(Some(event.seconds() - last_seen));
            }
            last_seen = if is_sighting { event.seconds() } else { last_seen };
        }
        if sim.tick().is_multiple_of(TOLD_EVERY) {
            let [x, _, z] = sim.body("runner").context("the runner is gone")?.position;
            if Vec2::new(x, z).distance(station) < AT_THE_STATION_M {
                break;
            } else if mind == Mind::Omniscient {
                tell(&mut sim, Vec2::new(x, z));
            }
        }
    }
    Ok(None)
}

/// A sentry glimpses him at the prison. The patrols are scattered over the ground that he must cross.
fn begin(sim: &mut Simulation, seed: u64) -> Result<()> {
    let mut act = |text: String| Ok::<_, anyhow::Error>(sim.apply(&parse_action(&text)?).is_ok());
    act(r#"SpawnEscapee(name: "runner", at: Place("prison"), facing: 105, bot: true)"#.into())?;
    act(r#"Protect("runner")"#.into())?;
    act(r#"SpawnPatrol(name: "sentry", at: Near(who: "runner", ahead: -30), facing: 105, size: 1, stay: true)"#.into())?;
    let (mut draws, mut placed) = (ChaCha8Rng::seed_from_u64(seed), 0);
    while placed < PATROLS {
        let (ahead, right) = (draws.random_range(400..3000), draws.random_range(-1200..1200));
        let at = format!(r#"Near(who: "runner", ahead: {ahead}, right: {right})"#);
        placed +=
            usize::from(act(format!(r#"SpawnPatrol(name: "p{placed}", at: {at}, size: 2)"#))?);
    }
    Ok(())
}

fn tell(sim: &mut Simulation, at: Vec2) {
    let seen = Observation { at, time: Ticks(sim.tick()) };
    let news = Some(News::Sighting { id: 0, seen, is_mounted: false });
    let report = Report { id: 0, from: "truth".to_owned(), news, status: None };
    internals(sim).resource_mut::<Delivered>().reports.push(report);
}

/// The share found with its Wilson interval, and the median time with that of its order statistics.
fn describe(hunts: &[Hunt]) -> String {
    let mut times: Vec<f64> = hunts.iter().flatten().copied().collect();
    times.sort_by(f64::total_cmp);
    let (count, found) = (hunts.len() as f64, times.len() as f64);
    let [rate, low, high] = Share::of(times.len(), hunts.len())
        .map_or([f64::NAN; 3], |it| [it.rate, it.low, it.high].map(|share| 100.0 * share));
    let [early, median, late] = [-1.0, 0.0, 1.0].map(|side| {
        let rank = (found + side * Z_95 * found.sqrt()) / 2.0;
        times.get(rank as usize).or(times.last()).copied().unwrap_or(f64::NAN)
    });
    format!(
        "found in {found} of {count}, {rate:.1}% ({low:.1} to {high:.1}); median {median:.0} s ({early:.0} to {late:.0})"
    )
}

fn main() -> Result<()> {
    let seeds: u64 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(200);
    let (catalog, rules) = (Arc::new(LIBRARY.default_catalog()?), LIBRARY.default_rules()?);
    let setup = Setup::new(Arc::new(generate_island(ISLAND_SEED)), catalog, rules, 0);
    for mind in [Mind::Forgetful, Mind::Ours, Mind::Omniscient] {
        let hunts = (0..seeds).into_par_iter().map(|seed| hunt(&setup, seed, mind));
        println!("{mind:?}: {}", describe(&hunts.collect::<Result<Vec<_>>>()?));
    }
    Ok(())
}
