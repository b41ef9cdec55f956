//! Turns a path of centre lines into the line that a column drives.

use std::ops::Range;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::RegisterState;
use dragnet_map::{
    EASED_SPACING_M, EDGE_ROOM_M, Line, Map, RoadPoint, SHOULDER_M, curvature, ease, ease_in_place,
    lane_offset,
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::DrivingRules;
use crate::bumps::speeds_over_bumps;

/// In a bend as tight as the first radius a truck needs the whole road, and by the second its lane.
const WHOLE_ROAD_RADIUS_M: f32 = 11.0;
const OWN_LANE_RADIUS_M: f32 = 30.0;
/// The most that the lane's offset changes from one point to the next.
const LANE_DRIFT_M: f32 = 0.15;
/// How far a driver strays from his lane to straighten a kink.
const STRAIGHTENING_M: f32 = 0.5;
const STRAIGHTENING_PASSES: usize = 24;
/// Room on each side where there is no road.
const OPEN_GROUND_M: f32 = 6.0;
/// A descent is taken at this speed less `DESCENT_SLOWING` times its grade.
const DESCENT_SPEED: f32 = 19.0;
const DESCENT_SLOWING: f32 = 85.0;
const STEEP_DESCENT_SPEED: f32 = 4.0;
/// Nobody charges a slope steeper than this, for he would slide back from where his run ran out.
const SCRAMBLE_GRADE: f32 = 0.3;
const SCRAMBLE_SPEED: f32 = 2.0;
/// A vehicle keeps to a bend's speed until this many points past it, so that its tail is through.
const TAIL_POINTS: usize = 1;
/// The pavement on which two trucks can meet, and the more that they need for each unit of curvature.
const TWO_WAY_M: f32 = 6.3;
const TWO_WAY_BEND_M2: f32 = 45.0;
/// How many points back the start of a narrow stretch is looked for.
const NARROWS_POINTS: usize = 80;
/// Two stretches where vehicles take turns are one, unless there is this much road to wait on between them.
pub(crate) const WAITING_ROOM_M: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.register_bulky::<Course>("course").register_link::<InColumn>("in_column");
}

