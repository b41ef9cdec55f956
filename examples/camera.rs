//! A security camera, as a plugin in the tick. It pans, sees as a soldier does, reports by radio,
//! and runs on a battery.

use bevy::prelude::*;
use dragnet::tick::{Senses, Sighted, Step, TickApp, TickPlugin};
use dragnet::{GameEvent, Overrides, Run, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

const POLE_M: f32 = 4.0;
const VIEW_DEGREES: f32 = 60.0;
/// A twelfth of a circle, as a cosine and a sine. A platform's own `cos` may differ from another's.
const PAN_STEP: Vec2 = Vec2::new(0.866_025_4, 0.5);
/// The battery is counted in seconds of watching, and a report takes this many.
const REPORT_COST: u32 = 20;
const REPORT_INTERVAL_S: u32 = 10;

const SCENARIO: &str = r#"Scenario(version: 2, name: "camera", map: "proving-ground", time_limit: 90,
    places: {"hq": Xz(200, -500)},
    script: [
        (when: At(0), then: SpawnPatrol(name: "red", at: Xz(200, -700))),
        (when: At(0), then: SpawnEscapee(name: "anna", at: Xz(260, -200))),
    ])"#;

/// The cameras that a run starts with.
pub struct Cameras(pub Vec<SecurityCamera>);

impl TickPlugin for Cameras {
    const NAME: &'static str = "cameras";

    fn build(&self, app: &mut TickApp) {
        app.register_component::<SecurityCamera>("camera").add_systems(Step::Sense, watch);
        self.0.iter().for_each(|camera| _ = app.spawn(camera.clone()));
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct SecurityCamera {
    name: String,
    at: [f32; 2],
    facing: [f32; 2],
    pub battery: u32,
    /// The seconds until it may report again.
    quiet_for: u32,
}

impl SecurityCamera {
    pub fn new(name: &str, at: [f32; 2], battery: u32) -> Self {
        Self { name: name.to_owned(), at, facing: [0.0, -1.0], battery, quiet_for: 0 }
    }
}

/// Once a second, each camera pans on, or stays on whoever it sees.
fn watch(
    mut cameras: Query<&mut SecurityCamera>,
    senses: Senses,
    mut sighted: MessageWriter<Sighted>,
) {
    if !senses.tick().is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    for mut camera in cameras.iter_mut().filter(|camera| camera.battery > 0) {
        let Some(lens) = senses.above_ground(camera.at, POLE_M) else { continue };
        camera.battery -= 1;
        camera.quiet_for = camera.quiet_for.saturating_sub(1);
        let seen = senses.escapees_in_sight(lens, camera.facing, VIEW_DEGREES);
        match seen.first() {
            None => camera.facing = PAN_STEP.rotate(camera.facing.into()).into(),
            Some(first) if camera.quiet_for == 0 && camera.battery >= REPORT_COST => {
                camera.battery -= REPORT_COST;
                camera.quiet_for = REPORT_INTERVAL_S;
                let report = Sighted::new(&camera.name, camera.at, first.at);
                sighted.write(report.mounted(first.is_mounted).heads(seen.len()));
            }
            Some(_) => {}
        }
    }
}

fn main() -> anyhow::Result<()> {
    let cameras = Cameras(vec![SecurityCamera::new("gate", [200.0, -200.0], 100)]);
    let scenario = dragnet::parse_scenario(SCENARIO, &Overrides::default())?;
    let mut run = Run::new(scenario.with_plugin(cameras)?);
    while !run.has_ended() {
        for entry in run.step() {
            let news = match entry.event() {
                Some(GameEvent::RadioDelivered { from, message, .. }) if message == "sighting" => {
                    format!("{from} reports a sighting")
                }
                Some(GameEvent::HqOrder { to, order, .. }) => format!("HQ to {to}: {order}"),
                _ => continue,
            };
            println!("{:5.1} s  {news}", entry.seconds());
        }
    }
    for camera in run.simulation().components::<SecurityCamera>() {
        println!("{} has {} s of battery left", camera.name, camera.battery);
    }
    Ok(())
}
