//! The troop truck's infantry.

use dragnet::OrderState;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::support::Rig;

/// A convoy that is held for an escapee 80 m off the road, with its infantry out.
fn contact(tactics: &str) -> Rig {
    let mut rig = Rig::new();
    rig.act(&format!(
        r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(0, 0), tactics: {tactics})"#
    ));
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(-700, 80))"#).act(r#"Protect("e")"#);
    rig.until(|rig| rig.orders()[2] == OrderState::Held).seconds(10.0);
    rig
}

fn middle(rig: &Rig, numbers: std::ops::RangeInclusive<u8>) -> Vec2 {
    let at = |number| Vec3::from(rig.body(&format!("c/2/infantry{number}")).position).xz();
    numbers.map(at).sum::<Vec2>() / 4.0
}

fn leave(rig: &mut Rig) -> &mut Rig {
    rig.act(r#"Teleport(who: "e", to: Xz(1400, 550))"#)
}

#[test]
fn by_default_they_stay_aboard() {
    assert_eq!(contact("MountedCover").seconds(30.0).count("team.dismounted"), 0);
}

#[test]
fn the_truck_stops_short_and_the_flankers_get_over_45_degrees_round() {
    let mut rig = contact("Dismount");
    let escapee = Vec2::new(-700.0, 80.0);
    assert!(rig.body("c/2").position[0] < -750.0 && rig.count("team.dismounted") == 2);
    rig.until_next("team.flanked");
    let angle = (middle(&rig, 1..=4) - escapee).angle_to(middle(&rig, 5..=8) - escapee);
    assert!(angle.abs().to_degrees() >= 45.0, "{angle}");
}

#[test]
fn the_truck_waits_for_the_living_and_not_the_dead_and_each_has_his_own_seat_again() {
    let mut rig = contact("Dismount");
    leave(rig.until_next("team.flanked")).act(r#"Kill("c/2/infantry6")"#);
    rig.until(|rig| rig.orders()[2] == OrderState::Moving);
    let stood = rig.body("c/2").odometer;
    assert_eq!(rig.seconds(5.0).body("c/2").state, "waiting for crew");
    assert!(rig.until_next("team.reboarded").body("c/2").odometer - stood < 0.1);
    rig.until_next("convoy.ended");
    assert_eq!(rig.events("convoy.ended")[0].get("crew").unwrap()[2], 8);
    assert_eq!((rig.orders(), rig.count("vehicle.collided")), (vec![OrderState::Arrived; 6], 0));
}

#[test]
fn repeated_contacts_do_not_have_them_in_and_out() {
    let mut rig = contact("Dismount");
    let come_back = r#"Teleport(who: "e", to: Near(who: "c/2", ahead: 100, right: 80))"#;
    // One contact comes while they are on their way back, and one just after they are in.
    leave(rig.until_next("team.flanked")).until(|rig| rig.orders()[2] == OrderState::Moving);
    rig.act(come_back).until(|rig| rig.orders()[2] == OrderState::Held).seconds(40.0);
    assert_eq!((rig.count("team.dismounted"), rig.count("team.reboarded")), (2, 0));
    leave(&mut rig).until_next("team.reboarded").act(come_back).seconds(115.0);
    assert_eq!((rig.orders()[2], rig.count("team.dismounted")), (OrderState::Held, 2));
    assert_eq!(rig.seconds(10.0).count("team.dismounted"), 4);
}
