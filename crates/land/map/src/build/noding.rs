//! Finds where ways meet, and cuts them there into pieces that run from node to node.

use std::collections::{HashMap, HashSet};

use glam::{IVec2, Vec2};

use super::Way;
use crate::line::crossing;
use crate::{Buckets, nearest_on_segment};

/// Roads stop this far inside the map, so their shoulders have ground under them.
const EDGE_MARGIN_M: f32 = 8.0;
/// Points closer than this are one point.
const SAME_POINT_M: f32 = 0.5;
/// A dead end this close to another way was meant to meet it.
const SNAP_M: f32 = 2.0;
const BUCKET_M: f32 = 64.0;

/// A stretch of one way with no junction inside it.
#[derive(Clone)]
pub(super) struct Piece {
    pub way: Way,
    pub nodes: [usize; 2],
}

pub(super) fn split_at_junctions(mut ways: Vec<Way>, size: Vec2) -> Vec<Piece> {
    sort_by_geometry(&mut ways);
    let mut ways: Vec<Way> =
        ways.iter().flat_map(|w| clip(w, size / 2.0 - EDGE_MARGIN_M)).collect();
    weld(&mut ways);
    add_meeting_points(&mut ways);
    weld(&mut ways);

    let uses = count_uses(&ways);
    let mut nodes = HashMap::new();
    let mut seen = HashSet::new();
    let mut pieces = Vec::new();
    for way in &ways {
        let mut start = 0;
        for (index, point) in way.points.iter().enumerate().skip(1) {
            if index + 1 < way.points.len() && uses[&key(*point)] == 1 {
                continue;
            }
            let points = way.points[start..=index].to_vec();
            start = index;
            let keys: Vec<_> = points.iter().copied().map(key).collect();
            let ends = [keys[0], keys[keys.len() - 1]];
            if seen.insert(keys.iter().rev().copied().collect::<Vec<_>>().min(keys)) {
                let nodes = ends.map(|end| {
                    let next = nodes.len();
                    *nodes.entry(end).or_insert(next)
                });
                pieces.push(Piece { way: way.with_points(points), nodes });
            }
        }
    }
    pieces
}

fn key(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

fn sort_by_geometry(ways: &mut [Way]) {
    for way in ways.iter_mut() {
        if way.points.iter().rev().copied().map(key).lt(way.points.iter().copied().map(key)) {
            way.reverse();
        }
    }
    ways.sort_by_cached_key(|way| {
        let shape: Vec<_> = way.points.iter().copied().map(key).collect();
        (way.class, shape, way.width.to_bits(), way.level, way.one_way, way.span, way.is_barred)
    });
}

/// The parts of a way that lie within `half` of the origin.
fn clip(way: &Way, half: Vec2) -> Vec<Way> {
    let mut parts: Vec<Vec<Vec2>> = Vec::new();
    for pair in way.points.windows(2) {
        let span = pair[1] - pair[0];
        let (low, high) = ((-half - pair[0]) / span, (half - pair[0]) / span);
        let enter = low.min(high).max_element().max(0.0);
        let leave = low.max(high).min_element().min(1.0);
        if enter < leave {
            let from = if enter > 0.0 { pair[0] + span * enter } else { pair[0] };
            let to = if leave < 1.0 { pair[0] + span * leave } else { pair[1] };
            match parts.last_mut() {
                Some(part) if part.last() == Some(&from) => part.push(to),
                _ => parts.push(vec![from, to]),
            }
        }
    }
    parts.into_iter().map(|points| way.with_points(points)).collect()
}

/// Makes nearly equal points equal, and drops the ways that this leaves with no length.
fn weld(ways: &mut Vec<Way>) {
    let mut known: HashMap<IVec2, Vec<(Vec2, Option<i8>)>> = HashMap::new();
    let points = ways.iter_mut().flat_map(|way| {
        // An end may meet a way of any level. Other points only pass over or under one.
        let (level, inner) = (way.level, 1..way.points.len() - 1);
        way.points
            .iter_mut()
            .enumerate()
            .map(move |(i, it)| (it, inner.contains(&i).then_some(level)))
    });
    for (point, level) in points {
        let cell_of = |offset: (f32, f32)| (*point + Vec2::from(offset) * SAME_POINT_M).floor();
        let twin = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
            .into_iter()
            .filter_map(|offset| known.get(&cell_of(offset).as_ivec2()))
            .flatten()
            .filter(|other| other.1.zip(level).is_none_or(|(a, b)| a == b))
            .find(|other| other.0.distance(*point) < SAME_POINT_M);
        match twin {
            Some(&(twin, _)) => *point = twin,
            None => known.entry(point.floor().as_ivec2()).or_default().push((*point, level)),
        }
    }
    ways.iter_mut().for_each(|way| way.points.dedup());
    ways.retain(|way| way.points.len() >= 2);
}

fn count_uses(ways: &[Way]) -> HashMap<[u32; 2], u32> {
    let mut uses = HashMap::new();
    for &point in ways.iter().flat_map(|way| &way.points) {
        *uses.entry(key(point)).or_insert(0) += 1;
    }
    uses
}

/// Gives a shared point to ways that cross or touch on one level, as hand-drawn lines often do.
fn add_meeting_points(ways: &mut [Way]) {
    let segments: Vec<(usize, usize)> = (ways.iter().enumerate())
        .flat_map(|(way, drawn)| (1..drawn.points.len()).map(move |end| (way, end)))
        .collect();
    let ends = |(way, end): (usize, usize)| [ways[way].points[end - 1], ways[way].points[end]];
    let bounds: Vec<_> =
        segments.iter().map(|&s| ends(s)).map(|[a, b]| (a.min(b), a.max(b))).collect();
    let buckets = Buckets::new(BUCKET_M, &bounds);
    let uses = count_uses(ways);

    // Each is a way, the index to insert at, the fraction along that segment, and the point.
    let mut additions: Vec<(usize, usize, f32, Vec2)> = Vec::new();
    for (index, &one) in segments.iter().enumerate() {
        for other in buckets.within(bounds[index].0, bounds[index].1) {
            let other = segments[other as usize];
            let (a, b) = (ends(one), ends(other));
            if one < other
                && ways[one.0].level == ways[other.0].level
                && !a.iter().any(|end| b.contains(end))
                && let Some((along_one, along_other)) = crossing(a, b)
            {
                let at = a[0].lerp(a[1], along_one);
                additions
                    .extend([(one.0, one.1, along_one, at), (other.0, other.1, along_other, at)]);
            }
        }
    }
    for (way, drawn) in ways.iter().enumerate() {
        let last = drawn.points.len();
        for (slot, end) in [(0, drawn.points[0]), (last, drawn.points[last - 1])] {
            let nearest = (buckets.around(end, SNAP_M).into_iter())
                .map(|other| segments[other as usize])
                .filter(|other| other.0 != way && ways[other.0].level == drawn.level)
                .map(|other| (other, nearest_on_segment(end, ends(other)[0], ends(other)[1])))
                .min_by(|a, b| a.1.0.distance(end).total_cmp(&b.1.0.distance(end)));
            if let Some((other, (at, along))) = nearest
                && uses[&key(end)] == 1
                && at.distance(end) <= SNAP_M
            {
                additions.extend([(way, slot, 0.0, at), (other.0, other.1, along, at)]);
            }
        }
    }
    additions.sort_by(|a, b| (b.0, b.1).cmp(&(a.0, a.1)).then(b.2.total_cmp(&a.2)));
    for (way, index, _, at) in additions {
        ways[way].points.insert(index, at);
    }
}
