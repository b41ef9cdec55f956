//! Finds where streams run downhill to the sea, and digs their beds.

use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::clearance::is_out_of_the_way;
use crate::{Cover, Line, Map, Terrain, compass_heading};

const STREAMS: usize = 5;
const SPRINGS_TRIED: usize = 400;
const SPRINGS_WITHIN_M: f32 = 3_800.0;
const STEP_M: f32 = 8.0;
const STEPS: std::ops::Range<usize> = 30..200;
/// How much of its heading a stream keeps at each step.
const MOMENTUM: f32 = 0.75;
/// It cuts through a rise of this much. A higher one would dam it.
const DEEPEST_CUT_M: f32 = 0.6;
const APART_M: f32 = 400.0;
/// It is two cells wide at most, so that all of it is by a bank, and shallow.
const HALF_WIDTH_M: f32 = 2.9;

/// The longest courses, from spring to sea, that keep apart and come near no road.
pub(super) fn choose(map: &Map, rng: &mut ChaCha8Rng) -> Vec<Line> {
    let spring = |_| {
        let heading = compass_heading(rng.random_range(0.0..360.0));
        heading * SPRINGS_WITHIN_M * rng.random_range(0.0..1.0_f32).sqrt()
    };
    let courses = (0..SPRINGS_TRIED).map(spring).filter_map(|at| downhill(map.terrain(), at));
    let mut courses: Vec<_> = courses.collect();
    courses.sort_by_key(|course| std::cmp::Reverse(course.len()));
    let mut chosen: Vec<Line> = Vec::new();
    for course in courses {
        let is_apart = |at: Vec2| chosen.iter().all(|other| other.project(at).away > APART_M);
        let suits = |&at: &Vec2| is_apart(at) && is_out_of_the_way(map, at);
        if chosen.len() < STREAMS && course.iter().rev().all(suits) {
            chosen.push(Line::new(course));
        }
    }
    chosen
}

/// `None` if the water would gather in a hollow, or reach the sea too soon or too late.
fn downhill(terrain: &Terrain, spring: Vec2) -> Option<Vec<Vec2>> {
    let (mut course, mut heading, mut lowest) = (vec![spring], Vec2::ZERO, f32::MAX);
    loop {
        let at = course[course.len() - 1];
        let (height, slope) = terrain.height_and_slope(at);
        lowest = lowest.min(height);
        if height > lowest + DEEPEST_CUT_M || course.len() >= STEPS.end {
            return None;
        } else if height < 0.0 {
            return STEPS.contains(&course.len()).then_some(course);
        }
        heading = (-slope.normalize_or_zero()).lerp(heading, MOMENTUM).try_normalize()?;
        course.push(at + heading * STEP_M);
    }
}

pub(super) fn dig(terrain: &mut Terrain, course: &Line) {
    let heights: Vec<_> = course.points().iter().map(|&at| terrain.height(at)).collect();
    let mut lowest = f32::MAX;
    for (pair, height) in course.points().windows(2).zip(heights) {
        lowest = lowest.min(height);
        let (min, max) = (pair[0].min(pair[1]) - HALF_WIDTH_M, pair[0].max(pair[1]) + HALF_WIDTH_M);
        for (index, at) in terrain.vertices_within(min, max) {
            let away = crate::nearest_on_segment(at, pair[0], pair[1]).0.distance(at);
            let is_land = terrain.cover.get(index) != Cover::Water && terrain.heights[index] >= 0.0;
            if away <= HALF_WIDTH_M && is_land {
                terrain.flood(index, terrain.heights[index].min(lowest));
            }
        }
    }
}
