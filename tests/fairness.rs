//! HQ knows only what its radios delivered.

use std::collections::BTreeMap;
use std::process::Command;

use dragnet::JournalEntry;
use dragnet_core::SimWorld;
use dragnet_radio::{Message, OnAir, Payload};
use dragnet_signals::Report;
use dragnet_sim::{Setup, probe::hq_state_hash};
use glam::Vec2;
use proptest::prelude::*;

use crate::support::{DISPATCH, Desk, Rig, seeded, straight_road};

fn setup() -> Setup {
    let mut setup = Rig::setup(straight_road());
    setup.places.extend([
        ("radio_station".to_owned(), Vec2::new(300.0, -300.0)),
        ("helipad".to_owned(), Vec2::new(-900.0, -300.0)),
    ]);
    setup
}

/// A convoy and two patrols north of the road, who all get to see one escapee.
fn begin_hunt(rig: &mut Rig) {
    rig.act(&DISPATCH.replace("0))", "0), tactics: Dismount)"))
        .act(r#"SpawnPatrol(name: "p", at: Xz(-500, -300), facing: 180)"#)
        .act(r#"SpawnPatrol(name: "q", at: Xz(0, -300))"#);
    rig.act(r#"SpawnEscapee(name: "seen", at: Xz(-600, -100))"#)
        .act(r#"Protect("seen")"#)
        .act(r#"Walk(who: "seen", to: Xz(-500, -500))"#);
}

fn of_hq(journal: &[JournalEntry]) -> Vec<&JournalEntry> {
    journal
        .iter()
        .filter(|entry| {
            ["hq.", "belief.", "area."].iter().any(|kind| entry.kind().starts_with(kind))
        })
        .collect()
}

/// Actions of escapees who stay south of z = 400, each with the second that it is due.
fn unseen_doings() -> impl Strategy<Value = Vec<(u64, String)>> {
    let doing = (0..150_u64, 0..8_u8, 0..3_u8, -1400..1400, 400..590).prop_map(
        |(second, kind, who, x, z)| {
            let action = match kind {
                0 | 1 => {
                    return (
                        second / 20,
                        format!(r#"SpawnEscapee(name: "e{who}", at: Xz({x}, {z}), weapon: true)"#),
                    );
                }
                2 | 3 => format!(r#"Walk(who: "e{who}", to: Xz({x}, {z}))"#),
                4 => format!(r#"Teleport(who: "e{who}", to: Xz({x}, {z}))"#),
                5 | 6 => format!(r#"Steer(who: "e{who}", control: (fire: (0, 0, 1)))"#),
                _ => format!(r#"Kill("e{who}")"#),
            };
            (second, action)
        },
    );
    proptest::collection::vec(doing, 0..16)
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn what_unseen_escapees_do_changes_nothing_at_hq(doings in [unseen_doings(), unseen_doings()]) {
        let mut rigs = [Rig::of(setup()), Rig::of(setup())];
        for second in 0..200 {
            for (rig, doings) in rigs.iter_mut().zip(&doings) {
                doings.iter().filter(|doing| doing.0 == second).for_each(|doing| _ = rig.attempt(&doing.1));
                if second == 2 {
                    begin_hunt(rig);
                }
                rig.seconds(1.0);
            }
            prop_assert_eq!(hq_state_hash(&rigs[0].sim), hq_state_hash(&rigs[1].sim), "at {} s", second);
        }
        prop_assert_eq!(of_hq(&rigs[0].journal), of_hq(&rigs[1].journal));
        for order in ["hold", "resume", "search", "garrison"] {
            prop_assert!(rigs[0].journal.iter().any(|entry| entry.text("order") == Some(order)), "no {}", order);
        }
    }
}

#[test]
fn hq_alone_fed_a_runs_delivered_reports_gives_that_runs_orders() {
    let (mut rig, mut desk, mut on_air) = (Rig::of(setup()), Desk::of(&setup()), BTreeMap::new());
    begin_hunt(&mut rig);
    for tick in 0..400 * 60 {
        match tick {
            3000 | 4000 => _ = rig.act(&format!("Jam({})", tick == 3000)),
            9000 => _ = rig.act(r#"Kill("p/operator")"#).act(r#"Destroy("c/3")"#),
            _ => {}
        }
        let world = &*rig.world();
        for (entity, air) in world.each::<OnAir>() {
            if let Payload::Up(report) = &world.get::<Message>(entity).unwrap().payload {
                on_air.insert(air.id, Report { id: air.id, ..report.clone() });
            }
        }
        let known = rig.journal.len();
        let delivered =
            rig.ticks(1).journal[known..].iter().filter(|entry| entry.kind() == "radio.delivered");
        desk.step(
            &delivered
                .filter_map(|entry| on_air.remove(&entry.get("id")?.as_u64()?))
                .collect::<Vec<_>>(),
        );
    }
    assert!(desk.commands.len() > 20 && rig.count("radio.lost") > 5);
    assert_eq!(of_hq(&desk.journal), of_hq(&rig.journal));
    assert_eq!(desk.hq.state_hash(), hq_state_hash(&rig.sim));
    assert_eq!(dragnet_core::unregistered_components(rig.world()), [""; 0]);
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
