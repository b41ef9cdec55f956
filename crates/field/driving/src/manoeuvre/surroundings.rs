//! Judges the stances that a manoeuvre might pass through.

use std::cell::Cell;

use dragnet_map::OTHER_LEVEL_M;
use glam::Vec2;

use super::arc::{ARC_M, Arc};
use crate::cab::Cab;
use crate::course::Waymark;
use crate::footing::{Footing, footing, scenery_at};
use crate::footprint::Stance;
use crate::guard;
use crate::proximity::{Steering, restraint};
use crate::traffic::Seen;

/// The room that a plan leaves around the hull, and the least that it leaves in a pinch.
const BODY_MARGIN_M: f32 = 0.4;
const SCENERY_MARGIN_M: f32 = 0.35;
const PINCHED_M: f32 = 0.03;
const GRAZING_M: f32 = 0.3;
/// How wide a berth is given to a spot where the vehicle has stuck.
const BERTH_M: f32 = 1.5;

pub(super) struct Surroundings<'a> {
    pub cab: &'a Cab<'a>,
    standing: Vec<&'a Seen<'a>>,
    avoid: &'a [Vec2],
    /// How many stances have been judged.
    steps: Cell<u32>,
}

impl<'a> Surroundings<'a> {
    pub fn new(cab: &'a Cab, standing: &'a [Seen], avoid: &'a [Vec2]) -> Self {
        Self { cab, standing: standing.iter().collect(), avoid, steps: Cell::new(0) }
    }

    /// The work that has been done on it since the last call.
    pub fn take_steps(&self) -> u32 {
        self.steps.take()
    }

    /// `None` where the vehicle cannot be. A strain over 1 is somewhere to get out of, never into.
    pub fn judge(&self, stance: Stance, from_height: f32) -> Option<Footing> {
        self.steps.update(|steps| steps + 1);
        let berth = self.avoid.iter().map(|spot| spot.distance(stance.at)).fold(f32::MAX, f32::min);
        let mut footing = footing(self.cab, stance, from_height).ok()?;
        // On a bank the roof hangs out over the lower side.
        let lean = stance.heading.perp() * footing.slope.y * self.cab.chassis.spec.height;
        let roof = Stance { at: stance.at - lean, ..stance };
        let gap = self.gap(stance, from_height).min(self.gap(roof, from_height));
        let is_hemmed = |margin| scenery_at(self.cab, stance, footing.height, margin).is_some();
        let hemming = match is_hemmed(SCENERY_MARGIN_M) {
            true if is_hemmed(PINCHED_M) => 3.0,
            true => 1.5,
            false => 0.0,
        };
        let pinch = |room: f32, margin: f32| if room < margin { 2.0 - room / margin } else { 0.0 };
        footing.strain = [pinch(gap, BODY_MARGIN_M), pinch(berth, BERTH_M), hemming]
            .into_iter()
            .fold(footing.strain, f32::max);
        Some(footing)
    }

    /// Whether the guard would stop the vehicle somewhere between an arc's ends.
    pub fn grazes(&self, arc: &Arc, height: f32) -> bool {
        self.grazes_body(arc, height) || self.grazes_scenery(arc, height)
    }

    fn grazes_scenery(&self, arc: &Arc, height: f32) -> bool {
        let cab = self.cab;
        let is_too_near = |margin| {
            [0.17, 0.35, 0.55, 0.8].into_iter().any(|share| {
                let stance = arc.from.advance(arc.curvature, arc.gear * ARC_M * share);
                scenery_at(cab, stance, height, margin).is_some()
            })
        };
        scenery_at(cab, arc.from, height, ARC_M).is_some()
            && guard::margin_to_keep(cab, arc.from, height).is_some_and(is_too_near)
    }

    /// Whether the guard would not let the vehicle start on an arc from where it stands. To plan
    /// that way would be to plan it again and again.
    pub fn bars_start(&self, arc: &Arc) -> bool {
        let steer = arc.curvature / self.cab.chassis.max_curvature;
        let steering = Steering::Held { lock: steer, gear: arc.gear };
        guard::ground_in_manoeuvre(self.cab, steer, (arc.gear, ARC_M)).is_some()
            || restraint(self.cab, &self.standing, steering).is_some_and(|it| it.speed == 0.0)
    }

    fn grazes_body(&self, arc: &Arc, height: f32) -> bool {
        let at_start = self.gap(arc.from, height);
        let on_the_way = [0.2, 0.4, 0.7, 1.0].map(|share| arc.gear * ARC_M * share);
        at_start < 2.0 * ARC_M
            && on_the_way.into_iter().any(|metres| {
                self.gap(arc.from.advance(arc.curvature, metres), height) < at_start.min(GRAZING_M)
            })
    }

    fn gap(&self, stance: Stance, height: f32) -> f32 {
        let hull = self.cab.footprint(stance);
        let level = self.standing.iter().filter(|it| (it.at.y - height).abs() < OTHER_LEVEL_M);
        level.map(|other| hull.gap(&other.footprint)).fold(f32::MAX, f32::min)
    }

    /// For the vehicle standing square to the course.
    pub fn judge_lane(&self, progress: f32, shift: f32) -> Option<Footing> {
        let Waymark { height, is_road, .. } = self.cab.course.mark(progress);
        let footing = self.judge(self.cab.on_course(progress, shift), height)?;
        // The ground under a bridge is no lane of it.
        let is_level = !is_road || (footing.height - height).abs() < 1.0 + 0.3 * shift.abs();
        (is_level && footing.strain <= 1.0).then_some(footing)
    }
}
