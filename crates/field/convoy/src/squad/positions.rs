//! Where the two teams go, judged from the reported position and the lie of the land.

use dragnet_movement::{cheapest, rings, samples};
use dragnet_units::Terrain;
use glam::Vec2;

const COVER_RANGE_M: f32 = 160.0;
const COVER_RINGS_M: [f32; 3] = [8.0, 16.0, 28.0];
/// The flankers stop at these shares of the covering team's range, within those bounds.
const FLANK_SHARES: [f32; 3] = [0.5, 0.7, 0.9];
const FLANK_RANGE_M: (f32, f32) = (30.0, 130.0);
const FLANK_LATITUDE_DEGREES: [f32; 3] = [-12.0, 0.0, 12.0];
const PATH_STEP_M: f32 = 12.0;
/// Costs, in metres of running.
const BLIND_COST: f32 = 200.0;
const IN_THE_ROAD_COST: f32 = 30.0;
const EXPOSED_COST_PER_M: f32 = 1.5;
const WATER_COST: f32 = 500.0;

/// As near the truck as is in range, off the road, and with a view of the threat.
pub(super) fn cover(terrain: &Terrain, truck: Vec2, threat: Vec2) -> Vec2 {
    let map = terrain.vision.sight().map;
    let cost = |at: Vec2| {
        at.distance(truck)
            + blindness(terrain, at, threat)
            + if map.surface_below(map.on_top(at)).paved { IN_THE_ROAD_COST } else { 0.0 }
    };
    let in_range = threat.move_towards(truck, COVER_RANGE_M);
    cheapest(&terrain.footpaths, rings(in_range, &COVER_RINGS_M), cost).unwrap_or(truck)
}

/// Well round to one side, with a view of the threat, by the way that shows least to it.
pub(super) fn flank(terrain: &Terrain, cover: Vec2, threat: Vec2) -> Vec2 {
    let (towards_cover, angle) = (cover - threat, terrain.infantry.flank_angle);
    let bearings = [-1.0, 1.0].into_iter().flat_map(|side| {
        FLANK_LATITUDE_DEGREES
            .map(|latitude| Vec2::from_angle(side * (angle + latitude).to_radians()))
    });
    let spots = bearings.flat_map(|turn| {
        let range =
            |share: f32| (towards_cover.length() * share).clamp(FLANK_RANGE_M.0, FLANK_RANGE_M.1);
        FLANK_SHARES
            .map(|share| threat + turn.rotate(towards_cover.normalize_or(Vec2::X)) * range(share))
    });
    let step_cost = |at: Vec2| match terrain.footpaths.is_dry(at) {
        false => WATER_COST,
        true if terrain.vision.sight().are_in_view(at, threat) => PATH_STEP_M * EXPOSED_COST_PER_M,
        true => 0.0,
    };
    let cost = |at: Vec2| {
        at.distance(cover)
            + blindness(terrain, at, threat)
            + samples(cover, at, PATH_STEP_M).map(step_cost).sum::<f32>()
    };
    cheapest(&terrain.footpaths, spots, cost).unwrap_or(cover)
}

fn blindness(terrain: &Terrain, at: Vec2, threat: Vec2) -> f32 {
    if terrain.vision.sight().are_in_view(at, threat) { 0.0 } else { BLIND_COST }
}
