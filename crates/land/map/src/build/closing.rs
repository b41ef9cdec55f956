//! Closes stretches of road to routes. Their pavement stays.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};

use crate::network::Links;
use crate::ribbon::Segment;
use crate::{Buckets, Closure, Direction, Link, Ribbon, Travel};

/// A bollard stands on each road that has a station this near it.
const BOLLARD_M: f32 = 0.6;
const BUCKET_M: f32 = 64.0;

/// The segments on both sides of each bollard.
pub(super) fn at_bollards(ribbons: &[Ribbon], bollards: &[Vec2]) -> Vec<Segment> {
    let bounds: Vec<_> = bollards.iter().map(|&at| (at - BOLLARD_M, at + BOLLARD_M)).collect();
    let buckets = Buckets::new(BUCKET_M, &bounds);
    let is_barred = |at: Vec2| {
        buckets.at(at).iter().any(|&index| bollards[index as usize].distance(at) <= BOLLARD_M)
    };
    let mut segments = Segment::all(ribbons);
    segments.retain(|segment| segment.ends(ribbons).iter().any(|end| is_barred(end.at.xz())));
    segments
}

/// Makes each run of these segments a closed link. Links and roads are cut at its ends.
pub(crate) fn close(old: &Links, segments: &[Segment], closure: Closure) -> Links {
    let closed: BTreeMap<_, _> =
        segments.iter().map(|segment| ((segment.ribbon, segment.station), closure)).collect();
    let mut next_node = old.links.iter().flat_map(|link| link.nodes).max().map_or(0, |it| it + 1);
    let mut new = Links::default();
    // Where the parts of each old link begin.
    let mut firsts = Vec::new();
    for road in &old.roads {
        let mut parts = Vec::new();
        for link in &old.links[road.clone()] {
            firsts.push(new.links.len() + parts.len());
            parts.extend(cut(link, &closed, &mut next_node));
        }
        for run in parts.chunk_by(|a, b| a.is_open() == b.is_open()) {
            new.roads.push(new.links.len()..new.links.len() + run.len());
            new.links.extend_from_slice(run);
        }
    }
    firsts.push(new.links.len());
    let part = |travel: Travel, ends_in: Direction| Travel {
        link: if travel.direction == ends_in {
            firsts[travel.link + 1] - 1
        } else {
            firsts[travel.link]
        },
        ..travel
    };
    let renumber = |&[from, into]: &[Travel; 2]| {
        [part(from, Direction::Forward), part(into, Direction::Backward)]
    };
    new.banned_turns = old.banned_turns.iter().map(renumber).collect();
    new
}

fn cut(
    link: &Link,
    closed: &BTreeMap<(usize, usize), Closure>,
    next_node: &mut usize,
) -> Vec<Link> {
    let (first, last) = (link.points[0], link.points[link.points.len() - 1]);
    let closure = |station: usize| link.closure.or(closed.get(&(link.ribbon, station)).copied());
    let stations: Vec<usize> = (first..last).collect();
    let mut node = link.nodes[0];
    let part = |run: &[usize]| {
        let (from, to) = (run[0], run[run.len() - 1] + 1);
        let inner = link.points.iter().copied().filter(|&point| point > from && point < to);
        let end =
            if to == last { link.nodes[1] } else { std::mem::replace(next_node, *next_node + 1) };
        Link {
            points: [from].into_iter().chain(inner).chain([to]).collect(),
            nodes: [std::mem::replace(&mut node, end), end],
            closure: closure(from),
            ..*link
        }
    };
    stations.chunk_by(|&a, &b| closure(a) == closure(b)).map(part).collect()
}
