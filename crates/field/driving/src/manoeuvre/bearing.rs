//! A stance, measured against the course.

use crate::cab::Cab;
use crate::footprint::Stance;

#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub progress: f32,
    pub offset: f32,
    /// Radians to the right of the course's heading.
    pub angle: f32,
}

impl Bearing {
    pub fn of(stance: Stance, near_progress: f32, cab: &Cab) -> Self {
        let (line, pivot) = (cab.course.line(), cab.chassis.pivot);
        let near = near_progress + pivot;
        let along = line.project_within(stance.at, near - 4.0..near + 4.0).along;
        let (at, heading) = line.point_and_heading_at(along);
        let on_line = Stance { at, heading };
        let local = on_line.to_local(stance.at);
        let angle = on_line.heading.angle_to(stance.heading);
        Self { progress: along + local.x - pivot, offset: local.y, angle }
    }
}
