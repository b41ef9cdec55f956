//! A player's trigger, and lag compensation.

use dragnet::actions::Steer;
use dragnet::{Control, Reason};
use dragnet_sim::Engine;
use glam::Vec3;

use crate::support::{Rig, straight_road};

fn shooter() -> Rig {
    let mut rig = Rig::with(straight_road(), |rules, catalog| {
        (rules.field.patrol_speed, rules.sight.notice_time.0) = (5.0, 600.0);
        catalog.weapons.get_mut("ak74").unwrap().dispersion = 0.0;
    });
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 100), weapon: true)"#);
    rig
}

fn click(rig: &mut Rig, aim: Vec3, delay: f32) {
    for control in [Control::default().firing(aim.into()), Control::default()] {
        rig.sim.apply(&Steer::new("e", control).delay(delay).build()).unwrap();
        rig.ticks(1);
    }
}

#[test]
fn every_click_fires_one_round_but_never_faster_than_the_weapon_cycles() {
    for (gap, wanted) in [(0, 8), (4, 20), (6, 20), (11, 20), (30, 20)] {
        let mut rig = shooter();
        for _ in 0..20 {
            click(&mut rig, Vec3::X, 0.0);
            rig.ticks(gap);
        }
        assert_eq!(rig.seconds(1.0).sim.round().rounds_fired, wanted, "{gap} ticks apart");
    }
}

#[test]
fn a_shot_that_a_team_mate_blocks_is_told_once_for_each_pull() {
    let mut rig = shooter();
    rig.act(r#"SpawnEscapee(name: "mate", at: Xz(10, 100))"#);
    click(&mut rig, Vec3::X, 0.0);
    rig.seconds(1.0).act(r#"Steer(who: "e", control: (fire: (1, 0, 0)))"#).seconds(3.0);
    let by: Vec<_> = rig.events("weapon.blocked").iter().map(|it| it.text("by")).collect();
    assert_eq!((by, rig.count("weapon.fired")), (vec![Some("mate"); 2], 0));
}

#[test]
fn a_team_mate_at_the_shooters_own_spot_is_never_hit() {
    for ahead in [0.0, 0.05, 0.3, 0.7] {
        let mut rig = shooter();
        let [x, _, z] = rig.body("e").position;
        rig.act(&format!(r#"SpawnEscapee(name: "mate", at: Xz({}, {z}))"#, x + ahead));
        for rise in [0.0, 0.2, 0.7, 2.0, 1000.0] {
            click(rig.seconds(1.0), Vec3::new(1.0, rise, 0.0), 0.0);
        }
        assert!(rig.count("weapon.fired") > 0 && rig.body("mate").health == 1.0, "{ahead} m");
    }
}

/// Fires at where the target was so many ticks ago, and says whether that hurt it.
fn hits(mut rig: Rig, target: &str, age: u64, delay: f32) -> bool {
    rig.sim.apply(&Steer::new("e", Control::default()).delay(delay).build()).unwrap();
    rig.until(|rig| rig.body(target).position[0] > 0.0);
    let aim =
        Vec3::from(rig.body(target).position) - Vec3::from(rig.body("e").position) - Vec3::Y * 0.5;
    click(rig.ticks(age - 1), aim, delay);
    rig.body(target).health < 1.0
}

#[test]
fn a_round_meets_a_runner_where_the_player_saw_him_within_the_bound() {
    let runner = || {
        let mut rig = shooter();
        rig.act(r#"SpawnPatrol(name: "p", at: Xz(-30, 70), size: 1, stay: true)"#)
            .order("p", "MoveTo(Xz(60, 70))");
        rig
    };
    for (age, delay, wanted) in [
        (1, 0.0, true),
        (15, 0.0, false),
        (15, 0.25, true),
        (1, 0.25, false),
        (24, 0.4, true),
        (40, 0.4, false),
    ] {
        assert_eq!(
            hits(runner(), "p", age, delay),
            wanted,
            "{age} ticks late with a delay of {delay}"
        );
    }
    assert_eq!(runner().refusal(r#"Steer(who: "e", control: (), delay: 0.41)"#), Reason::Invalid);
}

#[test]
fn it_meets_a_moving_hull_there_too() {
    let jeep = || {
        let mut rig = shooter();
        rig.spawn_unit("j", "jeep", -400.0).order("j", "MoveTo(Xz(600, 0))");
        rig
    };
    assert_eq!([0.0, 0.4].map(|delay| hits(jeep(), "j/0", 24, delay)), [false, true]);
}
