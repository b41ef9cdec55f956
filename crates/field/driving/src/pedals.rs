//! Turns the acceleration that a driver wants into throttle and brake.

use dragnet_physics::{Controls, GRAVITY};

use crate::cab::Cab;

/// The slowest that a driver means to go. Far from the origin, much less would be lost to rounding.
pub(crate) const CREEP_SPEED: f32 = 0.5;
/// The time over which a driver makes up a difference in speed.
const RESPONSE_S: f32 = 0.7;

/// The acceleration that closes on a speed.
pub(crate) fn closing(wanted: f32, speed: f32) -> f32 {
    (wanted - speed) / RESPONSE_S
}

/// In reverse, `acceleration` is backwards.
pub(crate) fn work_pedals(
    acceleration: f32,
    reverse: bool,
    &Cab { chassis, motion, wheels, pressing, .. }: &Cab,
) -> Controls {
    let (spec, gear) = (&chassis.spec, if reverse { -1.0 } else { 1.0 });
    let speed = motion.forward_speed() * gear;
    let resistance =
        GRAVITY * wheels.resistance(gear) + if acceleration > 0.0 { pressing } else { 0.0 };
    let force = motion.mass * (acceleration + resistance) + spec.air_drag(speed);
    // Rolling the wrong way, as on a hill start, is stopped by the brake first.
    let against = if speed < -0.1 { 1.0 } else { 0.0 };
    Controls {
        throttle: gear * (force / spec.full_pull(speed, reverse).max(1.0)).clamp(0.0, 1.0),
        brake: (-force / spec.full_brake()).clamp(against, 1.0),
        steer: 0.0,
    }
}
