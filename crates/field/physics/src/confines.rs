//! The forces that hold a vehicle back in water, and at the map's edge.

use dragnet_core::TICK_S;
use dragnet_map::Map;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Motion;

/// The share of its speed that water takes from a vehicle in a second.
const WATER_DRAG: f32 = 0.5;
/// A vehicle's middle stays this far inside the map.
const INSIDE_M: f32 = 0.5;
/// The edge stops it at this rate, in m/s², and nothing comes fast enough to feel that from farther off.
const EDGE_BRAKING: f32 = 30.0;
const FELT_M: f32 = 60.0;
/// One that is past the line comes back by this many times its excess a second, and no faster than that.
const RETURN_RATE: f32 = 4.0;
const RETURN_SPEED: f32 = 1.0;

#[inline]
pub(crate) fn restraint(map: &Map, motion: &Motion, is_on_road: bool) -> Vec3 {
    let mut change = Vec3::ZERO;
    if !is_on_road && map.is_under_water(motion.position) {
        change -= motion.velocity * WATER_DRAG;
    }
    let room = map.size() / 2.0 - INSIDE_M - motion.position.xz().abs();
    if room.min_element() < FELT_M {
        let outward = motion.position.xz().signum();
        let allowed = room.map(|room| match room > 0.0 {
            true => (2.0 * EDGE_BRAKING * room).sqrt().min(room / TICK_S),
            false => (room * RETURN_RATE).max(-RETURN_SPEED),
        });
        let excess = (motion.velocity.xz() * outward - allowed).max(Vec2::ZERO) * outward;
        change -= Vec3::new(excess.x, 0.0, excess.y) / TICK_S;
    }
    change * motion.mass
}
