//! A host with no Bevy app: it steps a run, reacts to events and sends actions.

use dragnet::actions::Damage;
use dragnet::{GameEvent, Overrides, Run};

fn main() -> anyhow::Result<()> {
    let mut run = Run::new(dragnet::open_scenario("demo", &Overrides::default())?);
    while !run.has_ended() {
        for entry in run.step().to_vec() {
            let news = match entry.event() {
                // Our game has a mine at the third waypoint, and reports the damage that it does.
                Some(GameEvent::WaypointReached { who, index: 2, .. }) if who == "supply/0" => {
                    run.apply(&Damage::new(&who, 0.6).build())?;
                    format!("{who} has hit a mine")
                }
                Some(GameEvent::VehicleImmobilised { who, .. }) => format!("{who} cannot drive"),
                Some(GameEvent::VehicleArrived { who, .. }) => format!("{who} has arrived"),
                _ => continue,
            };
            println!("{:7.1} s  {news}", entry.seconds());
        }
    }
    Ok(())
}
