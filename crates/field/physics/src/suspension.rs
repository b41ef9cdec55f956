//! Finds where each wheel meets the ground, and how hard it presses there.

use dragnet_map::Surface;
use glam::Mat3;

use crate::GRAVITY;
use crate::batch::Batch;
use crate::chassis::{Mount, UNPAVED_GRIP};
use crate::lanes::{Floats, LANES, Mask, Matrices, Vectors, floats, mask, splat, within};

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
const UNPAVED_ROLLING_RESISTANCE: f32 = 0.04;

/// One wheel of each vehicle of a batch. Where it is off the ground, it has no load.
pub(crate) struct Contact {
    pub is_down: Mask,
    /// From the centre of mass.
    pub point: Vectors,
    pub normal: Vectors,
    /// The direction that the wheel rolls in.
    pub ahead: Vectors,
    /// Newtons along the normal.
    pub load: Floats,
    pub grip: Floats,
    pub rolling_resistance: Floats,
    pub is_left: Mask,
    pub is_paved: Mask,
}

/// What all of a vehicle's wheels share during one tick.
pub(crate) struct Suspension {
    position: Vectors,
    pub velocity: Vectors,
    pub spin: Vectors,
    axes: Matrices,
    /// What the steering is set to.
    curvature: Floats,
    pivot: Floats,
    scrub: Floats,
    travel: Floats,
    sag: Floats,
    /// The load, in times that at rest, for each metre of squash and for each m/s of closing.
    stiffness: Floats,
    damping: Floats,
    reach: Floats,
    centre_of_mass_height: Floats,
    mass: Floats,
    grip: Floats,
    rolling_resistance: Floats,
}

impl Suspension {
    pub fn new(batch: &Batch) -> Self {
        let (motion, chassis) =
            (|lane: usize| batch[lane].motion, |lane: usize| batch[lane].chassis);
        let travel = floats(|lane| chassis(lane).spec.suspension_travel);
        let sag = travel * SAG_SHARE;
        Self {
            position: Vectors::gather(|lane| motion(lane).position),
            velocity: Vectors::gather(|lane| motion(lane).velocity),
            spin: Vectors::gather(|lane| motion(lane).spin),
            axes: Matrices::gather(|lane| Mat3::from_quat(motion(lane).rotation)),
            curvature: floats(|lane| batch[lane].controls.steer * chassis(lane).max_curvature),
            pivot: floats(|lane| chassis(lane).pivot),
            scrub: floats(|lane| chassis(lane).scrub),
            travel,
            sag,
            stiffness: 1.0 / sag,
            damping: 2.0 * DAMPING_RATIO / (GRAVITY * sag).sqrt(),
            reach: floats(|lane| chassis(lane).spec.wheel_radius) + REACH_ABOVE_HUB_M,
            centre_of_mass_height: floats(|lane| chassis(lane).spec.centre_of_mass_height),
            mass: floats(|lane| chassis(lane).spec.mass),
            grip: floats(|lane| chassis(lane).spec.grip),
            rolling_resistance: floats(|lane| chassis(lane).spec.rolling_resistance),
        }
    }

    /// The point from which a wheel looks down for the ground.
    pub fn probe(&self, mounts: [&Mount; LANES]) -> Vectors {
        let at = self.position + self.offset(Vectors::gather(|lane| mounts[lane].at));
        Vectors { y: at.y + self.reach, ..at }
    }

    fn offset(&self, at: Vectors) -> Vectors {
        self.axes.0[0] * at.x + self.axes.0[2] * at.z
    }

    pub fn contact(&self, mounts: [&Mount; LANES], surfaces: &[Surface; LANES]) -> Contact {
        let (Matrices([right, up, back]), zero) = (self.axes, Floats::ZERO);
        let at = Vectors::gather(|lane| mounts[lane].at);
        let (offset, normal) = (self.offset(at), Vectors::gather(|lane| surfaces[lane].normal));
        let uprightness = normal.dot(up);
        let rise = floats(|lane| surfaces[lane].height) - self.position.y - offset.y;
        let lift = rise * normal.y / uprightness;
        let point = offset + up * (lift - self.centre_of_mass_height);
        let closing = -(self.velocity + self.spin.cross(point)).dot(normal);
        let squash = self.sag + lift;
        let stopped = squash + BUMP_STOP_STIFFNESS * (squash - self.travel).fast_max(zero);
        let press =
            within(self.stiffness * stopped + self.damping * closing, zero, splat(MAX_LOAD));
        // Each steered wheel stands square to the line from the centre of the turn.
        let steered = right * (self.curvature * (-at.z - self.pivot + self.scrub))
            + back * (self.curvature * at.x - 1.0);
        let aim = Vectors::select(mask(|lane| mounts[lane].steers), steered, -back);
        let on_ground = aim - normal * aim.dot(normal);
        let length = on_ground.dot(on_ground).sqrt();
        let is_down = uprightness.simd_ge(splat(MIN_UPRIGHTNESS))
            & squash.simd_gt(zero)
            & length.simd_gt(zero);
        let is_paved = mask(|lane| surfaces[lane].paved);
        let load = press * floats(|lane| mounts[lane].share) * self.mass * GRAVITY;
        // A wheel in the air gets harmless directions, since its own may not be finite.
        Contact {
            is_down,
            point: Vectors::select(is_down, point, offset),
            normal: Vectors::select(is_down, normal, up),
            ahead: Vectors::select(is_down, on_ground * (1.0 / length), -back),
            load: is_down & load,
            grip: self.grip * is_paved.select(Floats::ONE, splat(UNPAVED_GRIP)),
            rolling_resistance: self.rolling_resistance
                + is_paved.select(zero, splat(UNPAVED_ROLLING_RESISTANCE)),
            is_left: at.x.simd_lt(zero),
            is_paved,
        }
    }
}
