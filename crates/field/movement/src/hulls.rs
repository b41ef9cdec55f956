//! Keeps people out of vehicles that stand in their way.

use std::collections::VecDeque;

use dragnet_map::samples;
use dragnet_physics::{Space, UprightBox};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;

/// No hull is short or fast enough to pass over someone in this many ticks.
pub(crate) const CHECK_TICKS: u64 = 6;
pub(crate) const BODY: Vec3 = Vec3::new(0.2, 0.9, 0.2);
pub(crate) const MOVING_SPEED: f32 = 0.5;
/// A walker sees a hull in his way from this far, and goes round it with this much room.
const LOOKING_M: f32 = 1.5;
const ROOM_M: f32 = 0.6;
const STEP_M: f32 = 0.5;

pub(crate) fn body_at(at: Vec3) -> UprightBox {
    UprightBox { centre: at + Vec3::Y * BODY.y, heading: Vec2::X, half_size: BODY }
}

/// Bends a walk round a vehicle that stands just ahead, or ends it there if its end is inside.
/// Where there is no way round he climbs over, so that a parked truck never seals a bridge.
pub(crate) fn skirt(
    corners: &mut VecDeque<Vec2>,
    from: Vec3,
    (space, footpaths): (&Space, &Footpaths),
) -> Option<()> {
    let heading = (*corners.front()? - from.xz()).try_normalize()?;
    let reach = LOOKING_M.min(corners.front()?.distance(from.xz())) / 2.0;
    let centre = from + Vec3::new(heading.x * reach, BODY.y, heading.y * reach);
    let ahead = UprightBox { centre, heading, half_size: BODY.with_z(reach) };
    let (hull, _) = space.hull_in(&ahead).filter(|found| found.1 <= MOVING_SPEED)?;
    let half = hull.half_size.xz();
    let across = |at: Vec2| Vec2::new(hull.heading.perp_dot(at), hull.heading.dot(at));
    let is_within = |at: Vec2, room| across(at - hull.centre.xz()).abs().cmplt(half + room).all();
    if is_within(from.xz(), 0.0) {
        return None;
    }
    let Some(next) = corners.iter().position(|&corner| !is_within(corner, 1.5 * BODY.x)) else {
        let outside = samples(from.xz(), corners[0], 0.1).take_while(|&at| !is_within(at, ROOM_M));
        *corners = outside.last().into_iter().collect();
        return Some(());
    };
    let to = corners[next];
    let ring = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|side| {
        let out = Vec2::from(side) * (half + ROOM_M);
        hull.centre.xz() + hull.heading.perp() * out.x + hull.heading * out.y
    });
    let mut ways: Vec<Vec<Vec2>> = (0..4)
        .flat_map(|first| [1, 3].map(|turn| (first, turn)))
        .flat_map(|(first, turn)| (1..=3).map(move |count| (first, turn, count)))
        .map(|(first, turn, count)| (0..count).map(|it| ring[(first + it * turn) % 4]).collect())
        .collect();
    let legs = |way: &[Vec2]| {
        let points = [&[from.xz()], way, &[to]].concat();
        points.windows(2).map(|pair| (pair[0], pair[1])).collect::<Vec<_>>()
    };
    let length = |way: &[Vec2]| legs(way).iter().map(|(a, b)| a.distance(*b)).sum::<f32>();
    ways.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let is_open = |way: &Vec<Vec2>| {
        let steps = legs(way).into_iter().flat_map(|(a, b)| samples(a, b, STEP_M));
        let mut steps = steps.map(|at| (at, is_within(at, 2.0 * ROOM_M)));
        // A hull further on is skirted when he comes to it.
        let step = |at: Vec3, (next, is_beside): (Vec2, bool)| {
            footpaths
                .step(at, next)
                .filter(|&at| !is_beside || space.hull_in(&body_at(at)).is_none())
        };
        steps.try_fold(from, step).is_some()
    };
    let way = ways.into_iter().find(is_open)?;
    corners.drain(..next);
    way.into_iter().rev().for_each(|corner| corners.push_front(corner));
    Some(())
}
