//! Where a unit goes when nobody has told it anything.

use dragnet_map::RoadSpot;
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;

use crate::turn::Turn;

/// The next point of its round near its post. One that does not roam only goes back there.
pub(crate) fn idle_point(
    Turn { unit, party, terrain, rules, streams, .. }: &mut Turn,
) -> Option<Vec2> {
    let radius = unit.idle_radius(rules);
    let post = unit.post.filter(|_| radius > 0.0)?;
    if !unit.roams {
        return (!party.is_at(post)).then_some(post);
    }
    let stream = format!("idle/{}", unit.name);
    let [turn, share]: [f32; 2] = streams.stream(&stream).random();
    let bearing = Vec2::from_angle(turn * std::f32::consts::TAU);
    if party.drivable.is_empty() {
        let at = post + bearing * rules.idle_radius * (0.3 + 0.7 * share);
        return Some(if terrain.footpaths.can_stand_at(at) { at } else { post });
    }
    // Along the road that it was put on, and never into a side track.
    let map = terrain.atlas.land().map;
    let misfit = |&(spot, away): &(RoadSpot, f32)| away - map.road_heading(spot).dot(bearing);
    let (spot, _) = map.spots_near(post, radius).min_by(|a, b| misfit(a).total_cmp(&misfit(b)))?;
    let mut path = Vec::new();
    map.trace_straight_on(spot, radius * (0.3 + 0.7 * share), &mut path);
    let width = path.first()?.width;
    path.iter().take_while(|point| point.width >= width).last().map(|point| point.at.xz())
}
