//! What a driver has before him, and what he decides.

use dragnet_core::TICK_S;
use dragnet_map::Map;
use dragnet_physics::{Chassis, Controls, Motion, SceneryShapes, Wheels};
use glam::{Vec2, Vec3Swizzles};

use crate::footprint::{Footprint, Stance};
use crate::{Activity, Course, DrivingRules};

/// A driver thinks once in this many ticks, and holds the controls in between.
pub(crate) const THOUGHT_TICKS: u64 = 4;
pub(crate) const THOUGHT_S: f32 = THOUGHT_TICKS as f32 * TICK_S;
/// How near the pavement's edge a driver puts his wheels.
const WHEEL_MARGIN_M: f32 = 0.2;

#[derive(Clone, Copy)]
pub(crate) struct Cab<'a> {
    pub course: &'a Course,
    pub progress: f32,
    pub chassis: &'a Chassis,
    pub motion: &'a Motion,
    pub wheels: &'a Wheels,
    /// The acceleration that he adds to any that he asks for, because nothing has come of that yet.
    pub pressing: f32,
    pub rules: &'a DrivingRules,
    pub map: &'a Map,
    pub scenery: &'a SceneryShapes,
}

#[derive(Clone, Copy)]
pub(crate) struct Decision {
    pub controls: Controls,
    pub activity: Activity,
    /// The gear in which the vehicle ought to move for it, 1 or −1, if it ought to at all.
    pub pull: Option<f32>,
}

impl Decision {
    pub fn stand(activity: Activity, steer: f32) -> Self {
        Self { controls: Controls { steer, ..Controls::PARKED }, activity, pull: None }
    }
}

impl Cab<'_> {
    pub fn speed(&self) -> f32 {
        self.motion.forward_speed()
    }

    pub fn stance(&self) -> Stance {
        let heading = self.motion.heading();
        Stance { at: self.motion.position.xz() + heading * self.chassis.pivot, heading }
    }

    pub fn half(&self) -> Vec2 {
        Vec2::new(self.chassis.spec.length, self.chassis.spec.width) / 2.0
    }

    pub fn footprint(&self, Stance { at, heading }: Stance) -> Footprint {
        Footprint { centre: at - heading * self.chassis.pivot, heading, half: self.half() }
    }

    /// How the vehicle would stand at some progress and shift.
    pub fn on_course(&self, progress: f32, shift: f32) -> Stance {
        let (line, along) = (self.course.line(), progress + self.chassis.pivot);
        let heading = line.heading_at(along);
        Stance { at: line.point_at(along) + heading.perp() * shift, heading }
    }

    /// How far right of the course the vehicle is.
    pub fn offset(&self) -> f32 {
        self.on_course(self.progress, 0.0).to_local(self.stance().at).y
    }

    /// The cosine between its heading and the course's.
    pub fn alignment(&self) -> f32 {
        self.on_course(self.progress, 0.0).heading.dot(self.motion.heading())
    }

    /// The shifts between which its wheels are on the pavement. The lane itself is always among them.
    pub fn room(&self, progress: f32) -> (f32, f32) {
        let (left, right) = self.course.mark(progress).room;
        let wheels = self.chassis.spec.gauge / 2.0 + WHEEL_MARGIN_M;
        ((left + wheels).min(0.0), (right - wheels).max(0.0))
    }
}
