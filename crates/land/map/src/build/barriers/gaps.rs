//! Opens barriers at stiles, and where paths cross them.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use crate::build::BuildReport;
use crate::build::clip::parts_within;
use crate::line::crossing;
use crate::polyline::{Key, key, unshared};
use crate::{
    Barrier, Buckets, Footway, FootwayKind, Footways, Gate, Scenery, Stretch, Terrain,
    nearest_on_segment,
};

/// A gap is as wide as its path, within these bounds.
const GAP_M: [f32; 2] = [2.0, 4.0];
/// Lines that come this near each other meet.
const TOUCH_M: f32 = 0.05;
/// A path that ends on a barrier does not cross it, so it is taken to end this much sooner.
const DEAD_END_M: f32 = 0.3;
/// A path that passes a barrier's loose end nearer than this may be too narrow there.
const ELBOW_M: f32 = 0.7;
/// A tunnel's floor that lies this deep lets a man walk under a barrier's footing.
const UNDER_FOOTING_M: f32 = 2.9;
const BUCKET_M: f32 = 32.0;

/// The ways through barriers and buildings, other than those that roads and paths make by crossing a barrier.
#[derive(Clone, Debug, Default)]
pub struct Openings {
    /// Points of barriers that people pass, such as stiles.
    pub gaps: Vec<Vec2>,
    /// Lines that are not on the map, and yet lead through the barriers that they cross.
    pub driveways: Vec<Vec<Vec2>>,
    /// Lines that lead through buildings.
    pub passages: Vec<Vec<Vec2>>,
    /// Whether a gate may stand across a road that routes take. If not, it becomes a plain gap.
    pub gates_span_open_roads: bool,
}

/// The shares of a segment that lie in a disc.
pub(super) fn within_disc([from, to]: [Vec2; 2], centre: Vec2, radius: f32) -> Range<f32> {
    let (heading, length) = ((to - from).normalize_or(Vec2::X), from.distance(to).max(1e-6));
    let (along, aside) = (heading.dot(centre - from), heading.perp_dot(centre - from));
    let half = (radius * radius - aside * aside).max(0.0).sqrt();
    (along - half) / length..(along + half) / length
}

pub(super) fn file_points(points: impl Iterator<Item = Vec2>) -> Buckets {
    Buckets::new(BUCKET_M, &points.map(|at| (at, at)).collect::<Vec<_>>())
}

pub(super) fn open_at(barriers: &mut Vec<Barrier>, points: &[Vec2]) {
    let buckets = file_points(points.iter().copied());
    let on = |[from, to]: [Vec2; 2]| {
        let reach = Gate::ON_BARRIER_M;
        let near = buckets.within(from.min(to) - reach, from.max(to) + reach).into_iter();
        near.map(|index| (points[index as usize], 0.0))
            .filter(move |it| nearest_on_segment(it.0, from, to).0.distance(it.0) <= reach)
    };
    let gaps: Vec<_> = barriers.iter().map(|it| it.segments().flat_map(on).collect()).collect();
    cut(barriers, &gaps);
}

