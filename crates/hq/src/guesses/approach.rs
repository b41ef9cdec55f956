//! The last part of a guess's way to an objective: he may go round it first, and he may creep.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec2;
use rand::RngExt;

use super::traveller::Traveller;
use crate::Draws;
use crate::country::Flood;

/// How often he comes in from another side, how far out he goes round, and in steps of how many radians.
const GOES_ROUND: f64 = 0.5;
const ROUND_M: Range<f32> = 250.0..700.0;
const ROUND_STEP: f32 = 0.8;
/// How often he creeps or crawls the last stretch, how long that is, and his speed on it.
const CREEPS: f64 = 0.35;
const CREEP_M: Range<f32> = 100.0..450.0;
const CREEPING_SPEED: Range<f32> = 0.6..1.6;

/// `way` is a flood from the goal. It says whether he gets there.
pub(super) fn come_in(
    traveller: &mut Traveller,
    (way, goal): (&Flood, Vec2),
    is_covert: bool,
    draws: &mut Draws,
) -> bool {
    if draws.random_bool(GOES_ROUND) {
        let radius = draws.random_range(ROUND_M);
        traveller.walk_down(way, (goal, radius), is_covert);
        let (out, turn) =
            ((traveller.at() - goal).normalize_or(Vec2::X) * radius, draws.random_range(-PI..PI));
        let steps = (turn.abs() / ROUND_STEP).ceil();
        for step in 1..=steps as u8 {
            let next = goal + Vec2::from_angle(turn * f32::from(step) / steps).rotate(out);
            _ = !traveller.is_done() && traveller.walk_straight_to(next);
        }
    }
    let speed = traveller.speed;
    if draws.random_bool(CREEPS) {
        traveller.walk_down(way, (goal, draws.random_range(CREEP_M)), is_covert);
        traveller.speed = speed.min(draws.random_range(CREEPING_SPEED));
    }
    traveller.walk_down(way, (goal, 0.0), is_covert);
    let has_arrived = !traveller.is_done() && traveller.walk_straight_to(goal);
    traveller.speed = speed;
    has_arrived
}
