//! One vehicle's running gear: from its controls and the ground to one force and one torque.

use arrayvec::ArrayVec;
use bevy_ecs::prelude::*;
use dragnet_core::TICK_S;
use dragnet_map::{Foothold, Map};
use glam::{Mat3, Vec2};
use serde::{Deserialize, Serialize};

use crate::chassis::MAX_WHEELS;
use crate::clearance::Clearance;
use crate::suspension::{Contact, Suspension};
use crate::traction::{Wrench, solve};
use crate::{Chassis, Controls, Motion};

/// The time that the steering takes from straight ahead to full lock.
pub const STEERING_TIME_S: f32 = 1.0;

/// What the running gear remembers from one tick to the next.
#[derive(Component, Serialize, Deserialize)]
pub struct Wheels {
    /// Where the steering stands, from −1 to 1. It lags the control.
    steer: f32,
    impulses: [Vec2; MAX_WHEELS],
    footholds: [Foothold; MAX_WHEELS],
    pub(crate) clearance: Clearance,
    rolling_resistance: f32,
    grade: f32,
}

impl Wheels {
    pub(crate) fn new(chassis: &Chassis) -> Self {
        Self {
            steer: 0.0,
            impulses: Default::default(),
            footholds: Default::default(),
            clearance: Clearance::default(),
            rolling_resistance: chassis.spec.rolling_resistance,
            grade: 0.0,
        }
    }

    /// As they stood in another world. A wheel finds its ground again by itself.
    pub(crate) fn resumed(chassis: &Chassis, steer: f32, impulses: &[Vec2]) -> Self {
        let mut wheels = Self { steer, ..Self::new(chassis) };
        wheels.impulses.iter_mut().zip(impulses).for_each(|(own, given)| *own = *given);
        wheels
    }

    /// What each tyre pushed with on the last tick.
    pub fn impulses(&self, chassis: &Chassis) -> &[Vec2] {
        &self.impulses[..chassis.mounts.len()]
    }

    pub fn steer(&self) -> f32 {
        self.steer
    }

    /// What the ground under the wheels takes to roll over, as a share of the weight. `gear` is 1 or −1.
    pub fn resistance(&self, gear: f32) -> f32 {
        self.rolling_resistance + gear * self.grade
    }

    pub(crate) fn push(
        &mut self,
        body: (&Chassis, &Motion, Mat3),
        controls: Controls,
        map: &Map,
    ) -> Wrench {
        let (chassis, motion, _) = body;
        let turn = TICK_S / STEERING_TIME_S;
        self.steer += (controls.steer.clamp(-1.0, 1.0) - self.steer).clamp(-turn, turn);
        let mut contacts = ArrayVec::<Contact, MAX_WHEELS>::new();
        let suspension = Suspension::new(chassis, motion, self.steer * chassis.max_curvature);
        // All the ground is fetched first, so that the waits for memory overlap.
        let mut surfaces = ArrayVec::<_, MAX_WHEELS>::new();
        for (mount, foothold) in chassis.mounts.iter().zip(&mut self.footholds) {
            surfaces.push(map.surface_from(suspension.probe(mount), foothold));
        }
        for (wheel, surface) in surfaces.iter().enumerate() {
            match suspension.contact(wheel, surface) {
                Some(contact) => contacts.push(contact),
                None => self.impulses[wheel] = Vec2::ZERO,
            }
        }
        let is_on_road = contacts.len() == chassis.mounts.len()
            && contacts.iter().all(|contact| contact.is_paved);
        self.clearance.update(is_on_road, chassis, motion, map);
        let total = |of: fn(&Contact) -> f32| {
            contacts.iter().map(|contact| of(contact) * contact.load).sum::<f32>()
        };
        let load = total(|_| 1.0).max(1.0);
        self.rolling_resistance = total(|contact| contact.rolling_resistance) / load;
        self.grade = total(|contact| contact.ahead.y) / load;
        let controls = Controls {
            throttle: controls.throttle.clamp(-1.0, 1.0),
            brake: controls.brake.clamp(0.0, 1.0),
            steer: self.steer,
        };
        solve(body, controls, &contacts, &mut self.impulses)
    }
}
