//! How drivers behave on the road.

use dragnet::{Body, OrderState};
use dragnet_map::{Blueprint, Terrain};
use dragnet_sim::Engine;
use glam::{Vec2, Vec3};

use crate::support::{Rig, authored, flat, road, straight_road};

/// Runs a convoy to its end, and shows `watch` its six vehicles at every tick.
fn drive(rig: &mut Rig, mut watch: impl FnMut(&[Body])) {
    rig.until_next("convoy.ready").until(|rig| {
        watch(&rig.sim.bodies());
        rig.count("convoy.ended") == 1
    });
    assert_eq!((rig.orders(), rig.count("vehicle.collided")), (vec![OrderState::Arrived; 6], 0));
}

#[test]
fn drivers_keep_right_a_safe_gap_apart_and_together() {
    let mut rig = Rig::new();
    let mut fastest: f32 = 0.0;
    drive(rig.act(r#"Dispatch(source: "c", from: Xz(1000, 0), to: Xz(-1000, 0))"#), |column| {
        assert!(column.iter().all(|body| (body.position[2] + 1.5).abs() < 0.3));
        for pair in column.windows(2) {
            let apart = pair[1].position[0] - pair[0].position[0];
            assert!(apart > 7.0 + pair[1].speed && apart < 100.0, "{pair:?}");
        }
        fastest = fastest.max(column[0].speed);
    });
    assert!((13.5..14.2).contains(&fastest), "{fastest}");
}

#[test]
fn drivers_slow_before_a_corner_and_stay_on_the_pavement() {
    let ways = vec![road(&[(-700.0, 0.0), (0.0, 0.0), (0.0, 400.0)])];
    let map = std::sync::Arc::new(Blueprint { ways, ..flat(1600.0, 1000.0) }.build());
    let mut rig = Rig::on(map.clone());
    drive(rig.act(r#"Dispatch(source: "c", from: Xz(-600, 0), to: Xz(0, 300))"#), |column| {
        for body in column {
            let at = Vec3::from(body.position);
            assert!(at.with_y(0.0).length() > 8.0 || body.speed < 6.0, "{body:?}");
            assert!(map.surface_below(at + Vec3::Y).paved && body.upright > 0.98, "{body:?}");
        }
    });
}

#[test]
fn drivers_slow_for_a_steep_descent() {
    let hill =
        Terrain::from_fn(Vec2::new(2000.0, 200.0), |at| 100.0 - 0.14 * at.x.clamp(0.0, 500.0));
    let mut rig = Rig::on(
        Blueprint { ways: vec![road(&[(-900.0, 0.0), (900.0, 0.0)])], ..Blueprint::new(hill) }
            .build(),
    );
    drive(rig.act(r#"Dispatch(source: "c", from: Xz(-700, 0), to: Xz(800, 0))"#), |column| {
        assert!(
            column
                .iter()
                .all(|body| !(80.0..420.0).contains(&body.position[0]) || body.speed < 8.0)
        );
    });
}

#[test]
fn threads_change_nothing_with_enough_vehicles_to_use_them() {
    let hash = |threads: usize| {
        let mut rig = Rig::with(straight_road(), |rules, _| {
            (rules.convoy.limit, rules.budget.bodies) = (10, 190)
        });
        rig.sim.set_threads(threads.try_into().unwrap());
        for lane in (1..=10_u8).map(|lane| f32::from(lane) * 20.0) {
            rig.act(&authored(
                &format!("c{lane}"),
                (0.0, lane),
                &[(100.0, lane), (300.0, lane + 80.0)],
            ));
        }
        assert!(rig.seconds(25.0).body("c200/5").odometer > 50.0);
        rig.sim.state_hash()
    };
    assert_eq!(hash(1), hash(3));
}
