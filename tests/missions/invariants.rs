//! Each check can fail.

use bevy_ecs::prelude::*;
use dragnet_convoy::Cargo;
use dragnet_core::SimWorld;
use dragnet_forces::{Books, MemberOf};
use dragnet_journey::WaypointOf;
use dragnet_physics::Motion;
use dragnet_sim::{Engine, Setup, probe};

use crate::support::Rig;

fn lead(world: &World) -> Entity {
    world.labelled("c/0").unwrap()
}

#[test]
fn each_invariant_names_what_breaks_it_at_once_and_in_its_turn() {
    type Damage = fn(&mut World);
    let damages: [(Damage, &str); 8] = [
        (|world| world.resource_mut::<Setup>().rules.budget.bodies = 18, "ceiling of 18"),
        (|world| world.resource_mut::<Setup>().rules.convoy.limit = 0, "past the limit"),
        (
            |world| {
                _ = world.entity_mut(world.labelled("c/2/driver").unwrap()).remove::<MemberOf>()
            },
            "the ledger has 18",
        ),
        (|world| _ = world.spawn(WaypointOf(lead(world))), "owns 2 waypoints"),
        (
            |world| {
                world.query::<&mut Cargo>().iter_mut(world).for_each(|mut it| it.status.pending = 1)
            },
            "as pending",
        ),
        (|world| world.resource_mut::<Books>().fired += 1, "rounds were issued"),
        (
            |world| {
                world.resource_mut::<Books>().in_being.values_mut().for_each(|count| *count += 1)
            },
            "the books have",
        ),
        (
            |world| world.get_mut::<Motion>(lead(world)).unwrap().position.x += 0.7,
            "c/0 moved further",
        ),
    ];
    for (damage, words) in damages {
        let mut rig = Rig::under_way();
        damage(rig.world());
        let in_turn = (0..60).find_map(|_| {
            rig.sim.step();
            probe::broken_in_turn(&rig.sim)
        });
        for broken in [in_turn, rig.sim.broken_invariant()] {
            assert!(broken.as_ref().is_some_and(|it| it.contains(words)), "{words}: {broken:?}");
        }
    }
}

#[test]
fn a_pose_that_is_not_finite_and_a_belief_too_many_are_found() {
    let mut rig = Rig::under_way();
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/0", ahead: 60, right: 20))"#)
        .act(r#"Protect("e")"#);
    rig.until_next("belief.new").world().resource_mut::<Setup>().rules.belief.limit = 0;
    assert_eq!(rig.sim.broken_invariant().unwrap(), "HQ holds 1 beliefs, and the limit is 0");
    let vehicle = rig.entity("c/1");
    rig.world().get_mut::<Motion>(vehicle).unwrap().spin.y = f32::NAN;
    assert_eq!(rig.sim.broken_invariant().unwrap(), "the pose of c/1 is not finite");
}

#[test]
fn a_hold_is_right_on_a_recent_sighting_or_with_no_radio_and_not_otherwise() {
    let mut rig = Rig::under_way();
    assert_eq!(probe::count_justified_holds(&rig.sim), Err("c/0 is driving".to_owned()));
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/0", ahead: 60, right: 20))"#)
        .act(r#"Protect("e")"#);
    rig.until(|rig| rig.count("vehicle.held") == 6);
    assert_eq!(probe::count_justified_holds(&rig.sim), Ok(6));
    rig.act("Jam(true)").seconds(125.0);
    assert_eq!(probe::count_justified_holds(&rig.sim), Ok(6));
    rig.act("Jam(false)");
    assert_eq!(probe::count_justified_holds(&rig.sim), Err("c/0 is held".to_owned()));
}
