//! Measures how far off a man is noticed, and how far each sound carries, by trying it.
//!
//! `cargo bench --bench senses`

#[path = "support/size.rs"]
mod size;

use std::sync::Arc;

use anyhow::Result;
use dragnet::{LIBRARY, TICKS_PER_SECOND, parse_action};
use dragnet_map::{Blueprint, Cover, Map, Terrain};
use dragnet_sim::{Engine, Setup, Simulation};
use glam::Vec2;

use self::size::sized;

const SIDE_M: f32 = 5000.0;
/// The man is at the origin, where a wood or a hill may begin. The sentry is south of him.
const MAN: &str = r#"SpawnEscapee(name: "e", at: Xz(0, 0), weapon: true)"#;
/// A moving man turns about this often, so that he stays where he is.
const TURNING_TICKS: u64 = 15;

#[derive(Clone, Copy)]
struct Trial<'a> {
    setup: &'a Setup,
    /// What he does first, and then his control, with `±` for a sign that keeps changing.
    actions: &'a [&'a str],
    control: &'a str,
    facing: u16,
    event: &'a str,
}

impl Trial<'_> {
    /// To the metre, in a full run.
    fn reach(self) -> Result<u32> {
        let (mut near, mut far) = (0, SIDE_M as u32 / 2 - 100);
        while far - near > sized(1, 2_000) {
            let away = u32::midpoint(near, far);
            *if self.is_noticed(away)? { &mut near } else { &mut far } = away;
        }
        Ok(near)
    }

    fn is_noticed(self, away: u32) -> Result<bool> {
        let mut sim = Simulation::new(self.setup.clone());
        let sentry = format!(
            r#"SpawnPatrol(name: "p", at: Xz(0, {}), facing: {}, size: 1, stay: true)"#,
            away as f32 - 0.5,
            self.facing
        );
        sim.apply(&parse_action(MAN)?).ok();
        for tick in 0..sized(8 * TICKS_PER_SECOND, TICKS_PER_SECOND + 1) {
            let sign = if (tick / TURNING_TICKS).is_multiple_of(2) { "" } else { "-" };
            let steer =
                format!(r#"Steer(who: "e", control: ({}))"#, self.control.replace('±', sign));
            let mut due = Vec::from_iter(tick.is_multiple_of(TURNING_TICKS).then_some(&*steer));
            if tick == TICKS_PER_SECOND {
                due.extend([&*sentry].iter().chain(self.actions));
            }
            for action in due {
                sim.apply(&parse_action(action)?).ok();
            }
            sim.step();
        }
        Ok(sim.take_journal().iter().any(|it| it.kind() == self.event))
    }
}

fn setup(height: fn(Vec2) -> f32, has_wood: bool) -> Result<Setup> {
    let mut terrain = Terrain::from_fn(Vec2::new(200.0, SIDE_M), height);
    if has_wood {
        terrain.cover_strip(Vec2::X * -90.0, Vec2::X * 90.0, 10.0, Cover::Wood);
    }
    let map: Arc<Map> = Blueprint::new(terrain).build().into();
    let mut setup = Setup::new(map, LIBRARY.default_catalog()?.into(), LIBRARY.default_rules()?, 1);
    setup.rules.infantry.look_round_time.0 = 0.0;
    Ok(setup)
}

fn print_sight() -> Result<()> {
    let (mut open, mut wood) = (setup(|_| 10.0, false)?, setup(|_| 10.0, true)?);
    (open.rules.hearing.keenness, wood.rules.hearing.keenness) = (0.0, 0.0);
    let at = |hour: f64, setup: &Setup| Setup { start_time: hour * 3600.0, ..setup.clone() };
    // Facing 45° away, the sentry has him in view and out of his torch's beam.
    let columns = [
        ("Day", open.clone(), 45),
        ("Day, at a wood's edge", wood.clone(), 45),
        ("Haze of 150 m", Setup { visibility: Some(150.0), ..open.clone() }, 45),
        ("20:25", at(20.42, &open), 45),
        ("Night", at(23.0, &open), 45),
        ("Night, at a wood's edge", at(23.0, &wood), 45),
        ("Night, torch on him", at(23.0, &open), 0),
    ];
    let names = columns.each_ref().map(|it| it.0);
    println!("| Metres | {} |\n|---|{}", names.join(" | "), "---|".repeat(names.len()));
    for (name, control) in [
        ("Running", "walk: (0, ±1)"),
        ("Walking", "walk: (0, ±0.4)"),
        ("Standing still", ""),
        ("Crouched, moving", "walk: (0, ±1), stance: Crouched"),
        ("Crouched, still", "stance: Crouched"),
        ("Crawling", "walk: (0, ±1), stance: Prone"),
        ("Prone, still", "stance: Prone"),
        ("Prone, firing", "fire: (0, 0, -1), stance: Prone"),
    ] {
        let cells = columns.iter().map(|(_, setup, facing)| {
            let trial =
                Trial { setup, actions: &[], control, facing: *facing, event: "person.seen" };
            Ok(trial.reach()?.to_string())
        });
        println!("| {name} | {} |", cells.collect::<Result<Vec<_>>>()?.join(" | "));
    }
    Ok(())
}

fn print_hearing() -> Result<()> {
    let bank = |at: Vec2| if (11.0..=14.0).contains(&at.y) { 20.0 } else { 10.0 };
    let mut grounds = [setup(|_| 10.0, false)?, setup(bank, false)?];
    grounds
        .iter_mut()
        .for_each(|it| (it.rules.sight.range, it.rules.sight.vehicle_range) = (0.0, 0.0));
    let car =
        |kind| format!(r#"SpawnVehicle(name: "car", at: Xz(0, -4), facing: 90, kind: "{kind}")"#);
    let launcher = [
        r#"SpawnEscapee(name: "f", at: Xz(3, 0), weapon: "rpg7")"#,
        r#"Steer(who: "f", control: (fire: (0, 0, -1)))"#,
    ];
    println!("\n| Metres | Open ground | Behind a hill |\n|---|---|---|");
    let sounds: [(&str, &[&str], &str); 8] = [
        ("A rocket", &launcher, ""),
        ("A rifle shot", &[], "fire: (0, 0, -1)"),
        ("An engine", &[&car("uaz_pkm"), r#"Enter("e")"#], "throttle: 0.5, brake: 0"),
        ("A thrown stone", &[r#"Throw(who: "e", to: Xz(0, 0))"#], ""),
        ("Running", &[], "walk: (±1, 0)"),
        ("Walking", &[], "walk: (±0.4, 0)"),
        ("Moving crouched", &[], "walk: (±1, 0), stance: Crouched"),
        ("Crawling", &[], "walk: (±1, 0), stance: Prone"),
    ];
    for (name, actions, control) in sounds {
        let [open, hill] = grounds.each_ref().map(|setup| {
            Trial { setup, actions, control, facing: 180, event: "sound.heard" }.reach()
        });
        println!("| {name} | {} | {} |", open?, hill?);
    }
    Ok(())
}

fn main() -> Result<()> {
    print_sight().and_then(|()| print_hearing())
}
