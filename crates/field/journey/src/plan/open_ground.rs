//! Straight ways over ground that has no road.

use dragnet_map::{Cover, Line, Map, RoadPoint};
use dragnet_physics::UprightBox;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::land::Land;

const OFF_ROAD_SPEED: f32 = 6.0;

const OFF_ROAD_STEP_M: f32 = 4.0;

/// The spacing of the points at which the ground is tried.
const PROBE_M: f32 = 2.0;
const VEHICLE_HEIGHT_M: f32 = 3.5;
const CLOSURE_BERTH_M: f32 = 12.0;

/// What a strip of ground must be like.
#[derive(Clone, Copy)]
pub(super) struct Firmness {
    half_width: f32,
    /// The steepest, along or across, and the most that it may change from one probe to the next.
    slope: f32,
    kink: f32,
}

impl Firmness {
    /// For leaving a road, which a unit need never do.
    pub const SAFE: Self = Self { half_width: 6.0, slope: 0.14, kink: 0.1 };
    /// For the corner where it leaves, and for where it must turn round again.
    pub const ROOMY: Self = Self { half_width: 12.0, ..Self::SAFE };
    /// For getting back to a road.
    pub const PASSABLE: Self = Self { half_width: 2.0, slope: 0.28, kink: 0.3 };

    /// How far a straight line is firm, open and clear.
    pub fn extent(self, land: Land, (from, to): (Vec2, Vec2), closures: &[Vec3]) -> f32 {
        let (heading, length) = ((to - from).normalize_or(Vec2::X), from.distance(to));
        let is_bad = |along: &f32| {
            let at = from + heading * *along;
            closures.iter().any(|closure| closure.xz().distance(at) < CLOSURE_BERTH_M)
                || !self.holds_at(land, at, heading)
        };
        let mut stops = (0..=(length / PROBE_M) as u32).map(|step| step as f32 * PROBE_M);
        stops.find(is_bad).map_or(length, |along| (along - PROBE_M).max(0.0))
    }

    pub fn holds(self, land: Land, line: (Vec2, Vec2), closures: &[Vec3]) -> bool {
        self.extent(land, line, closures) >= line.0.distance(line.1)
    }

    fn holds_at(self, land: Land, middle: Vec2, heading: Vec2) -> bool {
        let map = land.map;
        let is_firm = |step: i32| {
            let at = middle + heading.perp() * (step as f32 * PROBE_M);
            let ground = map.wheels_on_top(at);
            let is_even = |axis: Vec2| {
                let [before, after] = [-PROBE_M, PROBE_M]
                    .map(|metres| (map.wheels_on_top(at + axis * metres).y - ground.y) / metres);
                before.abs().max(after.abs()) <= self.slope && (after - before).abs() <= self.kink
            };
            let is_open =
                map.terrain().cover(at) != Cover::Wood || map.surface_below(ground + Vec3::Y).paved;
            map.contains(at)
                && !map.is_under_water(ground)
                && is_open
                && is_even(heading)
                && is_even(heading.perp())
        };
        let half_size = Vec3::new(self.half_width, VEHICLE_HEIGHT_M / 2.0, PROBE_M);
        let space = UprightBox {
            centre: map.wheels_on_top(middle) + Vec3::Y * half_size.y,
            heading,
            half_size,
        };
        let steps = (self.half_width / PROBE_M) as i32;
        (-steps..=steps).all(is_firm) && land.scenery.obstacle_in(&space).is_none()
    }
}

pub(super) fn open_ground(map: &Map, at: Vec2) -> RoadPoint {
    RoadPoint { at: map.wheels_on_top(at), width: 0.0, speed_limit: OFF_ROAD_SPEED }
}

/// Adds a straight line to a path that has a point.
pub(super) fn go_straight(map: &Map, path: &mut Vec<RoadPoint>, to: Vec2) {
    let line = Line::new(vec![path[path.len() - 1].at.xz(), to]);
    if line.length() > 0.1 {
        let steps = line.steps(OFF_ROAD_STEP_M).skip(1);
        path.extend(steps.map(|along| open_ground(map, line.point_at(along))));
    }
}

/// Whether a vehicle could be driven along a line.
pub fn is_passable(land: Land, from: Vec2, to: Vec2) -> bool {
    Firmness::PASSABLE.holds(land, (from, to), &[])
}
