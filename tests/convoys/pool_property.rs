//! Random actions and faults, with the books checked at every tick.

use dragnet::{BodyKind, Phase};
use dragnet_forces::Fault;
use proptest::prelude::*;

use crate::support::{Rig, seeded, straight_road};

#[derive(Clone, Debug)]
enum Move {
    Act(String),
    Inject(fn(String) -> Fault, String),
    Wait(u64),
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = (0..32_u8, 0..5_u8, 0..6_u8, 0..400_u64).prop_map(|(kind, source, index, amount)| {
        let (vehicle, x) = (format!("s{}/{index}", source % 3), f32::from(index) * 300.0 - 1200.0);
        Move::Act(match kind {
            0 => format!(r#"Reserve("s{source}")"#),
            1..=5 => format!(
                r#"Dispatch(source: "s{source}", from: Xz({x}, {}), to: Xz(1200, 0), tactics: Dismount)"#,
                amount * 3 / 2
            ),
            6 => format!(r#"Stop("s{source}")"#),
            7 => format!(r#"Kill("{vehicle}")"#),
            8 => format!(r#"Kill("{vehicle}/driver")"#),
            9 => format!(r#"Destroy("{vehicle}")"#),
            10 => format!(r#"Capture("{vehicle}/gunner")"#),
            11 => format!(r#"Regroup(who: "{vehicle}/driver", group: "g{source}")"#),
            12 => format!(
                r#"SpawnBackground(name: "b{amount}", at: Xz(0, 300), size: {})"#,
                amount % 12
            ),
            13 => format!(
                r#"Loot(who: "s{0}/1/driver", vehicle: "s{0}/1", magazines: {index})"#,
                source % 3
            ),
            14 => {
                return Move::Inject(
                    Fault::Spawn,
                    if amount % 2 == 0 { vehicle } else { vehicle + "/driver" },
                );
            }
            15 => return Move::Inject(Fault::Seat, vehicle + "/driver"),
            16 => return Move::Inject(Fault::Insertion, format!("s{source}/1")),
            17 => return Move::Inject(Fault::Waypoint, vehicle),
            18 | 19 => format!(r#"SpawnEscapee(name: "e{source}", at: Near(who: "{vehicle}", right: {}), weapon: {}, bot: {})"#, 4 + amount / 8, index > 1, amount % 2 == 0),
20 => format!(r#"Attack(who: "e{source}", target: "{vehicle}")"#),
21 => format!(r#"Scavenge("e{source}")"#),
22 => format!(r#"Stock(base: "base", item: "{}", count: {index})"#, ["ak74_magazine", "pk_belt"][usize::from(source % 2)]),
23 => format!(r#"SpawnPatrol(name: "p{source}", at: Near(who: "e{source}", ahead: -20), size: 2)"#),
24 => format!(r#"Resupply(source: "s{source}", from: Xz({x}, 0))"#),
_ => return Move::Wait(amount),
        })
    });
    proptest::collection::vec(one, 20..60)
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The rig itself checks the budgets, bodies, waypoints, items and rounds after each action and tick.
    #[test]
    fn nothing_appears_vanishes_or_is_counted_twice(moves in moves()) {
        let mut setup = Rig::setup(straight_road());
        (setup.rules.budget.formations, setup.rules.cargo.base_radius) = (24, 1000.0);
        setup.places.insert("base".to_owned(), glam::Vec2::new(-500.0, 20.0));
        let (mut rig, mut vehicles) = (Rig::of(setup), 0);
        for one in moves {
            match one {
                Move::Act(action) => _ = rig.attempt(&action),
                Move::Inject(fault, name) => _ = rig.inject(fault, &name),
                Move::Wait(ticks) => _ = rig.ticks(ticks),
            }
            let now = rig.sim.bodies().iter().filter(|body| body.kind == BodyKind::Vehicle).count();
            prop_assert!(now >= std::mem::replace(&mut vehicles, now));

            let ledger = rig.sim.ledger();
            let recorded: u64 = rig.events("ledger.recorded").iter().map(|e| e.get("bodies").unwrap().as_u64().unwrap()).sum();
            let lost = rig.events("person.killed").iter().filter(|e| e.text("who").unwrap().contains('/')).count();
            prop_assert_eq!(ledger.bodies - ledger.promised_bodies + lost, recorded as usize);
            prop_assert!(ledger.bodies <= 60 && ledger.formations <= 24 && rig.count("convoy.reserved") <= 4);
        }
        for convoy in rig.sim.convoys() {
            let accepted = convoy.cargo.completed() + convoy.cargo.failed + convoy.cargo.pending;
            prop_assert_eq!(accepted, if convoy.vehicles[1].model.is_some() { 56 } else { 0 });
            let endings = rig.events("convoy.ended").iter().filter(|e| e.text("source") == Some(&convoy.source)).count();
            prop_assert_eq!(endings, usize::from(convoy.phase == Phase::Ended));
        }
    }
}
