//! A host's damage, healing, respawns and removals, and the plain API for them.

use std::collections::BTreeSet;

use dragnet::actions::{self as build, Damage};
use dragnet::{
    Action, Armament, AuthoredPose, Control, GameEvent, MapBuilder, OrderState, Overrides,
    Position, Reason, Run, Stance, Tactics, UnitOrder,
};
use dragnet_core::EVENT_KINDS;
use proptest::prelude::*;

use crate::support::{DISPATCH, Play, Rig, at_once, seeded, straight_road};

fn two_men() -> Rig {
    let mut rig = Rig::new();
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, 100), size: 2, stay: true)"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 500), weapon: true)"#);
    rig
}

#[test]
fn damage_adds_up_names_its_attacker_and_turns_his_victim_round() {
    let mut rig = two_men();
    let blow = r#"Damage(who: "p/soldier1", amount: 0.4, by: "e")"#;
    let Some(GameEvent::PersonWounded { by, health, .. }) =
        rig.act(blow).journal.last().unwrap().event()
    else {
        panic!()
    };
    assert_eq!(
        (by.as_deref(), health, rig.body("p/operator").heading[1].round()),
        (Some("e"), 0.6, 1.0)
    );
    assert_eq!(rig.act(blow).body("p/soldier1").state, "unconscious");
    assert_eq!(rig.act(r#"Heal(who: "p", amount: 1)"#).body("p/soldier1").health, 1.0);
    assert_eq!((rig.body("p/soldier1").state.as_str(), rig.count("person.woke")), ("standing", 1));
    rig.act(r#"Damage(who: "p/soldier1", amount: 1)"#).act(r#"Protect("e")"#);
    let refused =
        [blow, r#"Heal(who: "p/soldier1", amount: 1)"#, r#"Damage(who: "e", amount: 0.1)"#];
    assert_eq!(refused.map(|it| rig.refusal(it)), [Reason::Unable; 3]);
    assert_eq!(rig.refusal(r#"Damage(who: "p", amount: 0.1, by: "nobody")"#), Reason::UnknownName);
    assert_eq!(rig.refusal(r#"Damage(who: "p", amount: -1)"#), Reason::Invalid);
}

#[test]
fn a_vehicle_is_stopped_by_damage_and_drives_again_once_repaired() {
    let mut rig = Rig::under_way();
    rig.act(r#"Damage(who: "c/0", amount: 0.3)"#)
        .act(r#"Damage(who: "c/0", amount: 0.3)"#)
        .seconds(10.0);
    assert_eq!((rig.body("c/0").state.as_str(), rig.count("vehicle.damaged")), ("immobilised", 2));
    rig.act(r#"Heal(who: "c/0", amount: 0.5)"#).until_next("convoy.ended");
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
    assert_eq!(rig.act(r#"Damage(who: "c/0", amount: 1)"#).body("c/0").state, "destroyed");
}

#[test]
fn only_an_escapee_respawns_even_after_he_was_removed() {
    let mut rig = two_men();
    rig.act(r#"Steer(who: "e", control: (fire: (0, 0, 1)))"#)
        .seconds(30.0)
        .act(r#"Remove("e")"#)
        .seconds(1.0);
    assert!(rig.sim.body("e").is_none() && rig.sim.round().escapees.is_empty());
    assert_eq!(rig.refusal(r#"Walk(who: "e", to: Xz(0, 0))"#), Reason::UnknownName);
    let body = rig.act(r#"Respawn(who: "e", at: Xz(300, 300))"#).body("e");
    assert!(body.state == "standing" && body.position[0] == 300.0 && body.rounds > Some(90));
    assert_eq!(
        rig.act(r#"Kill("p")"#).refusal(r#"Respawn(who: "p/operator", at: Xz(0, 0))"#),
        Reason::Unable
    );
}

#[test]
fn a_removed_vehicle_frees_the_road_and_leaves_its_crew_standing() {
    let mut rig = Rig::under_way();
    rig.act(r#"Kill("c/0/gunner")"#)
        .act(r#"Remove("c/0")"#)
        .act(r#"Remove("c/3/driver")"#)
        .until_next("convoy.ended");
    assert_eq!(
        rig.orders()[..3],
        [OrderState::Released(Reason::Removed), OrderState::Arrived, OrderState::Arrived]
    );
    let names: BTreeSet<_> =
        dragnet_sim::probe::figures(&rig.sim).into_iter().map(|it| it.identity.name).collect();
    assert_eq!(
        ["c/0", "c/0/gunner", "c/0/driver"].map(|it| names.contains(it)),
        [false, false, true]
    );
    assert_eq!((rig.count("vehicle.collided"), rig.sim.ledger().bodies), (0, 17));
}

#[test]
fn what_a_removed_player_carried_lies_where_he_was() {
    let fields =
        r#"objectives: [(name: "case", at: [Xz(0, 0)], carry_to: [Xz(500, 0)], ends: "escape")],"#;
    let mut play = Play::new(
        fields,
        &at_once(&[
            r#"SpawnEscapee(name: "a", at: Xz(0, 0))"#,
            r#"SpawnEscapee(name: "b", at: Xz(0, 300))"#,
        ]),
    );
    play.seconds(2.0)
        .teleport("a", (200, 0))
        .act(r#"Remove("a")"#)
        .teleport("b", (200, 0))
        .seconds(2.0);
    assert_eq!(play.teleport("b", (500, 0)).outcome(), "escape");
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_books_balance_whatever_is_removed_hurt_or_healed_and_when(
        blows in proptest::collection::vec((0..240_u64, 0..5_usize, any::<prop::sample::Index>()), 5..25),
    ) {
        let mut rig = Rig::alert(straight_road(), 12.0, 1);
        rig.act(&DISPATCH.replace("0))", "0), tactics: Dismount)")).spawn_unit("r", "reaction", -500.0);
        rig.act(r#"SpawnPatrol(name: "p", at: Xz(-700, 50))"#);
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(-750, -60), weapon: true, bot: true)"#);
        let figures = dragnet_sim::probe::figures(&rig.sim).into_iter().map(|it| it.identity.name);
        let names: Vec<_> = figures.chain(["p", "r", "e", "e", "r/0", "c/1", "c/2"].map(String::from)).collect();
        for (ticks, kind, index) in blows {
            let who = index.get(&names);
            let action = match kind {
                0 => format!(r#"Damage(who: {who:?}, amount: 0.6, by: "e")"#),
                1 => format!("Heal(who: {who:?}, amount: 0.6)"),
                2 => r#"Respawn(who: "e", at: Xz(-700, -30))"#.to_owned(),
                _ => format!("Remove({who:?})"),
            };
            rig.ticks(ticks).attempt(&action).ok();
        }
        rig.seconds(20.0).sim.insight();
        prop_assert_eq!(dragnet_sim::Engine::reload(&mut rig.sim), Ok(()));
    }
}

#[test]
fn each_builder_makes_what_its_words_mean_in_a_script() {
    let at = || Position::Xz(1.0, 2.0);
    let cases: [(Action, &str); 32] = [
        (build::Dispatch::new("a", at()).into(), "Dispatch(source: A, from: P)"),
        (
            build::Dispatch::new("a", at())
                .to(at())
                .formation("a")
                .tactics(Tactics::Dismount)
                .into(),
            "Dispatch(source: A, from: P, to: P, formation: A, tactics: Dismount)",
        ),
        (
            build::DispatchAuthored::new(
                "a",
                vec![AuthoredPose::new(at(), 9.0).altitude(3.0)],
                vec![at()],
            )
            .into(),
            "DispatchAuthored(source: A, poses: [(at: P, facing: 9, altitude: 3)], route: [P])",
        ),
        (
            build::Resupply::new("a", at()).faction("a").into(),
            "Resupply(source: A, from: P, faction: A)",
        ),
        (build::Stock::new("a", "b", 3).into(), "Stock(base: A, item: B, count: 3)"),
        (
            build::SpawnBackground::new("a", at(), 3).into(),
            "SpawnBackground(name: A, at: P, size: 3)",
        ),
        (build::SpawnPatrol::new("a", at()).into(), "SpawnPatrol(name: A, at: P)"),
        (
            build::SpawnVehicle::new("a", at()).kind("b").facing(9.0).into(),
            "SpawnVehicle(name: A, at: P, kind: B, facing: 9)",
        ),
        (
            build::SpawnEscapee::new("a", at()).weapon(Armament::Usual).bot(true).into(),
            "SpawnEscapee(name: A, at: P, weapon: true, bot: true)",
        ),
        (
            build::SpawnUnit::new("a", at(), "b").stay(true).into(),
            "SpawnUnit(name: A, at: P, formation: B, stay: true)",
        ),
        (build::PlaceWreck::new(at()).into(), "PlaceWreck(at: P)"),
        (
            build::PlaceObstacle::new("a", at(), [1.0, 2.0, 3.0]).into(),
            "PlaceObstacle(name: A, at: P, size: (1, 2, 3))",
        ),
        (build::Teleport::new("a", at()).into(), "Teleport(who: A, to: P)"),
        (build::Walk::new("a", at()).into(), "Walk(who: A, to: P)"),
        (build::Drive::new("a", at()).into(), "Drive(who: A, to: P)"),
        (build::Board::new("a", "b").into(), "Board(who: A, vehicle: B)"),
        (build::Attack::new("a", "b").into(), "Attack(who: A, target: B)"),
        (
            build::Steer::new("a", Control::default().facing(-90.0)).into(),
            "Steer(who: A, control: (facing: 270))",
        ),
        (build::Pose::new("a", [1.0, 2.0, 3.0]).into(), "Pose(who: A, at: (1, 2, 3))"),
        (build::Loot::new("a", "b").rifles(2).into(), "Loot(who: A, vehicle: B, rifles: 2)"),
        (build::Regroup::new("a", "b").into(), "Regroup(who: A, group: B)"),
        (build::Order::new("a", UnitOrder::Free).into(), "Order(who: A, order: Free)"),
        (build::Stance::new("a", Stance::Prone).into(), "Stance(who: A, stance: Prone)"),
        (build::Noise::new(at(), 9.0).into(), "Noise(at: P, metres: 9)"),
        (build::Throw::new("a").into(), "Throw(who: A)"),
        (build::Add::new("a").into(), "Add(counter: A)"),
        (build::Say::new("a").to("b").into(), "Say(text: A, to: B)"),
        (build::End::new("a").into(), "End(outcome: A)"),
        (Damage::new("a", 0.5).into(), "Damage(who: A, amount: 0.5)"),
        (Damage::new("a", 0.5).by("b").into(), "Damage(who: A, amount: 0.5, by: B)"),
        (build::Heal::new("a", 0.5).into(), "Heal(who: A, amount: 0.5)"),
        (build::Respawn::new("a", at()).into(), "Respawn(who: A, at: P)"),
    ];
    for (made, words) in cases {
        let words = words
            .replace(": A", r#": "a""#)
            .replace(": B", r#": "b""#)
            .replace("[P]", "[Xz(1, 2)]");
        let words = words.replace(": P,", ": Xz(1, 2),").replace(": P)", ": Xz(1, 2))");
        assert_eq!(made, dragnet::parse_action(&words).unwrap());
    }
}

#[test]
fn every_entry_of_a_busy_run_and_of_an_old_recording_reads_as_a_typed_event() {
    let mut play =
        Play::of(dragnet::open_scenario("convoy-dismount", &Overrides::default()).unwrap());
    let mut entries = std::mem::take(&mut play.until(|_| false).journal);
    let file = std::fs::File::open(crate::support::fixture("v1.rec")).unwrap();
    let mut recording = dragnet_store::Recording::open(file).unwrap();
    while let Some(part) = recording.next_part().unwrap() {
        if let dragnet_store::Part::Chunk(chunk) = part {
            entries.extend(chunk.journal);
        }
    }
    assert_eq!(entries.iter().find(|entry| entry.event().is_none()), None);
    let kinds: BTreeSet<_> = entries.iter().map(|entry| entry.kind()).collect();
    assert!(kinds.len() > EVENT_KINDS.len() / 4, "{kinds:?}");
}

#[test]
fn a_built_map_has_woods_and_trees_that_hide_and_is_the_same_from_its_file() {
    let builder = MapBuilder::new([400.0; 2], |_, _| 10.0)
        .wood([[-150.0, -40.0], [-50.0, -40.0], [-50.0, 40.0], [-150.0, 40.0]])
        .tree([100.0, 0.0], 8.0, 3.0);
    let file = tempfile::NamedTempFile::new().unwrap();
    builder.clone().write(file.as_file()).unwrap();
    for overrides in [builder.clone().build().unwrap(), Overrides::default().map(file.path())] {
        let run = Run::new(dragnet::parse_scenario(&Play::text("", ""), &overrides).unwrap());
        let is_clear = |x| run.simulation().is_line_clear([x, 11.6, -80.0], [x, 11.6, 80.0]);
        assert_eq!([-100.0, 0.0, 100.0, f32::NAN].map(is_clear), [false, true, false, false]);
    }
    let wrong = [
        builder.clone().wood([[0.0; 2]; 2]),
        builder.clone().wood([[f32::NAN; 2]; 3]),
        builder.tree([0.0; 2], -1.0, 1.0),
    ];
    assert!(wrong.into_iter().all(|builder| builder.build().is_err()));
}

#[test]
fn a_recording_may_begin_between_an_action_and_its_tick_but_may_miss_no_tick() {
    let mut run = Run::new(Play::parse(straight_road(), "", "").unwrap());
    run.apply(&dragnet::actions::Add::new("once").build()).unwrap();
    let mut writer = dragnet::RecordingWriter::new(Vec::new(), &run).unwrap();
    run.apply(&dragnet::actions::Add::new("twice").build()).unwrap();
    run.step();
    writer.observe(&run).unwrap();
    assert!(writer.observe(&run).is_err());
    let replay = dragnet::replay(&writer.finish(&run).unwrap()[..]).unwrap();
    assert_eq!((replay.inputs, replay.first_differing_tick), (1, None));
}