pub(super) fn open_for_paths(
    scenery: &mut Scenery,
    terrain: &Terrain,
    driveways: &[Vec<Vec2>],
    report: &mut BuildReport,
) {
    let driveways = driveways.iter().flat_map(|it| parts_within(it.clone(), terrain.size() / 2.0));
    let driveways = driveways.map(|line| Footway::new(FootwayKind::Path, &line, GAP_M[1]));
    let paths = short_of_dead_ends(scenery.footways.iter().cloned().chain(driveways).collect());
    let paths = Footways::new(&paths);
    let gates = file_points(scenery.gates.iter().map(|gate| gate.at));
    let has_gate = |at: Vec2, [from, to]: [Vec2; 2]| {
        let near = gates.around(at, crate::MAX_GATE_WIDTH_M / 2.0).into_iter();
        near.map(|index| &scenery.gates[index as usize]).any(|gate| {
            let aside = (to - from).normalize_or_zero().perp_dot(gate.at - from);
            gate.at.distance(at) <= gate.width / 2.0 && aside.abs() <= Gate::ON_BARRIER_M
        })
    };
    let loose = unshared(scenery.barriers.iter().flat_map(|it| it.along.iter().copied()));
    let gaps_in = |barrier: &Barrier| {
        let mut gaps = Vec::new();
        for [from, to] in with_elbows(barrier, &loose).segments() {
            for path in paths.within(from.min(to), from.max(to)) {
                let met = meeting(path, [from, to], barrier.height, terrain);
                gaps.extend(met.filter(|&at| !has_gate(at, [from, to])).map(|at| (at, path.width)));
            }
        }
        gaps
    };
    let gaps: Vec<_> = scenery.barriers.iter().map(gaps_in).collect();
    report.barriers_opened.extend(gaps.iter().filter_map(|gaps| Some(gaps.first()?.0)));
    cut(&mut scenery.barriers, &gaps);
}

fn short_of_dead_ends(mut paths: Vec<Footway>) -> Vec<Footway> {
    let loose = unshared(paths.iter().flat_map(|it| &it.along).map(|at| at.xz()));
    for Footway { along, .. } in &mut paths {
        for (end, inner) in [(0, 1), (along.len() - 1, along.len() - 2)] {
            if loose.contains(&key(along[end].xz())) {
                along[end] = along[end].move_towards(along[inner], DEAD_END_M);
            }
        }
    }
    paths
}

fn with_elbows(barrier: &Barrier, loose: &BTreeSet<Key>) -> Barrier {
    let mut along = barrier.along.clone();
    for (end, inner) in [(0, 1), (along.len() - 1, along.len() - 2)] {
        if loose.contains(&key(along[end])) {
            let outward = (along[end] - along[inner]).normalize_or_zero();
            along[end] += outward * ELBOW_M;
        }
    }
    Barrier { along, ..*barrier }
}

/// Where a path runs into a segment of a barrier, and passes neither over nor under it.
fn meeting(path: &Stretch, ends: [Vec2; 2], height: f32, terrain: &Terrain) -> Option<Vec2> {
    let longer = |[from, to]: [Vec2; 2]| {
        let more = (to - from).normalize_or_zero() * TOUCH_M;
        [from - more, to + more]
    };
    let share = crossing(longer(path.ends.map(|end| end.xz())), longer(ends))?.0;
    let at = path.ends[0].lerp(path.ends[1], share);
    let rise = at.y - terrain.height(at.xz());
    let passes = match path.kind {
        FootwayKind::Bridge => rise > height + TOUCH_M,
        FootwayKind::Tunnel => rise < -UNDER_FOOTING_M,
        FootwayKind::Path | FootwayKind::Ford => false,
    };
    (!passes).then_some(at.xz())
}

/// `gaps` has, for each barrier, the middle of each of its gaps and the width of the path there.
fn cut(barriers: &mut Vec<Barrier>, gaps: &[Vec<(Vec2, f32)>]) {
    let owned =
        gaps.iter().enumerate().flat_map(|(owner, own)| own.iter().map(move |it| (owner, it)));
    let all: Vec<_> = owned.collect();
    let buckets = file_points(all.iter().map(|it| it.1.0));
    for (index, barrier) in std::mem::take(barriers).into_iter().enumerate() {
        barriers.extend(barrier.without(|[from, to]| {
            let near = buckets.within(from.min(to) - GAP_M[1], from.max(to) + GAP_M[1]);
            let own = near.into_iter().map(|it| all[it as usize]).filter(|it| it.0 == index);
            own.map(|(_, &(at, width))| {
                let span = width.clamp(GAP_M[0], GAP_M[1]) + barrier.kind.thickness();
                within_disc([from, to], at, span / 2.0)
            })
            .collect()
        }));
    }
}
