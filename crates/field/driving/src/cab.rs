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
    /// Where the steering stands.
    pub steer: f32,
    /// They follow from the rest, and are kept because every decision asks for them.
    pub readings: Readings,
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

/// How a vehicle stands and moves, by itself and against its course.
#[derive(Clone, Copy, Default)]
pub(crate) struct Readings {
    speed: f32,
    stance: Stance,
    offset: f32,
    alignment: f32,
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
    /// Works out its readings.
    pub fn measured(self) -> Self {
        let (heading, lane) = (self.motion.heading(), self.on_course(self.progress, 0.0));
        let at = self.motion.position.xz() + heading * self.chassis.pivot;
        let readings = Readings {
            speed: self.motion.forward_speed(),
            stance: Stance { at, heading },
            offset: lane.to_local(at).y,
            alignment: lane.heading.dot(heading),
        };
        Self { readings, ..self }
    }

    pub fn speed(&self) -> f32 {
        self.readings.speed
    }

    pub fn stance(&self) -> Stance {
        self.readings.stance
    }

    pub fn half(&self) -> Vec2 {
        Vec2::new(self.chassis.spec.length, self.chassis.spec.width) / 2.0
    }

    pub fn footprint(&self, Stance { at, heading }: Stance) -> Footprint {
        Footprint { centre: at - heading * self.chassis.pivot, heading, half: self.half() }
    }

    /// How the vehicle would stand at some progress and shift.
    pub fn on_course(&self, progress: f32, shift: f32) -> Stance {
        let (at, heading) = self.course.line().point_and_heading_at(progress + self.chassis.pivot);
        Stance { at: at + heading.perp() * shift, heading }
    }

    /// How far right of the course the vehicle is.
    pub fn offset(&self) -> f32 {
        self.readings.offset
    }

    /// The cosine between its heading and the course's.
    pub fn alignment(&self) -> f32 {
        self.readings.alignment
    }

    /// The shifts between which its wheels are on the pavement. The lane itself is always among them.
    pub fn room(&self, progress: f32) -> (f32, f32) {
        let (left, right) = self.course.room(progress);
        let wheels = self.chassis.spec.gauge / 2.0 + WHEEL_MARGIN_M;
        ((left + wheels).min(0.0), (right - wheels).max(0.0))
    }
}
