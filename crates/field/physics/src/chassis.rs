//! A vehicle's physical figures, and what follows from them.

use std::ops::Deref;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy_ecs::prelude::*;
use dragnet_core::Checker;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::GRAVITY;

/// The speed that a catalog's braking distance is measured from: 50 km/h.
pub const BRAKING_TEST_SPEED: f32 = 50.0 / 3.6;
pub(crate) const MAX_WHEELS: usize = 16;
pub(crate) const MAX_CENTRE_OF_MASS_M: f32 = 2.5;
pub(crate) const UNPAVED_GRIP: f32 = 0.75;
/// Brakes and engine use at most this much of a tyre's grip, which leaves some to steer with.
pub(crate) const BRAKING_GRIP_SHARE: f32 = 0.92;
/// A track slides sideways more easily than it slips lengthways, or it could not turn.
pub(crate) const TRACK_SIDE_GRIP: f32 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunningGear {
    Wheels,
    /// Steered by driving one track faster than the other.
    Tracks,
}

/// A pair of wheels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Axle {
    /// How far it is ahead of the vehicle's middle.
    pub ahead: f32,
    #[serde(default)]
    pub steers: bool,
}

/// A vehicle's figures as a catalog gives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChassisSpec {
    pub mass: f32,
    pub length: f32,
    pub width: f32,
    pub height: f32,
    pub ground_clearance: f32,
    pub centre_of_mass_height: f32,
    pub power_kw: f32,
    pub top_speed: f32,
    /// Of the outer front wheel.
    pub turning_radius: f32,
    /// From [`BRAKING_TEST_SPEED`], on the level.
    pub braking_distance: f32,
    pub running_gear: RunningGear,
    /// Between the left and right wheels.
    pub gauge: f32,
    pub wheel_radius: f32,
    pub suspension_travel: f32,
    pub axles: Vec<Axle>,
    /// The coefficient of friction on pavement.
    pub grip: f32,
    pub rolling_resistance: f32,
    /// Frontal area times drag coefficient.
    pub drag_area: f32,
}

impl ChassisSpec {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("mass", self.mass, 200.0..=100_000.0);
        checker.range("length", self.length, 2.0..=13.0);
        checker.range("width", self.width, 1.0..=4.0);
        checker.range("height", self.height, 1.0..=3.5);
        checker.range("ground_clearance", self.ground_clearance, 0.1..=0.9);
        checker.range(
            "centre_of_mass_height",
            self.centre_of_mass_height,
            0.2..=MAX_CENTRE_OF_MASS_M,
        );
        checker.range("power_kw", self.power_kw, 1.0..=2000.0);
        checker.range("top_speed", self.top_speed, 2.0..=60.0);
        checker.range("gauge", self.gauge, 0.8..=4.0);
        checker.range("wheel_radius", self.wheel_radius, 0.1..=1.0);
        checker.range("suspension_travel", self.suspension_travel, 0.12..=0.6);
        checker.range("grip", self.grip, 0.3..=1.5);
        checker.range("rolling_resistance", self.rolling_resistance, 0.0..=0.1);
        checker.range("drag_area", self.drag_area, 0.0..=20.0);
        let best_deceleration = BRAKING_GRIP_SHARE * self.grip * GRAVITY;
        let shortest = (BRAKING_TEST_SPEED * BRAKING_TEST_SPEED / (2.0 * best_deceleration)).ceil();
        checker.range("braking_distance", self.braking_distance, shortest..=40.0);
        checker.each("axles", &self.axles, |checker, axle| {
            checker.range("ahead", axle.ahead, -self.length / 2.0..=self.length / 2.0);
        });
        match self.axle_fault() {
            Some(fault) => checker.require("axles", false, || fault.to_owned()),
            None => {
                let tightest = (self.wheelbase() * 1.2 + self.gauge).ceil();
                checker.range("turning_radius", self.turning_radius, tightest..=30.0);
            }
        }
    }

    fn axle_fault(&self) -> Option<&'static str> {
        let steering = || self.axles.iter().filter(|axle| axle.steers);
        if !(2..=MAX_WHEELS / 2).contains(&self.axles.len()) {
            Some("a vehicle has 2 to 8 axles")
        } else if !self.load_shares().all(|share| share > 0.02) {
            Some("every axle must bear weight, so spread them ahead of and behind the middle")
        } else if self.running_gear == RunningGear::Tracks {
            steering().next().map(|_| "no axle of a tracked vehicle steers")
        } else {
            let steers_in_front = steering().count() > 0 && steering().all(|axle| axle.ahead > 0.0);
            (!steers_in_front)
                .then_some("a wheeled vehicle steers by one or more axles ahead of its middle")
        }
    }

    /// The share of the weight on each axle: the evenest split that balances.
    fn load_shares(&self) -> impl Iterator<Item = f32> {
        let count = self.axles.len() as f32;
        let mean = self.axles.iter().map(|axle| axle.ahead).sum::<f32>() / count;
        let spread: f32 =
            self.axles.iter().map(|axle| (axle.ahead - mean) * (axle.ahead - mean)).sum();
        self.axles.iter().map(move |axle| 1.0 / count - mean * (axle.ahead - mean) / spread)
    }

    /// How far ahead of the middle the point is that does not slide sideways in a turn.
    fn pivot(&self) -> f32 {
        let fixed = self.axles.iter().zip(self.load_shares()).filter(|(axle, _)| !axle.steers);
        let (moment, load) =
            fixed.fold((0.0, 0.0), |sum, (a, share)| (sum.0 + a.ahead * share, sum.1 + share));
        moment / load
    }

    /// Two fixed axles scrub in a turn, and so steer as if the wheelbase were this much longer.
    fn scrub(&self) -> f32 {
        let (mut spread, mut steered) = (0.0, 0.0);
        for (axle, share) in self.axles.iter().zip(self.load_shares()) {
            match axle.steers {
                true => steered += share,
                false => {
                    spread += share * (axle.ahead - self.pivot()) * (axle.ahead - self.pivot())
                }
            }
        }
        if steered > 0.0 { spread / ((1.0 - steered) * steered * self.wheelbase()) } else { 0.0 }
    }

    fn wheelbase(&self) -> f32 {
        self.axles.iter().map(|axle| axle.ahead).fold(0.0, f32::max) - self.pivot()
    }
}

