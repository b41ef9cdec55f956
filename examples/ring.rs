//! A new order, as a plugin: the unit rings its point, faces outward for a minute, and is done.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dragnet::tick::{Step, TickApp, TickPlugin, Units};
use dragnet::{Overrides, Run, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

const RADIUS_M: f32 = 25.0;
const POSTS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
const WATCH: u64 = 60 * TICKS_PER_SECOND;

const SCENARIO: &str = r#"Scenario(version: 2, name: "ring", map: "proving-ground", time_limit: 200, script: [
    (when: At(0), then: SpawnPatrol(name: "red", at: Xz(200, -300))),
    (when: At(0), then: Order(who: "red", order: Custom("ring", Xz(200, -200)))),
])"#;

pub struct Ring;

impl TickPlugin for Ring {
    const NAME: &'static str = "ring";

    fn build(&self, app: &mut TickApp) {
        app.add_order("ring").insert_resource("watches", Watches::default());
        app.add_systems(Step::Decide, lead_rings);
    }
}

/// By unit: the ticks that it has been at work without a break.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Watches(BTreeMap<String, u64>);

fn lead_rings(mut units: Units, mut watches: ResMut<Watches>) {
    let before = std::mem::take(&mut watches.0);
    for unit in units.at_work("ring") {
        let (middle, ticks) =
            (Vec2::from(unit.point), before.get(&unit.name).copied().unwrap_or(0));
        for (&soldier, &outward) in unit.soldiers.iter().zip(POSTS.iter().cycle()) {
            if ticks == 0 {
                units.walk(soldier, (middle + outward * RADIUS_M).into());
            } else if !soldier.is_walking {
                units.face(soldier, (middle + outward * 2.0 * RADIUS_M).into());
            }
        }
        if ticks == WATCH {
            units.finish(&unit);
        }
        watches.0.insert(unit.name, ticks + 1);
    }
}

fn main() -> anyhow::Result<()> {
    let scenario = dragnet::parse_scenario(SCENARIO, &Overrides::default())?;
    let (mut run, mut last) = (Run::new(scenario.with_plugin(Ring)?), String::new());
    while !run.has_ended() {
        run.step();
        if let Some(unit) = run.simulation().units().pop().filter(|unit| unit.state != last) {
            println!("{:5.1} s  {} is {}", run.simulation().seconds(), unit.name, unit.state);
            last = unit.state;
        }
    }
    Ok(())
}
