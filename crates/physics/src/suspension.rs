//! Finds where each wheel meets the ground, and how hard it presses there.

use dragnet_map::Surface;
use glam::{Mat3, Vec3};

use crate::chassis::Mount;
use crate::{Chassis, GRAVITY, Motion};

/// The share of its travel that a spring gives under the vehicle's own weight.
const SAG_SHARE: f32 = 0.55;
const DAMPING_RATIO: f32 = 0.5;
/// A bump stop is this many times as stiff as the spring.
const BUMP_STOP_STIFFNESS: f32 = 4.0;
/// The hardest that a wheel presses, in times its load at rest.
const MAX_LOAD: f32 = 5.0;
/// Ground tilted further than this from under the wheel is a wall to it.
const MIN_UPRIGHTNESS: f32 = 0.35;
/// A wheel looks for ground up to this far above its hub.
const REACH_ABOVE_HUB_M: f32 = 0.4;
pub(crate) const UNPAVED_GRIP: f32 = 0.75;
const UNPAVED_ROLLING_RESISTANCE: f32 = 0.04;

/// One wheel on the ground.
pub(crate) struct Contact {
    pub wheel: usize,
    /// From the centre of mass.
    pub point: Vec3,
    pub normal: Vec3,
    /// The direction that the wheel rolls in.
    pub ahead: Vec3,
    /// Newtons along the normal.
    pub load: f32,
    pub grip: f32,
    pub rolling_resistance: f32,
    /// −1 on the left and 1 on the right.
    pub side: f32,
    pub is_paved: bool,
}

/// What all of one vehicle's wheels share during one tick.
pub(crate) struct Suspension<'a> {
    chassis: &'a Chassis,
    motion: &'a Motion,
    axes: Mat3,
    /// What the steering is set to.
    curvature: f32,
    sag: f32,
    /// The load, in times that at rest, for each metre of squash and for each m/s of closing.
    stiffness: f32,
    damping: f32,
}

impl<'a> Suspension<'a> {
    pub fn new(chassis: &'a Chassis, motion: &'a Motion, curvature: f32) -> Self {
        let sag = chassis.spec.suspension_travel * SAG_SHARE;
        let (axes, damping) =
            (Mat3::from_quat(motion.rotation), 2.0 * DAMPING_RATIO / (GRAVITY * sag).sqrt());
        Self { chassis, motion, axes, curvature, sag, stiffness: 1.0 / sag, damping }
    }

    /// The point from which a wheel looks down for the ground.
    pub fn probe(&self, mount: &Mount) -> Vec3 {
        let above = self.chassis.spec.wheel_radius + REACH_ABOVE_HUB_M;
        self.motion.position + self.offset(mount.at) + Vec3::Y * above
    }

    fn offset(&self, at: Vec3) -> Vec3 {
        self.axes.x_axis * at.x + self.axes.z_axis * at.z
    }

    #[inline]
    pub fn contact(&self, wheel: usize, surface: &Surface) -> Option<Contact> {
        let Self { chassis, motion, axes, curvature, sag, .. } = *self;
        let (spec, up) = (&chassis.spec, axes.y_axis);
        let Mount { at, share, steers } = chassis.mounts[wheel];
        let offset = self.offset(at);
        let uprightness = surface.normal.dot(up);
        let lift = (surface.height - motion.position.y - offset.y) * surface.normal.y / uprightness;
        if uprightness < MIN_UPRIGHTNESS || sag + lift <= 0.0 {
            return None;
        }
        let point = offset + up * (lift - spec.centre_of_mass_height);
        let closing = -(motion.velocity + motion.spin.cross(point)).dot(surface.normal);
        let squash =
            sag + lift + BUMP_STOP_STIFFNESS * (sag + lift - spec.suspension_travel).max(0.0);
        let press = (self.stiffness * squash + self.damping * closing).clamp(0.0, MAX_LOAD);
        // Each steered wheel stands square to the line from the centre of the turn.
        let aim = match steers {
            true => {
                axes.x_axis * (curvature * (-at.z - chassis.pivot + chassis.scrub))
                    + axes.z_axis * (curvature * at.x - 1.0)
            }
            false => -axes.z_axis,
        };
        let (grip, drag) =
            if surface.paved { (1.0, 0.0) } else { (UNPAVED_GRIP, UNPAVED_ROLLING_RESISTANCE) };
        Some(Contact {
            wheel,
            point,
            normal: surface.normal,
            ahead: aim.reject_from_normalized(surface.normal).try_normalize()?,
            load: press * share * spec.mass * GRAVITY,
            grip: spec.grip * grip,
            rolling_resistance: spec.rolling_resistance + drag,
            side: at.x.signum(),
            is_paved: surface.paved,
        })
    }
}