/// Links a vehicle to the entity that has its [`Course`].
#[derive(Component)]
#[relationship(relationship_target = Column)]
pub struct InColumn(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = InColumn)]
pub struct Column(Vec<Entity>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waymark {
    pub height: f32,
    /// The fastest from which every bend, descent and bump ahead can be met by gentle braking.
    pub speed: f32,
    /// The offsets of the pavement's left and right edges.
    pub room: (f32, f32),
    pub is_road: bool,
    /// Whether two trucks cannot meet here.
    pub is_narrow: bool,
    speed_limit: f32,
}

/// One of the points by which drivers compare their courses.
pub(crate) struct Glance {
    pub progress: f32,
    pub at: Vec2,
    pub height: f32,
    /// The way that the course runs, at no particular length.
    pub towards: Vec2,
    pub is_narrow: bool,
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Course {
    line: Line,
    marks: Arc<[Waymark]>,
    /// For each point, how far along the path it came from.
    sources: Arc<[f32]>,
}

impl Course {
    /// Lays a course along two or more points. A point of no width is off the road.
    pub fn new(path: &[RoadPoint], rules: &DrivingRules) -> Self {
        let centre = Line::new(path.iter().map(|point| point.at.xz()).collect());
        let eased = ease(&centre);
        let road: Vec<RoadPoint> = (eased.sources.iter())
            .map(|&source| {
                let (index, fraction) = centre.locate(source);
                RoadPoint {
                    at: path[index].at.lerp(path[index + 1].at, fraction),
                    ..path[index + 1]
                }
            })
            .collect();
        let mut points = keep_right(&eased.points, &road);
        straighten(&mut points);
        ease_in_place(&mut points);

        let mark = |index: usize| {
            let (before, after) = (index.saturating_sub(2), (index + 2).min(points.len() - 1));
            let bend = curvature(points[before], points[index], points[after]).abs();
            let run = points[before].distance(points[after]).max(0.1);
            let descent = (road[before].at.y - road[after].at.y) / run;
            let speed = (road[index].speed_limit)
                .min((rules.cornering / bend.max(1e-4)).sqrt())
                .min((DESCENT_SPEED - DESCENT_SLOWING * descent).max(STEEP_DESCENT_SPEED))
                .min(if descent.abs() > SCRAMBLE_GRADE { SCRAMBLE_SPEED } else { f32::MAX });
            let lane = (points[index] - eased.points[index]).dot(heading(&points, index).perp());
            let width = road[index].width;
            let half = if width > 0.0 { width / 2.0 + SHOULDER_M } else { OPEN_GROUND_M };
            Waymark {
                height: road[index].at.y,
                speed,
                room: (-half - lane, half - lane),
                is_road: width > 0.0,
                is_narrow: 2.0 * half < TWO_WAY_M + TWO_WAY_BEND_M2 * bend,
                speed_limit: road[index].speed_limit,
            }
        };
        let mut marks: Vec<Waymark> = (0..points.len()).map(mark).collect();
        for index in (1..marks.len()).rev() {
            let speed = marks[index].speed.min(marks[index.saturating_sub(TAIL_POINTS)].speed);
            marks[index].speed = speed;
            marks[index - 1].speed = marks[index - 1].speed.min(approach_speed(speed, rules));
        }
        join_narrows(&mut marks);
        Self { line: Line::new(points), marks: marks.into(), sources: eased.sources.into() }
    }

    /// Lowers its speeds where the ground is uneven, as where two roads meet on a slope.
    pub fn slowed_for_bumps(mut self, map: &Map, rules: &DrivingRules) -> Self {
        let points = self.line.points();
        let on_course = self.marks.iter().enumerate().map(|(index, mark)| {
            (
                Vec3::new(points[index].x, mark.height, points[index].y),
                heading(points, index),
                mark.is_road,
            )
        });
        let (speeds, mut after) = (speeds_over_bumps(map, on_course), f32::MAX);
        for (mark, speed) in Arc::make_mut(&mut self.marks).iter_mut().zip(speeds).rev() {
            mark.speed = mark.speed.min(speed).min(approach_speed(after, rules));
            after = mark.speed;
        }
        self
    }

    /// For one that has come from a save.
    pub fn is_sound(&self) -> bool {
        let (points, distances) = (self.line.points(), self.line.distances());
        points.len() >= 2
            && [distances.len(), self.marks.len(), self.sources.len()] == [points.len(); 3]
            && distances.is_sorted()
            && (Line::new(points.to_vec()).distances().iter().zip(distances))
                .all(|(true_one, given)| (true_one - given).abs() < 1.0)
    }

    pub fn line(&self) -> &Line {
        &self.line
    }

    /// The distance along the course that matches a distance along the path it was laid on.
    pub fn progress_at(&self, source: f32) -> f32 {
        let index = self.sources.partition_point(|&from| from <= source).max(1) - 1;
        (self.line.distances()[index] + source - self.sources[index]).min(self.line.length())
    }

    pub fn point_at(&self, progress: f32) -> Vec3 {
        let point = self.line.point_at(progress);
        Vec3::new(point.x, self.mark(progress).height, point.y)
    }

    /// A place for a truck's middle on the carriageway, from 0 at its left edge to 1 at its right.
    pub fn across_carriageway(&self, progress: f32, share: f32) -> Vec3 {
        let (left, right) = self.mark(progress).room;
        let play = ((right - left) / 2.0 - SHOULDER_M - EDGE_ROOM_M).max(0.0);
        let aside = self.line.heading_at(progress).perp()
            * (left.midpoint(right) + play * (2.0 * share - 1.0));
        self.point_at(progress) + Vec3::new(aside.x, 0.0, aside.y)
    }

    /// The road's centre line beside a point of the course.
    pub fn road_point(&self, progress: f32) -> RoadPoint {
        let Waymark { room: (left, right), is_road, speed_limit, .. } = self.mark(progress);
        let width = if is_road { right - left - 2.0 * SHOULDER_M } else { 0.0 };
        RoadPoint { at: self.across_carriageway(progress, 0.5), width, speed_limit }
    }

    /// A path to lay another course on, which may run backwards along this one.
    pub fn stretch(&self, from: f32, to: f32) -> impl Iterator<Item = RoadPoint> {
        let steps = ((to - from).abs() / EASED_SPACING_M).ceil().max(1.0);
        (0..=steps as u32)
            .map(move |step| self.road_point(from + (to - from) * step as f32 / steps))
    }

    /// How hard it would be to get past a column that stood on a stretch. It is 0 where two can meet.
    pub fn tightness(&self, range: Range<f32>) -> f32 {
        let [first, last] = [range.start, range.end].map(|along| self.line.segment_at(along));
        let points = self.line.points();
        let bend = |it: usize| curvature(points[it - 1], points[it], points[it + 1]).abs();
        let narrow = (first.max(1)..=last).filter(|&index| self.marks[index].is_narrow);
        narrow.map(|index| 1.0 + TWO_WAY_BEND_M2 * bend(index)).sum()
    }

    /// Every other point, which is close enough to tell where two courses meet.
    pub(crate) fn glances(&self, range: Range<f32>) -> impl ExactSizeIterator<Item = Glance> {
        let (first, last) = (self.line.segment_at(range.start), self.line.segment_at(range.end));
        let (points, distances) = (self.line.points(), self.line.distances());
        (first.div_ceil(2)..last / 2 + 1).map(move |pair| {
            let index = 2 * pair;
            Glance {
                progress: distances[index],
                at: points[index],
                height: self.marks[index].height,
                towards: chord(points, index),
                is_narrow: self.marks[index].is_narrow,
            }
        })
    }

    /// Where the narrow stretch that leads up to some progress begins.
    pub(crate) fn start_of_narrows(&self, progress: f32) -> f32 {
        let index = self.line.segment_at(progress);
        let before = self.marks[..index].iter().rev().take(NARROWS_POINTS);
        self.line.distances()[index - before.take_while(|mark| mark.is_narrow).count()]
    }

    /// The next narrow stretch that begins within some distance, unless it is too long to see through.
    pub(crate) fn next_narrows(&self, progress: f32, within: f32) -> Option<Range<f32>> {
        let (here, last) =
            (self.line.segment_at(progress), self.line.segment_at(progress + within));
        let first = (here + 1..=last)
            .find(|&it| self.marks[it].is_narrow && !self.marks[it - 1].is_narrow)?;
        let length =
            self.marks[first..].iter().take(NARROWS_POINTS).position(|it| !it.is_narrow)?;
        Some(self.line.distances()[first]..self.line.distances()[first + length])
    }

    /// The offsets of the pavement's left and right edges.
    #[inline]
    pub(crate) fn room(&self, progress: f32) -> (f32, f32) {
        self.marks[self.line.segment_at(progress)].room
    }

    #[inline]
    pub(crate) fn mark(&self, progress: f32) -> Waymark {
        let (index, fraction) = self.line.locate(progress);
        let (from, to) = (self.marks[index], self.marks[index + 1]);
        let blend = |a: f32, b: f32| a + (b - a) * fraction.clamp(0.0, 1.0);
        Waymark {
            height: blend(from.height, to.height),
            speed: blend(from.speed, to.speed),
            ..from
        }
    }
}

fn join_narrows(marks: &mut [Waymark]) {
    let narrow: Vec<usize> = (0..marks.len()).filter(|&index| marks[index].is_narrow).collect();
    for pair in
        narrow.windows(2).filter(|it| (it[1] - it[0]) as f32 * EASED_SPACING_M < WAITING_ROOM_M)
    {
        marks[pair[0]..pair[1]].iter_mut().for_each(|mark| mark.is_narrow = true);
    }
}

/// The fastest at one point from which gentle braking meets a speed at the next.
fn approach_speed(speed: f32, rules: &DrivingRules) -> f32 {
    (speed * speed + 2.0 * rules.deceleration * EASED_SPACING_M).sqrt()
}

fn chord(points: &[Vec2], index: usize) -> Vec2 {
    points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]
}

fn heading(points: &[Vec2], index: usize) -> Vec2 {
    chord(points, index).normalize_or_zero()
}

fn keep_right(centre: &[Vec2], road: &[RoadPoint]) -> Vec<Vec2> {
    let offset = |index: usize| {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(centre.len() - 1)];
        let radius = 1.0 / curvature(centre[before], centre[index], centre[after]).abs().max(1e-4);
        let share = (radius - WHOLE_ROAD_RADIUS_M) / (OWN_LANE_RADIUS_M - WHOLE_ROAD_RADIUS_M);
        lane_offset(road[index].width) * share.clamp(0.0, 1.0)
    };
    let mut offsets: Vec<f32> = (0..centre.len()).map(offset).collect();
    for _ in 0..2 {
        for index in 1..offsets.len() {
            offsets[index] = offsets[index].min(offsets[index - 1] + LANE_DRIFT_M);
        }
        offsets.reverse();
    }
    (0..centre.len())
        .map(|index| centre[index] + heading(centre, index).perp() * offsets[index])
        .collect()
}

fn straighten(points: &mut [Vec2]) {
    let lane = points.to_vec();
    for _ in 0..STRAIGHTENING_PASSES {
        let mut before = points[0];
        for index in 1..points.len() - 1 {
            let smooth = points[index].midpoint(before.midpoint(points[index + 1]));
            before = points[index];
            points[index] = lane[index] + (smooth - lane[index]).clamp_length_max(STRAIGHTENING_M);
        }
    }
}
