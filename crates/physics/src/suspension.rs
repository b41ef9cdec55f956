//! Finds where each wheel meets the ground, and how hard it presses there.

use dragnet_map::Map;
use glam::{Vec3, Vec3Swizzles};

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
const UNPAVED_GRIP: f32 = 0.75;
const UNPAVED_ROLLING_RESISTANCE: f32 = 0.04;

/// One wheel on the ground.
#[derive(Clone, Copy, Default)]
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

/// `curvature` is what the steering is set to.
pub(crate) fn contact(
    chassis: &Chassis,
    wheel: usize,
    motion: &Motion,
    curvature: f32,
    map: &Map,
) -> Option<Contact> {
    let (spec, up) = (&chassis.spec, motion.up());
    let Mount { at, share, steers } = chassis.mounts[wheel];
    let offset = motion.rotation * at;
    let probe = motion.position + offset + Vec3::Y * (spec.wheel_radius + REACH_ABOVE_HUB_M);
    let surface = map.surface_below(probe);
    let uprightness = surface.normal.dot(up);
    let lift = (surface.height - motion.position.y - offset.y) * surface.normal.y / uprightness;
    let sag = spec.suspension_travel * SAG_SHARE;
    if uprightness < MIN_UPRIGHTNESS || sag + lift <= 0.0 {
        return None;
    }

    let point = offset + up * (lift - spec.centre_of_mass_height);
    let closing = -(motion.velocity + motion.spin.cross(point)).dot(surface.normal);
    let squash = sag + lift + BUMP_STOP_STIFFNESS * (sag + lift - spec.suspension_travel).max(0.0);
    let damping = 2.0 * DAMPING_RATIO / (GRAVITY * sag).sqrt();
    let load =
        (squash / sag + damping * closing).clamp(0.0, MAX_LOAD) * share * spec.mass * GRAVITY;

    // Each steered wheel stands square to the line from the centre of the turn.
    let aim = match steers {
        true => glam::Vec2::new(
            curvature * (-at.z - chassis.pivot + chassis.scrub),
            curvature * at.x - 1.0,
        ),
        false => glam::Vec2::NEG_Y,
    };
    let aim = motion.rotation * aim.extend(0.0).xzy();
    let (grip, drag) =
        if surface.paved { (1.0, 0.0) } else { (UNPAVED_GRIP, UNPAVED_ROLLING_RESISTANCE) };
    Some(Contact {
        wheel,
        point,
        normal: surface.normal,
        ahead: aim.reject_from_normalized(surface.normal).try_normalize()?,
        load,
        grip: spec.grip * grip,
        rolling_resistance: spec.rolling_resistance + drag,
        side: at.x.signum(),
        is_paved: surface.paved,
    })
}
