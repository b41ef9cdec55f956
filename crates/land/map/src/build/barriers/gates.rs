//! Keeps each gate in a barrier while the barriers are moved and cut.

use glam::{Vec2, Vec3Swizzles};

use super::gaps::file_points;
use super::roadside::{Post, Roadside};
use crate::build::BuildReport;
use crate::polyline::densify;
use crate::{
    Barrier, BarrierKind, Buckets, FootwayKind, Footways, Gate, MAX_GATE_WIDTH_M, Scenery,
    nearest_on_segment,
};

/// A gate that was moved aside finds its barrier again within this.
const SNAP_M: f32 = 1.0;
/// The height of a gate that stands alone.
const LONE_GATE_M: f32 = 1.5;

fn spots(scenery: &Scenery, reach: f32) -> Vec<Option<Vec2>> {
    let points: Vec<_> = scenery.gates.iter().map(|gate| gate.at).collect();
    Barrier::nearest_spots(scenery.barriers.iter(), &points, reach)
}

/// A gate on a path, in no barrier, gets just enough fence to be made of.
pub(super) fn stand_on_paths(scenery: &mut Scenery) {
    let paths = Footways::new(&scenery.footways);
    for (gate, spot) in scenery.gates.iter().zip(spots(scenery, SNAP_M)) {
        let on_ground = paths.within(gate.at, gate.at).filter(|it| it.kind == FootwayKind::Path);
        let path = on_ground.map(|it| it.ends.map(|end| end.xz())).find(|&[from, to]| {
            nearest_on_segment(gate.at, from, to).0.distance(gate.at) <= Gate::ON_BARRIER_M
        });
        if let Some([from, to]) = path.filter(|_| spot.is_none()) {
            let half = (to - from).perp().normalize_or(Vec2::X) * gate.width / 2.0;
            let along = vec![gate.at - half, gate.at + half];
            scenery.barriers.push(Barrier { kind: BarrierKind::Fence, along, height: LONE_GATE_M });
        }
    }
}

/// A gate beside a road moves aside with its barrier. One across a road fills the gap that was cut there.
pub(super) fn follow_barriers(
    scenery: &mut Scenery,
    roadside: &Roadside,
    posts: &[Post],
    spans_open_roads: bool,
) {
    let buckets = file_points(posts.iter().map(|post| post.at));
    let mut moved = Vec::new();
    for gate in &mut scenery.gates {
        match leaf_across_road(gate.at, roadside, (posts, &buckets)) {
            Some(leaf) if spans_open_roads || !bars_an_open_road(&leaf, roadside) => {
                gate.at = leaf.along[0].midpoint(leaf.along[1]);
                gate.width = (leaf.length() + SNAP_M).min(MAX_GATE_WIDTH_M);
                scenery.barriers.push(leaf);
                moved.push(gate.at);
            }
            Some(_) => moved.push(gate.at),
            None => moved.push(roadside.push_aside(gate.at, LONE_GATE_M)),
        }
    }
    let spots = Barrier::nearest_spots(scenery.barriers.iter(), &moved, SNAP_M);
    for (gate, spot) in scenery.gates.iter_mut().zip(spots) {
        gate.at = spot.unwrap_or(gate.at);
    }
}

/// From the nearest post on one side of the road that a point is on, to that on the other.
fn leaf_across_road(
    at: Vec2,
    roadside: &Roadside,
    (posts, buckets): (&[Post], &Buckets),
) -> Option<Barrier> {
    let rooms = roadside.in_the_way(at, LONE_GATE_M);
    let (room, spot) = rooms.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)))?;
    if spot.distance(at) > room.radius / 2.0 {
        return None;
    }
    let ([from, to], reach) = (room.line(), 2.0 * room.radius);
    let [left, right] = [false, true].map(|is_right| {
        let near = buckets.around(spot, reach).into_iter().map(|index| &posts[index as usize]);
        near.filter(|post| post.at.distance(spot) <= reach && post.of.kind != BarrierKind::Cliff)
            .filter(|post| ((to - from).perp_dot(post.at - spot) > 0.0) == is_right)
            .min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
    });
    Some(Barrier { along: vec![left?.at, right?.at], ..left?.of })
}

fn bars_an_open_road(leaf: &Barrier, roadside: &Roadside) -> bool {
    densify(&leaf.along, |_| 0.5).into_iter().any(|at| {
        roadside.in_the_way(at, leaf.height).any(|(room, spot)| {
            // A road is closed only just before a gate, so the open part's round end does not count.
            let [from, to] = room.line();
            let is_past_end = (to - from).normalize_or_zero().dot(at - spot).abs() > 0.5;
            room.is_open && !is_past_end && spot.distance(at) < room.radius
        })
    })
}

pub(super) fn drop_strays(scenery: &mut Scenery, report: &mut BuildReport) {
    let spots = spots(scenery, Gate::ON_BARRIER_M);
    for (gate, spot) in std::mem::take(&mut scenery.gates).into_iter().zip(spots) {
        match spot {
            Some(at) => scenery.gates.push(Gate { at, ..gate }),
            None => report.gates_left_out.push(gate.at),
        }
    }
}
