//! HQ knows only what its radios delivered, whatever its strategy.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use dragnet::JournalEntry;
use dragnet_core::SimWorld;
use dragnet_map::{Cover, Map};
use dragnet_radio::{Message, OnAir, Payload};
use dragnet_signals::Report;
use dragnet_sim::{Setup, StrategyName, probe::hq_state_hash};
use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::support::{DISPATCH, Desk, Rig, flat, road, seeded};

const SECONDS: u64 = 300;
/// Its garrison fires at the man who is seen, and so comes to need a convoy.
const DEPOT: (f32, f32) = (-600.0, -30.0);
const RESUPPLY_AT: u64 = 90;

/// Actions, each with the second that it is due.
type Script = Vec<(u64, String)>;

/// The hunt is in the north, where a road bridges a stream. Nobody can cross the river at z = 900,
/// and nobody south of z = 1600 is in sight of its north bank or in reach of the radio.
fn setup(strategy: StrategyName, (seed, is_night): (u64, bool)) -> Setup {
    static MAP: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let mut blueprint = flat(3000.0, 4000.0);
        let terrain = &mut blueprint.terrain;
        terrain.cover_strip(
            Vec2::new(-1500.0, 900.0),
            Vec2::new(1500.0, 900.0),
            30.0,
            Cover::Water,
        );
        terrain.cover_strip(Vec2::new(600.0, -2000.0), Vec2::new(600.0, 900.0), 10.0, Cover::Water);
        terrain.cover_strip(Vec2::new(-900.0, -700.0), Vec2::new(0.0, -700.0), 200.0, Cover::Wood);
        let [west, deck, east] = [(-1400.0, 570.0), (570.0, 630.0), (630.0, 1400.0)]
            .map(|(from, to)| road(&[(from, 0.0), (to, 0.0)]));
        blueprint.ways.extend([west, deck.bridge(), east]);
        blueprint.build().into()
    });
    let start_time = if is_night { 23.0 } else { 12.0 } * 3600.0;
    let mut setup = Setup { seed, start_time, ..Rig::setup(MAP.clone()) };
    let places = [("hq", (0.0, -700.0)), ("radio_station", (1200.0, -200.0)), ("depot", DEPOT)];
    setup.places.extend(places.map(|(name, at)| (name.to_owned(), at.into())));
    let rules = &mut setup.rules;
    (rules.search.strategy, rules.budget.bodies, rules.search.silence.0) = (strategy, 200, 70.0);
    rules.radio.link_budget_db = 97.0;
    setup
}

