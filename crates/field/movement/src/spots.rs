//! Picks a spot to go to.

use glam::Vec2;

use crate::footpaths::Footpaths;

const SPOKES: u8 = 12;

/// Points all round a centre, at each of some distances.
pub fn rings(centre: Vec2, radii: &[f32]) -> impl Iterator<Item = Vec2> {
    let spoke =
        |step: u8| Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(SPOKES));
    radii.iter().flat_map(move |&radius| (0..SPOKES).map(move |step| centre + spoke(step) * radius))
}

/// Of those that a person can stand at.
pub fn cheapest(
    footpaths: &Footpaths,
    spots: impl Iterator<Item = Vec2>,
    cost: impl Fn(Vec2) -> f32,
) -> Option<Vec2> {
    let firm = spots.filter(|&at| footpaths.can_stand_at(at));
    firm.map(|at| (cost(at), at)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
}
