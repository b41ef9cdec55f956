//! The line-ups that one road offers.

use std::cmp::Ordering;

use dragnet_driving::lane_offset;
use dragnet_map::{Direction, Map, Road, RoadSpot};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::layout::Start;
use crate::rules::PlanRules;

/// A start faces along the chord between points this far behind and ahead of it.
const HEADING_REACH_M: f32 = 3.0;
/// Sums of lengths are rounded, so a road that is just long enough is given this much.
const ROUNDING_M: f32 = 0.002;

/// A column's place on a road. Distances are those travelled from the road's end in its direction.
#[derive(Clone, Copy)]
pub(super) struct LineUp<'a> {
    pub road: &'a Road,
    pub direction: Direction,
    pub lead: f32,
    vehicles: usize,
    centre: Vec2,
    /// From the point asked for to the centre.
    pub away: f32,
}

/// Whether a road is wide, long and simple enough to form up on.
pub(super) fn is_usable(road: &Road, rules: &PlanRules) -> bool {
    road.is_open
        && road.width >= rules.min_road_width
        && road.line.length() + ROUNDING_M >= rules.min_road_length
        && road.points.len() <= rules.max_road_points
}

/// Those that fit the road and have their centre within the search radius, best first.
pub(super) fn offered<'a>(
    road: &'a Road,
    direction: Direction,
    point: Vec2,
    (vehicles, rules): (usize, &PlanRules),
) -> Vec<LineUp<'a>> {
    let half = (vehicles - 1) as f32 / 2.0 * rules.spacing;
    let (first, last) = (rules.room_behind + half, road.line.length() - rules.room_ahead - half);
    let nearest =
        direction.measure(road.line.project(point).along, &road.line).min(last).max(first);
    let steps = rules.shifts_each_way.cast_signed();
    let mut line_ups: Vec<LineUp> = (-steps..=steps)
        .map(|step| nearest + step as f32 * rules.shift_step)
        .filter(|centre| (first - ROUNDING_M..=last + ROUNDING_M).contains(centre))
        .map(|travelled| {
            let centre = road.line.point_at(direction.measure(travelled, &road.line));
            LineUp {
                road,
                direction,
                lead: travelled + half,
                vehicles,
                centre,
                away: centre.distance(point),
            }
        })
        .filter(|line_up| line_up.away <= rules.search_radius)
        .collect();
    line_ups.sort_by(LineUp::rank);
    line_ups
}

impl LineUp<'_> {
    /// The nearer comes first, and geometry alone settles a tie.
    pub fn rank(&self, other: &Self) -> Ordering {
        let key = |line_up: &Self| {
            let lead = line_up.point(line_up.lead);
            [line_up.away, line_up.centre.x, line_up.centre.y, lead.x, lead.y]
        };
        self.away
            .total_cmp(&other.away)
            .then_with(|| key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal))
    }

    pub fn spot(&self, travelled: f32) -> RoadSpot {
        self.road.spot(self.direction, travelled)
    }

    /// Where the course begins.
    pub fn rear(&self, rules: &PlanRules) -> f32 {
        (self.lead - (self.vehicles - 1) as f32 * rules.spacing - rules.room_behind).max(0.0)
    }

    /// In the right-hand lane. Their progress is measured from the rear.
    pub fn starts(&self, map: &Map, rules: &PlanRules) -> Vec<Start> {
        let start = |index: usize| {
            let travelled = self.lead - index as f32 * rules.spacing;
            let chord =
                self.point(travelled + HEADING_REACH_M) - self.point(travelled - HEADING_REACH_M);
            let (heading, road) =
                (chord.normalize_or(Vec2::NEG_Y), map.road_point(self.spot(travelled)));
            let lane = road.at.xz() + heading.perp() * lane_offset(road.width);
            let above = Vec3::new(lane.x, road.at.y + 1.0, lane.y);
            let at = map.ground_below(above);
            Start { at, heading, progress: travelled - self.rear(rules) }
        };
        (0..self.vehicles).map(start).collect()
    }

    /// How far along each of the road's drawn points ahead of the lead is.
    pub fn bends_ahead(&self) -> Vec<f32> {
        let travelled =
            self.road.points.iter().map(|&along| self.direction.measure(along, &self.road.line));
        let mut ahead: Vec<f32> = travelled.filter(|&bend| bend > self.lead).collect();
        ahead.sort_by(f32::total_cmp);
        ahead
    }

    fn point(&self, travelled: f32) -> Vec2 {
        self.road.line.point_at(self.direction.measure(travelled, &self.road.line))
    }
}

pub(super) fn are_apart(starts: &[Start], least: f32) -> bool {
    let is_clear = |(index, start): (usize, &Start)| {
        starts[..index].iter().all(|s| s.at.xz().distance(start.at.xz()) >= least)
    };
    starts.iter().enumerate().all(is_clear)
}
