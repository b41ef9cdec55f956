//! A host with no Bevy app: it steps a run, reacts to events and sends actions.

use dragnet::{Action, Overrides, Run};

fn main() -> anyhow::Result<()> {
    let mut run = Run::new(dragnet::open_scenario("demo", &Overrides::default())?);
    while !run.has_ended() {
        for event in run.step().to_vec() {
            // Our game has a mine at the third waypoint, and reports the damage that it does.
            let is_at_mine = event.kind() == "waypoint.reached"
                && event.get("index").is_some_and(|index| index == 2);
            if is_at_mine && event.text("who") == Some("supply/0") {
                run.apply(&Action::Destroy("supply/0".to_owned()))?;
            }
            if matches!(event.kind(), "vehicle.released" | "vehicle.arrived") {
                println!(
                    "{:7.1} s  {} {}",
                    event.seconds(),
                    event.kind(),
                    event.text("who").unwrap_or_default()
                );
            }
        }
    }
    Ok(())
}
