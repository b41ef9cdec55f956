//! Shows memory over 24 simulated hours of one round, stepped, recorded and saved as the server does.
//!
//! `cargo bench --bench endurance`, on Linux.

#[path = "support/size.rs"]
mod size;

use std::io::sink;

use anyhow::Result;
use dragnet::{Overrides, Run, TICKS_PER_SECOND};
use dragnet_runner::Recorder;

use self::size::sized;

const SCENARIO: &str = r#"Scenario(version: 2, name: "day", map: "island", time_limit: 86400, objectives: [],
    rules: (round: (time_limit: 86400)), script: [
    (when: At(0), then: Dispatch(source: "a", from: Place("harbour"), to: Place("helipad"))),
    (when: At(0), then: SpawnPatrol(name: "p", at: Place("hq"))),
    (when: At(0), then: SpawnPatrol(name: "q", at: Place("radio_station"))),
    (when: At(0), then: SpawnEscapee(name: "e", at: Place("prison"))),
    (when: At(0), then: Do([SpawnEscapee(name: "w", at: Place("prison")), Protect("w"), Protect("e")])),
    (when: Every(1200), then: Walk(who: "w", to: RandomRoad), optional: true),
    (when: At(0), then: SpawnPatrol(name: "dogs", at: Place("prison"), dog: true)),
], expect: [Sequence([(event: "radio.sent"), (event: "area.swept", max_gap: 60)])])"#;

fn main() -> Result<()> {
    let mut run = Run::new(dragnet::parse_scenario(SCENARIO, &Overrides::default())?);
    let (mut recorder, mut events) = (Recorder::new(&run), 0);
    let hour = sized(3600, 1) * TICKS_PER_SECOND;
    for tick in 1..=sized(24, 3) * hour {
        events += run.step().len();
        // Encoding is the other threads' work, so the parts are only made and dropped.
        recorder.observe(&run);
        if tick % (hour / 4) == 0 {
            // The escapee keeps showing himself, so the hunt never dies down.
            let to =
                if tick % (hour / 2) == 0 { r#"Near(who: "p", ahead: 3)"# } else { "RandomRoad" };
            run.apply(&dragnet::parse_action(&format!(r#"Teleport(who: "e", to: {to})"#))?).ok();
            run.save(sink())?;
        }
        if tick % (3 * hour) == 0 {
            let status = std::fs::read_to_string("/proc/self/status")?;
            let memory = status
                .lines()
                .find_map(|line| line.strip_prefix("VmRSS:"))
                .unwrap_or_default()
                .trim();
            let marks = dragnet_sim::probe::trail_marks(run.simulation());
            println!(
                "hour {:>2}: {memory}, {} entities, {marks} marks of trail, {events} events so far",
                tick / hour,
                dragnet_sim::probe::entity_count(run.simulation())
            );
        }
    }
    Ok(())
}
