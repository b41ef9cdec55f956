//! One tick of physics: wheels push, Rapier integrates, and the results are copied out.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, StableId, TICK_S, Tick, TickSystems, Workers};
use dragnet_map::Map;
use glam::{Mat3, Vec2};
use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::chassis::MAX_WHEELS;
use crate::clearance::Clearance;
use crate::impacts::{report_impacts, report_rollovers};
use crate::suspension::{Contact, contact};
use crate::traction::{Wrench, solve};
use crate::{Chassis, Condition, Controls, Ground, Motion, Odometer, Space};

/// The time that the steering takes from straight ahead to full lock.
const STEERING_TIME_S: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Wheels>("wheels");
    let systems = (push_by_wheels, integrate, report_impacts, report_rollovers, copy_motion);
    app.add_systems(Tick, systems.chain().in_set(TickSystems::Physics));
}

/// What the running gear remembers from one tick to the next.
#[derive(Component, Serialize, Deserialize)]
pub struct Wheels {
    /// Where the steering stands, from −1 to 1. It lags the control.
    steer: f32,
    impulses: Vec<Vec2>,
    clearance: Clearance,
    rolling_resistance: f32,
    grade: f32,
}

impl Wheels {
    pub(crate) fn new(chassis: &Chassis) -> Self {
        Self {
            steer: 0.0,
            impulses: vec![Vec2::ZERO; chassis.mounts.len()],
            clearance: Clearance::default(),
            rolling_resistance: chassis.spec.rolling_resistance,
            grade: 0.0,
        }
    }

    pub fn steer(&self) -> f32 {
        self.steer
    }

    /// What the ground under the wheels takes to roll over, as a share of the weight. `gear` is 1 or −1.
    pub fn resistance(&self, gear: f32) -> f32 {
        self.rolling_resistance + gear * self.grade
    }

    fn push(&mut self, body: (&Chassis, &Motion, Mat3), controls: Controls, map: &Map) -> Wrench {
        let (chassis, motion, _) = body;
        let turn = TICK_S / STEERING_TIME_S;
        self.steer += (controls.steer.clamp(-1.0, 1.0) - self.steer).clamp(-turn, turn);
        let mut contacts = [Contact::default(); MAX_WHEELS];
        let mut count = 0;
        for (wheel, impulse) in self.impulses.iter_mut().enumerate() {
            match contact(chassis, wheel, motion, self.steer * chassis.max_curvature, map) {
                Some(contact) => {
                    contacts[count] = contact;
                    count += 1;
                }
                None => *impulse = Vec2::ZERO,
            }
        }
        let is_on_road = contacts[..self.impulses.len()].iter().all(|contact| contact.is_paved);
        self.clearance.update(is_on_road, chassis, motion, map);
        let total = |of: fn(&Contact) -> f32| {
            contacts[..count].iter().map(|contact| of(contact) * contact.load).sum::<f32>()
        };
        let load = total(|_| 1.0).max(1.0);
        self.rolling_resistance = total(|contact| contact.rolling_resistance) / load;
        self.grade = total(|contact| contact.ahead.y) / load;
        let controls = Controls {
            throttle: controls.throttle.clamp(-1.0, 1.0),
            brake: controls.brake.clamp(0.0, 1.0),
            steer: self.steer,
        };
        solve(body, controls, &contacts[..count], &mut self.impulses)
    }
}

type Rolling<'a> = (
    &'a StableId,
    &'a Body,
    &'a Chassis,
    &'a Motion,
    (&'a Controls, &'a Condition),
    &'a mut Wheels,
);

fn push_by_wheels(
    mut vehicles: Query<Rolling>,
    mut space: ResMut<Space>,
    ground: Res<Ground>,
    workers: Res<Workers>,
) {
    let mut work: Vec<_> =
        vehicles.iter_mut().map(|vehicle| (vehicle, Wrench::default())).collect();
    work.sort_unstable_by_key(|(vehicle, _)| *vehicle.0);
    let bodies = &space.rapier.bodies;
    workers.for_each(
        &mut work,
        |((_, body, chassis, motion, (controls, condition), wheels), wrench)| {
            let m = bodies[body.rigid].mass_properties().effective_world_inv_inertia;
            let inverse_inertia = Mat3::from_cols_array(&[
                m.m11, m.m12, m.m13, m.m12, m.m22, m.m23, m.m13, m.m23, m.m33,
            ]);
            *wrench = wheels.push(
                (chassis, motion, inverse_inertia),
                condition.allow(**controls),
                &ground.0,
            );
        },
    );
    // Forces, unlike impulses, are spread over Rapier's substeps as gravity is, so the two cancel.
    for ((_, body, .., wheels), wrench) in work {
        if space.rapier.colliders[body.hull].collision_groups() != wheels.clearance.groups() {
            space.rapier.colliders[body.hull].set_collision_groups(wheels.clearance.groups());
        }
        let rigid = &mut space.rapier.bodies[body.rigid];
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(wrench.force, false);
        rigid.add_torque(wrench.torque, false);
    }
}

fn integrate(mut space: ResMut<Space>) {
    space.step();
}

fn copy_motion(mut vehicles: Query<(&Body, &mut Motion, &mut Odometer)>, space: Res<Space>) {
    for (body, mut motion, mut odometer) in &mut vehicles {
        let now = Motion::of(&space.rapier.bodies[body.rigid]);
        odometer.0 += f64::from(now.position.distance(motion.position));
        *motion = now;
    }
}
