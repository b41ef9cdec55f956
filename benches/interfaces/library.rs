//! Times the library's calls, in the middle of a hunt.

use std::path::Path;

use anyhow::Result;
use dragnet::{Overrides, Run, TICKS_PER_SECOND};

use crate::size::sized;
use crate::timing::{median, print_pairs};

pub fn time(folder: &Path) -> Result<()> {
    print_pairs("Call", [time_on(&folder.join("small.ron"))?, time_on(&folder.join("large.ron"))?]);
    Ok(())
}

fn time_on(file: &Path) -> Result<Vec<(String, f64)>> {
    let (few, many, mut times) = (sized(3, 1), sized(101, 1), Vec::new());
    let mut note = |name: &str, milliseconds| times.push((name.to_owned(), milliseconds));
    let open = || Ok(dragnet::open_scenario(file, &Overrides::default())?);
    note("open_scenario", median(few, open)?);
    let scenario = open()?;
    note("Run::new", median(few, || Ok(Run::new(scenario.clone())))?);
    let mut run = Run::new(scenario);
    (0..sized(60, 1) * TICKS_PER_SECOND).for_each(|_| _ = run.step());
    note("Run::step", median(many, || Ok(run.step().len()))?);
    let action = dragnet::parse_action(r#"Walk(who: "e1", to: RandomRoad)"#)?;
    note("Run::apply", median(many, || Ok(run.apply(&action)))?);
    note("Run::report", median(many, || Ok(run.report()))?);
    let simulation = run.simulation();
    note("Simulation::bodies", median(many, || Ok(simulation.bodies()))?);
    note("Simulation::units", median(many, || Ok(simulation.units()))?);
    note("Simulation::hq", median(many, || Ok(simulation.hq()))?);
    note("Simulation::insight", median(many, || Ok(simulation.insight()))?);
    note("Simulation::state_hash", median(many, || Ok(simulation.state_hash()))?);
    let mut save = Vec::new();
    let mut write = || {
        save.clear();
        Ok(run.save(&mut save)?)
    };
    note("Run::save", median(few, &mut write)?);
    note("resume", median(few, || Ok(dragnet::resume(&save[..])?))?);
    Ok(times)
}
