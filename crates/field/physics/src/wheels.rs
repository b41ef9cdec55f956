//! Running gear: from a vehicle's controls and the ground to one force and one torque.

use arrayvec::ArrayVec;
use bevy_ecs::prelude::*;
use dragnet_core::TICK_S;
use dragnet_map::{Foothold, Map, Surface};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::batch::{Batch, Input};
use crate::chassis::MAX_WHEELS;
use crate::clearance::Clearance;
use crate::confines::restraint;
use crate::lanes::{Floats, LANES, floats, is_set, mask};
use crate::suspension::{Contact, Suspension};
use crate::traction::solve;
use crate::{Chassis, Controls};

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
}

/// A force through the centre of mass and a torque, to act for one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wrench {
    pub force: Vec3,
    pub torque: Vec3,
}

/// Gives the wrench of each of 1 to [`LANES`] vehicles, which have the same number of wheels.
pub(crate) fn push(vehicles: &mut [(Input, &mut Wheels)], map: &Map) -> ArrayVec<Wrench, LANES> {
    for (Input { controls, .. }, wheels) in vehicles.iter_mut() {
        let turn = TICK_S / STEERING_TIME_S;
        wheels.steer += (controls.steer.clamp(-1.0, 1.0) - wheels.steer).clamp(-turn, turn);
        *controls = Controls {
            throttle: controls.throttle.clamp(-1.0, 1.0),
            brake: controls.brake.clamp(0.0, 1.0),
            steer: wheels.steer,
        };
    }
    // Spare lanes repeat the last vehicle.
    let last = vehicles.len() - 1;
    let batch: Batch = std::array::from_fn(|lane| vehicles[lane.min(last)].0);
    let (suspension, count) = (Suspension::new(&batch), batch[0].chassis.mounts.len());
    let mut contacts = ArrayVec::<Contact, MAX_WHEELS>::new();
    let mut impulses = ArrayVec::<[Floats; 2], MAX_WHEELS>::new();
    for wheel in 0..count {
        let mounts = std::array::from_fn(|lane| &batch[lane].chassis.mounts[wheel]);
        let (probes, mut found) = (suspension.probe(mounts), ArrayVec::<Surface, LANES>::new());
        for (lane, (_, wheels)) in vehicles.iter_mut().enumerate() {
            found.push(map.surface_from(probes.lane(lane), &mut wheels.footholds[wheel]));
        }
        let surfaces = std::array::from_fn(|lane| found[lane.min(last)]);
        contacts.push(suspension.contact(mounts, &surfaces));
        let before = |lane: usize| vehicles[lane.min(last)].1.impulses[wheel];
        impulses.push([floats(|lane| before(lane).x), floats(|lane| before(lane).y)]);
    }
    let wrenches = solve(&batch, &suspension, &contacts, &mut impulses);

    let is_on_road = contacts.iter().fold(mask(|_| true), |all, it| all & it.is_down & it.is_paved);
    let total = |of: fn(&Contact) -> Floats| {
        contacts.iter().map(|contact| of(contact) * contact.load).sum::<Floats>()
    };
    let load = total(|_| Floats::ONE).fast_max(Floats::ONE);
    let resistances = (total(|contact| contact.rolling_resistance) / load).to_array();
    let grades = (total(|contact| contact.ahead.y) / load).to_array();
    let finish = |(lane, (input, wheels)): (usize, &mut (Input, &mut Wheels))| {
        for (own, [rolling, sideways]) in wheels.impulses.iter_mut().zip(&impulses) {
            *own = Vec2::new(rolling.as_array()[lane], sideways.as_array()[lane]);
        }
        (wheels.rolling_resistance, wheels.grade) = (resistances[lane], grades[lane]);
        wheels.clearance.update(is_set(is_on_road, lane), input.chassis, input.motion, map);
        let force =
            wrenches.force.lane(lane) + restraint(map, input.motion, is_set(is_on_road, lane));
        Wrench { force, torque: wrenches.torque.lane(lane) }
    };
    vehicles.iter_mut().enumerate().map(finish).collect()
}
