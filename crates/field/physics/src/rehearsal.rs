//! One vehicle on its wheels alone, for a client that predicts its own driving. It collides with nothing.

use dragnet_core::TICK_S;
use dragnet_map::Map;
use glam::{Mat3, Quat, Vec2, Vec3};

use crate::batch::Input;
use crate::wheels::push;
use crate::{Chassis, Controls, GRAVITY, Motion, Wheels};

/// Rapier's two substeps move a body by this share of what a tick adds to its velocity.
const SHARE_OF_GAIN: f32 = 0.75;

pub struct VehiclePredictor<'a> {
    chassis: &'a Chassis,
    wheels: Wheels,
    pub motion: Motion,
}

impl<'a> VehiclePredictor<'a> {
    pub fn new(chassis: &'a Chassis, motion: Motion, steer: f32, impulses: &[Vec2]) -> Self {
        Self { chassis, wheels: Wheels::resumed(chassis, steer, impulses), motion }
    }

    pub fn steer(&self) -> f32 {
        self.wheels.steer()
    }

    pub fn step(&mut self, controls: Controls, map: &Map) {
        let (spec, before) = (&self.chassis.spec, self.motion);
        let (axes, inertia) =
            (Mat3::from_quat(before.rotation), spec.inertia() * before.mass / spec.mass);
        let inverse_inertia = axes * Mat3::from_diagonal(inertia.recip()) * axes.transpose();
        let input = Input { chassis: self.chassis, motion: &before, inverse_inertia, controls };
        let wrench = push(&mut [(input, &mut self.wheels)], map)[0];
        let gain = (wrench.force / before.mass - Vec3::Y * GRAVITY) * TICK_S;
        let spin_gain = inverse_inertia * wrench.torque * TICK_S;

        let turn = Quat::from_scaled_axis((before.spin + spin_gain * SHARE_OF_GAIN) * TICK_S);
        let (rotation, up) =
            ((turn * before.rotation).normalize(), Vec3::Y * spec.centre_of_mass_height);
        let centre = before.position + before.rotation * up;
        self.motion = Motion {
            position: centre + (before.velocity + gain * SHARE_OF_GAIN) * TICK_S - rotation * up,
            rotation,
            velocity: before.velocity + gain,
            spin: before.spin + spin_gain,
            mass: before.mass,
        };
    }
}