/// One wheel's place, at ground level, and its share of the weight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mount {
    pub at: Vec3,
    pub share: f32,
    pub steers: bool,
}

/// A vehicle's figures, ready for use. Vehicles of one kind share them, so they stay in the processor's cache.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Chassis(Arc<ChassisFigures>);

impl Deref for Chassis {
    type Target = ChassisFigures;

    fn deref(&self) -> &ChassisFigures {
        &self.0
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ChassisFigures {
    pub spec: ChassisSpec,
    /// How far ahead of the middle the point is that does not slide sideways in a turn.
    pub pivot: f32,
    /// Of the pivot's path at full lock.
    pub max_curvature: f32,
    pub(crate) scrub: f32,
    pub(crate) mounts: ArrayVec<Mount, MAX_WHEELS>,
}

impl Chassis {
    /// For one that has come from a save.
    pub fn is_sound(&self) -> bool {
        Checker::run(|checker| self.spec.check(checker)).is_empty()
            && self.mounts.len() == 2 * self.spec.axles.len()
    }

    /// The steepest side slope that a wheel holds on.
    pub fn side_grip(&self, is_paved: bool) -> f32 {
        let ground = if is_paved { 1.0 } else { UNPAVED_GRIP };
        let is_tracked = self.spec.running_gear == RunningGear::Tracks;
        self.spec.grip * ground * if is_tracked { TRACK_SIDE_GRIP } else { 1.0 }
    }

    pub fn new(spec: ChassisSpec) -> Self {
        let mounts = spec.axles.iter().zip(spec.load_shares()).flat_map(|(axle, share)| {
            [-0.5, 0.5].map(|side| Mount {
                at: Vec3::new(side * spec.gauge, 0.0, -axle.ahead),
                share: share / 2.0,
                steers: axle.steers,
            })
        });
        let (outer, wheelbase) = (spec.turning_radius, spec.wheelbase());
        let radius = (outer * outer - wheelbase * wheelbase).sqrt() - spec.gauge / 2.0;
        Self(Arc::new(ChassisFigures {
            mounts: mounts.take(MAX_WHEELS).collect(),
            pivot: spec.pivot(),
            max_curvature: 1.0 / radius,
            scrub: spec.scrub(),
            spec,
        }))
    }
}