/// A convoy, a jeep, a guard and some patrols, who get to see two escapees, and what befalls them.
fn hunts() -> impl Strategy<Value = Script> {
    let spot = || (-1300..400, -600..-100).prop_map(|(x, z)| format!("Xz({x}, {z})"));
    let mishap = (20..200_u64, 0..7_u8).prop_map(|(second, kind)| match kind {
        0 => vec![(second, "Jam(true)".to_owned()), (second + 20, "Jam(false)".to_owned())],
        1 => vec![(second, r#"Kill("p0/operator")"#.to_owned())],
        2 => vec![(second, r#"Destroy("c/3")"#.to_owned())],
        3 => vec![(second / 4, r#"Kill("lone")"#.to_owned())],
        4 => vec![(second, r#"Order(who: "p1", order: Watch(Xz(-300, -300)))"#.to_owned())],
        _ => vec![(second / 2, r#"Teleport(who: "seen", to: Xz(-1400, -1900))"#.to_owned())],
    });
    let parts =
        (proptest::collection::vec(spot(), 2..5), spot(), proptest::collection::vec(mishap, 2..6));
    parts.prop_map(|(patrols, goal, mishaps)| {
        let mut start = vec![
            DISPATCH.replace("0))", "0), tactics: Dismount)"),
            r#"SpawnUnit(name: "j", at: Xz(1000, 0), formation: "jeep")"#.to_owned(),
            r#"SpawnUnit(name: "trucks", at: Xz(800, 0), formation: "light_supply")"#.to_owned(),
            r#"SpawnPatrol(name: "guard", at: Place("radio_station"), size: 7)"#.to_owned(),
            r#"SpawnPatrol(name: "lone", at: Xz(300, 500), size: 1, stay: true)"#.to_owned(),
            r#"SpawnEscapee(name: "doomed", at: Xz(300, 450))"#.to_owned(),
            r#"SpawnEscapee(name: "seen", at: Xz(-600, -100))"#.to_owned(),
            r#"Protect("seen")"#.to_owned(),
            r#"SpawnPatrol(name: "store", at: Place("depot"), size: 2, stay: true)"#.to_owned(),
            format!(r#"Walk(who: "seen", to: {goal})"#),
            r#"SpawnPatrol(name: "deaf", at: Xz(0, 1900), stay: true)"#.to_owned(),
            r#"SpawnPatrol(name: "mute", at: Xz(100, 1800), stay: true, dog: true)"#.to_owned(),
            r#"Kill("mute/operator")"#.to_owned(),
            r#"Order(who: "mute", order: Patrol([Xz(-300, 1800), Xz(300, 1800)]))"#.to_owned(),
            r#"SpawnPatrol(name: "dogs", at: Xz(-630, -130), size: 2, dog: true)"#.to_owned(),
        ];
        let patrol = |(index, at)| format!(r#"SpawnPatrol(name: "p{index}", at: {at}, size: 3)"#);
        start.extend(patrols.into_iter().enumerate().map(patrol));
        let later = [
            (40, r#"Kill("p1/soldier1")"#),
            (60, "Noise(at: Xz(1150, -300), metres: 200)"),
            (200, r#"SpawnHelicopter(name: "hawk", at: Xz(-1200, -1500))"#),
            (RESUPPLY_AT, r#"Resupply(source: "r", from: Xz(1100, 0))"#),
        ];
        let later = later.map(|(second, action)| (second, action.to_owned()));
        start.into_iter().map(|action| (2, action)).chain(later).chain(mishaps.concat()).collect()
    })
}

/// What escapees do in the far south. Only patrols that get no report through can see or smell any of it.
fn unheard_doings() -> impl Strategy<Value = Script> {
    let doing = (0..200_u64, 0..8_u8, 0..3_u8, -300..300, 1620..1850).prop_map(
        |(second, kind, who, x, z)| match kind {
            0..=2 => (
                second / 20,
                format!(r#"SpawnEscapee(name: "e{who}", at: Xz({x}, {z}), weapon: true)"#),
            ),
            3 => (second, format!(r#"Walk(who: "e{who}", to: Xz({x}, {z}))"#)),
            4 => (second, format!(r#"Teleport(who: "e{who}", to: Xz({x}, {z}))"#)),
            5 => (second, format!(r#"Steer(who: "e{who}", control: (fire: (0, 0, 1)))"#)),
            6 => (second, r#"Kill("deaf/operator")"#.to_owned()),
            _ => (second, format!(r#"Kill("e{who}")"#)),
        },
    );
    proptest::collection::vec(doing, 0..12)
}

fn follow(rig: &mut Rig, script: &Script, second: u64) {
    script.iter().filter(|line| line.0 == second).for_each(|line| _ = rig.attempt(&line.1));
}

fn of_hq(journal: &[JournalEntry]) -> Vec<&JournalEntry> {
    let is_hqs = |entry: &&JournalEntry| {
        ["hq.", "belief.", "area."].iter().any(|it| entry.kind().starts_with(it))
    };
    journal.iter().filter(is_hqs).collect()
}

/// Runs a property over generated cases, by day and by night in turn, which between them must have had every kind of message.
fn check<S: Strategy>(
    strategy: StrategyName,
    cases: S,
    property: impl Fn(Setup, S::Value) -> Result<Rig, TestCaseError>,
) {
    let (met, is_night) = (RefCell::new(BTreeSet::new()), Cell::new(false));
    let run = |(seed, case)| {
        let rig = property(setup(strategy, (seed, is_night.replace(!is_night.get()))), case)?;
        let kinds = rig.journal.iter().map(|it| it.kind().to_owned());
        met.borrow_mut().extend(kinds);
        met.borrow_mut().extend((rig.count("supply.chosen") > 0).then(|| "resupply".to_owned()));
        let delivered = rig.events("radio.delivered");
        met.borrow_mut()
            .extend(delivered.iter().filter_map(|it| Some(it.text("message")?.to_owned())));
        Ok(())
    };
    TestRunner::new(seeded(6)).run(&(0..1000_u64, cases), run).unwrap();
    let common = "status sighting sound body distress wreck swept stopped hold resume search garrison return resupply \
        trail trail.found dog.barked flare.lit aircraft.took_off";
    let own = if strategy == StrategyName::Intercept {
        "watch pursue move split block comb ambush track patrol"
    } else {
        ""
    };
    let unmet: Vec<_> = [common, own]
        .iter()
        .flat_map(|it| it.split_whitespace())
        .filter(|it| !met.borrow().contains(*it))
        .collect();
    assert_eq!(unmet, [""; 0]);
}

fn what_is_unseen_or_unheard_changes_nothing_at_hq(strategy: StrategyName) {
    let lost = RefCell::new(BTreeSet::new());
    check(strategy, (hunts(), [unheard_doings(), unheard_doings()]), |setup, (hunt, doings)| {
        let mut rigs = [Rig::of(setup.clone()), Rig::of(setup)];
        for second in 0..SECONDS {
            for (rig, doings) in rigs.iter_mut().zip(&doings) {
                follow(rig, doings, second);
                follow(rig, &hunt, second);
                rig.seconds(1.0);
            }
            prop_assert_eq!(
                hq_state_hash(&rigs[0].sim),
                hq_state_hash(&rigs[1].sim),
                "at {} s",
                second
            );
        }
        prop_assert_eq!(of_hq(&rigs[0].journal), of_hq(&rigs[1].journal));
        lost.borrow_mut().insert(rigs[0].count("radio.lost") == rigs[1].count("radio.lost"));
        let [rig, _] = rigs;
        Ok(rig)
    });
    assert!(lost.borrow().contains(&false), "no two runs lost different messages");
}

fn hq_alone_fed_a_runs_delivered_reports_gives_that_runs_orders(strategy: StrategyName) {
    check(strategy, hunts(), |setup, hunt| {
        let (mut desk, mut rig, mut on_air) = (Desk::of(&setup), Rig::of(setup), BTreeMap::new());
        for tick in 0..SECONDS * 60 {
            if tick.is_multiple_of(60) {
                follow(&mut rig, &hunt, tick / 60);
            }
            // The request itself is all that HQ is told. Of the bases, only the depot is by a road.
            if tick == RESUPPLY_AT * 60 {
                let depot =
                    desk.hq.ask_supply("r").0.into_iter().find(|it| it.at == Vec2::from(DEPOT));
                depot.inspect(|it| desk.hq.promise_supply("r", &it.base));
            }
            let world = &*rig.world();
            for (entity, air) in world.each::<OnAir>() {
                if let Payload::Up(report) = &world.get::<Message>(entity).unwrap().payload {
                    on_air.insert(air.id, Report { id: air.id, ..report.clone() });
                }
            }
            let known = rig.journal.len();
            let delivered =
                rig.ticks(1).journal[known..].iter().filter(|it| it.kind() == "radio.delivered");
            desk.step(
                &delivered
                    .filter_map(|it| on_air.remove(&it.get("id")?.as_u64()?))
                    .collect::<Vec<_>>(),
            );
        }
        prop_assert_eq!(of_hq(&desk.journal), of_hq(&rig.journal));
        prop_assert_eq!(desk.hq.state_hash(), hq_state_hash(&rig.sim));
        prop_assert_eq!(dragnet_core::unregistered_components(rig.world()), [""; 0]);
        prop_assert!(
            rig.events("hq.order")
                .iter()
                .all(|it| it.text("why").is_some_and(|why| !why.is_empty()))
        );
        Ok(rig)
    });
}

#[test]
fn intercept_is_unmoved_by_what_is_unseen_or_unheard() {
    what_is_unseen_or_unheard_changes_nothing_at_hq(StrategyName::Intercept);
}

#[test]
fn outward_is_unmoved_by_what_is_unseen_or_unheard() {
    what_is_unseen_or_unheard_changes_nothing_at_hq(StrategyName::Outward);
}

#[test]
fn intercept_replays_from_its_reports() {
    hq_alone_fed_a_runs_delivered_reports_gives_that_runs_orders(StrategyName::Intercept);
}

#[test]
fn outward_replays_from_its_reports() {
    hq_alone_fed_a_runs_delivered_reports_gives_that_runs_orders(StrategyName::Outward);
}

#[test]
fn a_trail_that_no_dog_has_crossed_changes_nothing_at_hq() {
    let minds = [None, Some(300), Some(-100)].map(|walks_to| {
        let mut rig = Rig::of(setup(StrategyName::Intercept, (1, true)));
        if let Some(z) = walks_to {
            rig.act(&format!(r#"Do([SpawnEscapee(name: "e", at: Xz(-600, {z})), Walk(who: "e", to: Xz(500, {z}))])"#));
        }
        rig.seconds(200.0).act(r#"SpawnPatrol(name: "k", at: Xz(-500, -160), dog: true, stay: true)"#);
        rig.order("k", "MoveTo(Xz(-500, 200))").act(r#"SpawnHelicopter(name: "h", at: Xz(-900, -300))"#);
        hq_state_hash(&rig.order("h", "Watch(Xz(-900, 300))").seconds(90.0).sim)
    });
    assert!(minds[0] == minds[1] && minds[0] != minds[2]);
}

#[test]
fn hq_depends_on_no_crate_that_holds_the_truth() {
    let arguments =
        "tree --offline --package dragnet-hq --edges normal,build --prefix none".split(' ');
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    let mut ours: Vec<_> = tree
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|name| name.starts_with("dragnet") || name.starts_with("rapier"))
        .collect();
    ours.sort_unstable();
    ours.dedup();
    assert_eq!(
        ours,
        ["dragnet-core", "dragnet-hq", "dragnet-map", "dragnet-signals", "dragnet-view"]
    );
}
