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
    let one = (0..24_u8, 0..5_u8, 0..6_u8, 0..400_u64).prop_map(|(kind, source, index, amount)| {
        let (vehicle, x) = (format!("s{}/{index}", source % 3), f32::from(index) * 300.0 - 1200.0);
        Move::Act(match kind {
            0 => format!(r#"Reserve("s{source}")"#),
            1..=5 => format!(
                r#"Dispatch(source: "s{source}", from: Xz({x}, {}), to: Xz(1200, 0))"#,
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
            _ => return Move::Wait(amount),
        })
    });
    proptest::collection::vec(one, 20..60)
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The rig itself checks the budgets, bodies, waypoints and cargo after each action and tick.
    #[test]
    fn nothing_appears_vanishes_or_is_counted_twice(moves in moves()) {
        let (mut rig, mut vehicles) = (Rig::with(straight_road(), |rules, _| rules.budget.formations = 24), 0);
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
            prop_assert_eq!(ledger.bodies - ledger.promised_bodies + rig.count("person.killed"), recorded as usize);
            prop_assert!(ledger.bodies <= 60 && ledger.formations <= 24 && rig.count("convoy.reserved") <= 4);
        }
        for convoy in rig.sim.convoys() {
            let accepted = convoy.cargo.completed() + convoy.cargo.failed + convoy.cargo.pending;
            prop_assert_eq!(accepted, if convoy.vehicles[1].kind.is_some() { 56 } else { 0 });
            let endings = rig.events("convoy.ended").iter().filter(|e| e.text("source") == Some(&convoy.source)).count();
            prop_assert_eq!(endings, usize::from(convoy.phase == Phase::Ended));
        }
    }
}
