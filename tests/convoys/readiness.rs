//! Seating and admission.

use dragnet::{OrderState, Phase, Reason};
use dragnet_convoy::Admitted;
use dragnet_core::SimWorld;
use dragnet_forces::ManningGun;
use dragnet_forces::{Fault, Seat, TakeSeat};
use dragnet_journey::Waypoint;

use crate::support::{DISPATCH, Rig};

fn armed(rig: &mut Rig) -> [usize; 3] {
    let world = rig.world();
    [
        world.each::<Admitted>().count(),
        world.each::<ManningGun>().count(),
        world.each::<Waypoint>().count(),
    ]
}

#[test]
fn orders_go_out_and_guns_are_manned_only_once_the_last_man_sits() {
    let mut rig = Rig::new();
    rig.act(DISPATCH).until(|rig| rig.count("person.seated") == 18);
    assert_eq!((rig.convoy().phase, armed(&mut rig)), (Phase::Seating, [0, 0, 0]));
    assert!(rig.sim.tick() > 1 && rig.body("c/0").odometer < 0.05);
    rig.until_next("person.seated");
    assert_eq!((rig.convoy().phase, armed(&mut rig)), (Phase::Travelling, [6, 4, 6]));
}

#[test]
fn a_crew_seated_at_30_s_is_admitted_and_one_tick_later_is_not() {
    for (tick, outcome) in
        [(1800, OrderState::Moving), (1801, OrderState::Released(Reason::NotReady))]
    {
        let mut rig = Rig::new();
        rig.ticks(7).inject(Fault::Seat, "c/3/gunner").act(DISPATCH).ticks(tick - 1);
        assert_eq!(rig.orders(), [OrderState::Seating; 6]);
        let (gunner, vehicle) = (rig.entity("c/3/gunner"), rig.entity("c/3"));
        rig.world().act(TakeSeat { person: gunner, vehicle, seat: Seat(1) });
        assert_eq!(rig.ticks(1).orders(), [outcome; 6]);
    }
}

#[test]
fn a_failed_seat_is_not_tried_again_and_the_release_names_the_crew() {
    let mut rig = Rig::new();
    rig.inject(Fault::Seat, "c/3/gunner").act(DISPATCH).until_next("convoy.ended");
    assert_eq!(
        rig.events("vehicle.released")[0].text("detail"),
        Some("not ready within 30 s: c/3 has 1 of 2 seated")
    );
    assert_eq!((rig.count("convoy.ready"), rig.body("c/3/gunner").state.as_str()), (0, "standing"));
}

#[test]
fn a_crew_with_an_outsider_or_without_a_member_is_not_admitted() {
    for (spoil, cause) in [
        (r#"Regroup(who: "b", group: "c/1")"#, Reason::CrewRegrouped),
        (r#"Destroy("c/1")"#, Reason::Destroyed),
    ] {
        let mut rig = Rig::new();
        rig.act(r#"SpawnBackground(name: "b", at: Xz(0, 99), size: 1)"#)
            .act(DISPATCH)
            .act(spoil)
            .until_next("convoy.ended");
        assert_eq!(rig.orders()[..2], [Reason::NotReady, cause].map(OrderState::Released));
    }
}
