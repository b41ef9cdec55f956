//! What is heard, and what comes of it.

use dragnet::{Overrides, Run};
use glam::Vec2;

use crate::support::{Rig, straight_road, walled};

const POST: &str = r#"SpawnPatrol(name: "p", at: Xz(0, -100), size: 1, stay: true)"#;

fn night() -> Rig {
    let mut rig = Rig::alert(straight_road(), 23.0, 1);
    rig.act(POST);
    rig
}

fn heard(rig: &Rig) -> Vec<&str> {
    rig.events("sound.heard").iter().filter_map(|it| it.text("sound")).collect()
}

#[test]
fn a_noise_carries_as_far_as_it_says_and_half_as_far_past_a_building() {
    let hears = |(away, wall): (i32, f32)| {
        let mut rig = Rig::alert(walled(&[((0.0, -120.0), 20.0, wall)]), 12.0, 1);
        rig.act(POST).act(&format!("Noise(at: Xz(0, {}), metres: 200)", -100 - away)).seconds(1.0);
        heard(&rig).len()
    };
    assert_eq!([(199, 2.0), (201, 2.0), (99, 8.0), (101, 8.0)].map(hears), [1, 0, 1, 0]);
}

#[test]
fn running_is_heard_where_walking_is_not() {
    for (pace, sounds) in [(1.0, &["footsteps"][..]), (0.4, &[])] {
        let mut rig = night();
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -70))"#)
            .act(&format!(r#"Steer(who: "e", control: (walk: ({pace}, 0)))"#))
            .seconds(2.0);
        assert_eq!(heard(&rig), sounds);
    }
}

#[test]
fn a_stolen_engine_is_heard_and_their_own_is_not() {
    let mut rig = night();
    rig.spawn_unit("j", "jeep", 0.0).order("j", "MoveTo(Xz(1300, 0))").seconds(90.0);
    assert!(heard(&rig).is_empty());
    rig.act(r#"SpawnVehicle(name: "car", at: Xz(-200, 0), facing: 270)"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(-200, 5))"#)
        .act(r#"Enter("e")"#)
        .act(r#"Steer(who: "e", control: (throttle: 1, brake: 0))"#);
    assert_eq!(heard(rig.seconds(3.0)), ["engine"]);
}

#[test]
fn a_shot_starts_a_faint_wide_belief_that_holds_the_shooter() {
    for seed in 0..10 {
        let mut rig = Rig::alert(straight_road(), 12.0, seed);
        rig.act(POST)
            .act(r#"SpawnEscapee(name: "e", at: Xz(600, -100), weapon: true)"#)
            .act(r#"Steer(who: "e", control: (fire: (1, 0, 0)))"#)
            .until_next("belief.new");
        let belief = rig.sim.hq().beliefs.remove(0);
        let miss = Vec2::from(belief.at).distance(Vec2::new(600.0, -100.0));
        assert!(belief.confidence <= 0.25 && belief.radius > 200.0, "{belief:?}");
        assert!(miss > 1.0 && miss < belief.radius && belief.velocity.is_none(), "{belief:?}");
    }
}

#[test]
fn a_sound_holds_no_convoy() {
    let mut rig = Rig::alert(straight_road(), 12.0, 1);
    rig.act(crate::support::DISPATCH).seconds(20.0);
    rig.act(r#"Noise(at: Near(who: "c/0", right: 50), metres: 1000)"#).seconds(40.0);
    assert_eq!((rig.count("belief.new") > 0, rig.count("vehicle.held")), (true, 0));
}

#[test]
fn a_sound_never_blurs_a_sighting() {
    let mut rig = Rig::alert(straight_road(), 12.0, 1);
    rig.act(POST)
        .act(r#"SpawnPatrol(name: "far", at: Xz(700, -100), size: 1, stay: true)"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, -200))"#)
        .act(r#"Protect("e")"#)
        .seconds(90.0);
    let beliefs = rig.sim.hq().beliefs;
    assert!(heard(&rig).contains(&"shot"));
    assert!(beliefs.len() == 1 && rig.distance("e", beliefs[0].at.into()) < 3.0, "{beliefs:?}");
}

#[test]
fn a_stone_falls_short_of_a_far_point_and_takes_time_to_find() {
    let mut rig = night();
    let throw = r#"Throw(who: "e", to: Xz(0, -100))"#;
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(95, -100))"#).act(throw);
    assert!(rig.attempt(throw).is_err());
    assert!(heard(rig.seconds(3.0)).is_empty());
    rig.act(r#"Teleport(who: "e", to: Xz(85, -100))"#).act(throw);
    assert_eq!(heard(rig.seconds(1.0)), ["noise"]);
}

#[test]
fn version_1_is_deaf() {
    for (version, count) in [(1, 0), (2, 1)] {
        let text = format!(
            r#"Scenario(version: {version}, name: "t", map: "proving-ground", time_limit: 5, script: [
                (when: At(0), then: SpawnPatrol(name: "p", at: Xz(300, -300))),
                (when: At(1), then: Noise(at: Xz(300, -290), metres: 500)),
            ], expect: [Count(event: "sound.heard", is: {count})])"#
        );
        assert!(
            Run::new(dragnet::parse_scenario(&text, &Overrides::default()).unwrap())
                .finish()
                .passed
        );
    }
}
