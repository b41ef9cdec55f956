//! Turns a unit's orders, one after another, into the course that it would take and how it would stand.

use super::course::{Course, Leg, Navigator};
use super::front::{Front, Sense};
use crate::strategy::{Country, Knowledge, KnownUnit, Order, Track, Vec2};

/// A line goes at this share of a file's pace, and takes so long to spread out.
const LINE_PACE: f32 = 0.9;
const SPREADING_S: f32 = 25.0;
/// The driver and the gunner stay with their vehicle.
const CREW: usize = 2;

pub(super) struct Itinerary<'a> {
    pub knowledge: &'a Knowledge<'a>,
    pub country: &'a Country,
    pub unit: &'a KnownUnit<'a>,
    pub navigator: Navigator<'a>,
}

impl Itinerary<'_> {
    /// `None` if there is no way. Every leg but the first is walked, in a straight line.
    pub fn course(&mut self, first: &Order, onward: &[Leg]) -> Option<Course> {
        let (speeds, &to) = (self.knowledge.briefing.speeds, first.points().first()?);
        let mut course = match first {
            Order::MoveTo { .. } if self.navigator.can_drive() => {
                self.navigator.drive_towards(to)?
            }
            Order::Pursue { .. } => self.navigator.course_to(to, speeds.pursuing)?,
            Order::Comb { .. } => {
                let mut course =
                    Course::along(self.knowledge.now, Track::from(self.navigator.from));
                self.walk_on(&mut course, first)?;
                course
            }
            _ => self.navigator.course_to(to, speeds.hunting)?,
        };
        self.add_fronts(&mut course, first, (0.0, self.navigator.from));
        for Leg { order, begins, .. } in onward {
            let wait = begins.map_or(0.0, |it| -course.seconds_left(it));
            course.track.wait(wait.max(0.0));
            let start = (course.track.seconds(), course.track.end());
            self.walk_on(&mut course, order)?;
            self.add_fronts(&mut course, order, start);
        }
        course.onward = onward.to_vec();
        Some(course)
    }

    fn walk_on(&mut self, course: &mut Course, order: &Order) -> Option<()> {
        let share = if matches!(order, Order::Comb { .. }) { LINE_PACE } else { 1.0 };
        let (&to, pace) = (order.points().first()?, share * self.knowledge.briefing.speeds.hunting);
        course.track.push(to, self.navigator.straight((course.track.end(), to), pace)?);
        Some(())
    }

    /// For the leg that the course now ends with, which began at some second and place.
    fn add_fronts(&self, course: &mut Course, order: &Order, (begun, from): (f32, Vec2)) {
        let (briefing, status, end) =
            (self.knowledge.briefing, self.unit.status, course.track.end());
        let men = status.strength.saturating_sub(if status.vehicle.is_some() { CREW } else { 0 });
        let line = |sense, facing, at| {
            let gap = briefing
                .eyesight
                .line_gap(briefing.daylight(self.knowledge.now), self.country.patches.cover(at));
            Front::line(sense, facing, (men, gap))
        };
        let is_on_it = self.unit.open_task().is_some_and(|task| task.order() == Some(order));
        let spreading = if is_on_it { 0.0 } else { SPREADING_S };
        match *order {
            Order::Comb { .. } => {
                let front =
                    line(Sense::Torches, (end - from).normalize_or(Vec2::X), from.midpoint(end));
                course.fronts.push((begun + spreading, front));
            }
            Order::Ambush { facing, .. } => {
                course.fronts.push((begun, Front::of(Sense::Unlit)));
                course
                    .fronts
                    .extend(facing.map(|it| (course.track.seconds(), line(Sense::Unlit, it, end))));
            }
            Order::MoveTo { .. }
                if status.kit.has_searchlight && briefing.is_dark(self.knowledge.now) =>
            {
                course.fronts.push((course.track.seconds(), Front::of(Sense::Searchlight)));
            }
            _ => course.fronts.push((begun, Front::default())),
        }
    }
}
