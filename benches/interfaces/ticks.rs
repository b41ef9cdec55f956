//! Finds the worst tick when much is asked at once, on the large map.

use std::path::Path;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use dragnet::{Overrides, Run, Scenario, TICKS_PER_SECOND};

use crate::inputs::{at, scenario};
use crate::size::sized;
use crate::timing::{digits, print_head};

pub fn time(folder: &Path) -> Result<()> {
    let dispatch = |it| {
        format!(
            r#"Dispatch(source: "c{it}", from: RandomRoad, to: RandomRoadBeyond({}))"#,
            sized(3000, 300)
        )
    };
    let jeep = |it| format!(r#"SpawnUnit(name: "u{it}", at: RandomRoad, formation: "jeep")"#);
    let send = |it| format!(r#"Order(who: "u{it}", order: MoveTo(RandomRoad))"#);
    let count = |full: usize| 0..sized(full, 2);
    let crowd = count(22).map(dispatch).chain(count(51).map(jeep)).chain(count(51).map(send));
    let cases = [
        ("16 dispatches", Vec::from_iter(count(16).map(|it| at(1.0, &dispatch(it)))), false),
        (
            "40 `SpawnUnit`s at `RandomRoad`",
            count(40).map(|it| at(1.0, &jeep(it))).collect(),
            false,
        ),
        ("A save, with 22 convoys and 51 jeeps", crowd.map(|it| at(0.0, &it)).collect(), true),
    ];
    print_head(&["In one tick", "Worst tick, ms of CPU", "Vehicles"]);
    for (name, script, saves) in cases {
        let file = folder.join("ticks.ron");
        std::fs::write(&file, scenario("large.map", 60, "", script))?;
        let scenario = dragnet::open_scenario(&file, &Overrides::default())?;
        // The run is the same each time, so each tick's least time is its own and not the machine's.
        let runs = Vec::from_iter((0..sized(3, 1)).map(|_| play(&scenario, saves)));
        let least = |tick: usize| runs.iter().map(|it| it.0[tick]).fold(f64::MAX, f64::min);
        let (worst, vehicles) = ((0..runs[0].0.len()).map(least).fold(0.0, f64::max), runs[0].1);
        ensure!(vehicles > 0, "{name}: nothing was created");
        println!("| {name} | {} | {vehicles} |", digits(worst));
    }
    Ok(())
}

/// The milliseconds of each tick that is timed, and the count of vehicles at the end.
fn play(scenario: &Scenario, saves: bool) -> (Vec<f64>, usize) {
    let mut run = Run::new(scenario.clone());
    let warm_up = if saves { sized(30, 1) * TICKS_PER_SECOND } else { TICKS_PER_SECOND / 2 };
    (0..warm_up).for_each(|_| _ = run.step());
    let tick = |_| {
        let started = ThreadTime::now();
        run.step();
        // This is the part of a save that a server does on its tick's thread.
        let _copy = (saves && run.simulation().tick().is_multiple_of(20)).then(|| run.snapshot());
        1000.0 * started.elapsed().as_secs_f64()
    };
    let times = (0..2 * TICKS_PER_SECOND).map(tick).collect();
    let bodies = run.simulation().bodies();
    (times, bodies.iter().filter(|it| it.kind == dragnet::BodyKind::Vehicle).count())
}
