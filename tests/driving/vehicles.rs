//! Each catalog vehicle against its own figures, worked by its controls alone.

use bevy_ecs::prelude::*;
use dragnet::LIBRARY;
use dragnet_forces::spawn_vehicle;
use dragnet_map::{Blueprint, Map, Terrain, Way};
use dragnet_physics::{BRAKING_TEST_SPEED, ChassisSpec, Controls, Ground, Motion};
use glam::{Vec2, Vec3};

use crate::support::{Rig, flat, road};

struct Trial {
    rig: Rig,
    vehicle: Entity,
    spec: ChassisSpec,
}

impl Trial {
    fn each(map: Map, at: Vec2, heading: Vec2) -> impl Iterator<Item = Self> {
        let map = std::sync::Arc::new(map);
        LIBRARY.default_catalog().unwrap().vehicles.into_iter().map(move |(name, kind)| {
            let mut rig = Rig::on(map.clone());
            let at = rig.world().resource::<Ground>().0.on_top(at);
            let vehicle = spawn_vehicle(rig.world(), "v".into(), &name, (at, heading));
            Self { rig, vehicle, spec: kind.chassis }
        })
    }

    fn on_a_runway() -> impl Iterator<Item = Self> {
        let ways = vec![Way { width: 12.0, ..road(&[(-2900.0, 0.0), (2900.0, 0.0)]) }];
        Self::each(Blueprint { ways, ..flat(6000.0, 100.0) }.build(), Vec2::X * -2800.0, Vec2::X)
    }

    fn motion(&mut self) -> Motion {
        *self.rig.world().get(self.vehicle).unwrap()
    }

    fn tick(&mut self, throttle: f32, brake: f32, steer: f32) -> Motion {
        self.rig.world().entity_mut(self.vehicle).insert(Controls { throttle, brake, steer });
        self.rig.ticks(1);
        self.motion()
    }

    #[track_caller]
    fn holds(&self, measured: f32, figure: f32, share: f32) {
        assert!(
            (measured / figure - 1.0).abs() <= share,
            "{} kg: {measured} for {figure}",
            self.spec.mass
        );
    }
}

#[test]
fn each_reaches_its_top_speed_and_no_more() {
    for mut trial in Trial::on_a_runway() {
        let fastest =
            (0..150 * 60).map(|_| trial.tick(1.0, 0.0, 0.0).velocity.length()).fold(0.0, f32::max);
        trial.holds(fastest, trial.spec.top_speed, 0.01);
    }
}

#[test]
fn each_stops_from_50_kmh_in_its_braking_distance() {
    for mut trial in Trial::on_a_runway() {
        while trial.tick(1.0, 0.0, 0.0).forward_speed() < BRAKING_TEST_SPEED {}
        let from = trial.motion().position;
        while trial.tick(0.0, 1.0, 0.0).forward_speed() > 0.01 {}
        let distance = trial.motion().position.distance(from);
        trial.holds(distance, trial.spec.braking_distance, 0.04);
    }
}

#[test]
fn each_turns_its_outer_front_wheel_on_its_turning_circle() {
    for mut trial in Trial::each(flat(200.0, 200.0).build(), Vec2::ZERO, Vec2::X) {
        let wheel = Vec3::new(-trial.spec.gauge / 2.0, 0.0, -trial.spec.axles[0].ahead);
        let mut path = Vec::new();
        for _ in 0..90 * 60 {
            let throttle = (1.6 - trial.motion().forward_speed()).clamp(0.0, 1.0);
            let motion = trial.tick(throttle, 0.0, 1.0);
            path.push((motion.position + motion.rotation * wheel).x);
        }
        let (west, east) = path[600..]
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        trial.holds((east - west) / 2.0, trial.spec.turning_radius, 0.05);
    }
}

#[test]
fn each_stands_still_when_parked_on_a_20_percent_slope() {
    for heading in [Vec2::X, Vec2::NEG_X, Vec2::Y] {
        let slope =
            Blueprint::new(Terrain::from_fn(Vec2::splat(100.0), |at| 50.0 + 0.2 * at.x)).build();
        for mut trial in Trial::each(slope, Vec2::ZERO, heading) {
            trial.rig.seconds(3.0);
            let settled = trial.motion().position;
            trial.rig.seconds(60.0);
            let crept = trial.motion().position.distance(settled);
            assert!(
                settled.with_y(0.0).length() < 0.2 && crept < 0.01,
                "{} kg crept {crept} m from {settled}",
                trial.spec.mass
            );
        }
    }
}

#[test]
fn each_moves_to_the_bit_as_it_would_alone_whoever_shares_its_batch_of_wheels() {
    let kinds: Vec<_> = LIBRARY.default_catalog().unwrap().vehicles.into_keys().collect();
    for (mut alone, mut among) in Trial::on_a_runway().zip(Trial::on_a_runway()) {
        for (index, kind) in (0_u8..).zip(kinds.iter().cycle().take(20)) {
            let at = Vec3::new(f32::from(index) * 50.0, 10.0, 30.0);
            let other = spawn_vehicle(among.rig.world(), format!("o{index}"), kind, (at, Vec2::X));
            let controls = Controls { throttle: 0.5, brake: 0.0, steer: f32::from(index) / 20.0 };
            among.rig.world().entity_mut(other).insert(controls);
        }
        for _ in 0..180 {
            let [one, other] = [&mut alone, &mut among].map(|it| it.tick(1.0, 0.0, 0.2));
            assert_eq!((one.position, one.spin), (other.position, other.spin));
        }
    }
}

/// Rapier zeroes the velocity of a body that sleeps. One that is awake always has a trace of it.
fn is_asleep(motion: Motion) -> bool {
    motion.velocity == Vec3::ZERO && motion.spin == Vec3::ZERO
}

#[test]
fn each_sleeps_while_parked_and_rolls_as_soon_as_its_brake_is_let_off() {
    let slope = Blueprint::new(Terrain::from_fn(Vec2::splat(100.0), |at| 50.0 + 0.2 * at.x));
    for mut trial in Trial::each(slope.build(), Vec2::ZERO, Vec2::X) {
        trial.rig.seconds(10.0);
        assert!(is_asleep(trial.motion()), "{:?}", trial.motion());
        let rolling = trial.tick(0.0, 0.0, 0.0);
        assert!(rolling.forward_speed() < -0.01, "{rolling:?}");
    }
}

#[test]
fn one_that_sleeps_is_shoved_by_a_crash_and_stays_on_its_wheels() {
    for mut trial in Trial::on_a_runway() {
        let at = trial.motion().position + Vec3::X * 40.0;
        let parked = spawn_vehicle(trial.rig.world(), "parked".into(), "uaz_pkm", (at, Vec2::X));
        trial.rig.seconds(5.0);
        assert!(is_asleep(*trial.rig.world().get(parked).unwrap()));
        while trial.rig.count("vehicle.collided") == 0 {
            trial.tick(1.0, 0.0, 0.0);
        }
        (0..15 * 60).for_each(|_| _ = trial.tick(0.0, 1.0, 0.0));
        let after: Motion = *trial.rig.world().get(parked).unwrap();
        assert!(
            after.position.x > at.x + 0.5 && (after.position.y - at.y).abs() < 0.05,
            "{after:?}"
        );
    }
}
