//! Times the road plan between seeded points of a map's main road network.
//!
//! `cargo bench --bench road_plan [-- MAP]`

#[path = "support/size.rs"]
mod size;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use dragnet::{LIBRARY, Position, Simulation};
use dragnet_journey::plan_by_road;
use dragnet_sim::{Engine, Setup, probe::internals};
use glam::{Vec3, Vec3Swizzles};

use self::size::sized;

fn main() -> Result<()> {
    let name = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .unwrap_or("island".into());
    let catalog = Arc::new(LIBRARY.default_catalog()?);
    let mut simulation = Simulation::new(Setup::new(
        LIBRARY.map(Path::new(&name))?,
        catalog.clone(),
        LIBRARY.default_rules()?,
        1,
    ));
    let plans = sized(1000, 3);
    let formation = catalog.usual_convoy()?;
    let (mut milliseconds, mut outcomes) = (Vec::new(), BTreeMap::new());
    for _ in 0..plans {
        let mut point = || {
            dragnet_sim::probe::resolve(&mut simulation, &Position::RandomRoad)
                .map(|at| Vec3::from(at).xz())
                .context("the map has no road")
        };
        let (from, to) = (point()?, point()?);
        let started = Instant::now();
        let plan = plan_by_road(internals(&mut simulation), &formation, from, Some(to));
        milliseconds.push(started.elapsed().as_secs_f64() * 1000.0);
        *outcomes
            .entry(plan.map_or_else(|refusal| refusal.reason.code(), |_| "planned"))
            .or_insert(0) += 1;
    }
    milliseconds.sort_by(f64::total_cmp);
    let [median, p99, most] =
        [plans / 2, (plans * 99_usize).div_ceil(100), plans].map(|rank| milliseconds[rank - 1]);
    println!(
        "{name}, {plans} plans: median {median:.2} ms, p99 {p99:.2} ms, longest {most:.2} ms; {outcomes:?}"
    );
    Ok(())
}
