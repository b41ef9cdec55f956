//! Closes the coastlines that stop on the map, as they do where an export cut them.

use std::collections::BTreeSet;

use dragnet_map::{Georef, Line, LonLat};
use glam::Vec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::{placing, rings};

/// How many of the nearest ends are tried as the other side of a gap.
const ENDS_TRIED: usize = 4;
/// A line closes on itself, as an island, if it is this many times as long as its gap.
const LENGTHS_PER_GAP: f32 = 3.0;

#[derive(Default)]
pub(super) struct Closures {
    /// Each runs from a loose end to another, or off the map.
    pub lines: Vec<Vec<Vec2>>,
    /// Whether any runs off the map, where nothing shows how the coast goes on.
    pub is_guess: bool,
}

struct End {
    at: Vec2,
    chain: usize,
    /// The shortest way to the map's edge.
    way_out: Vec2,
}

/// `half` is half the map's size.
pub(super) fn close(coast: &[Vec<LonLat>], georef: Georef, half: Vec2) -> Closures {
    // A line that two files both hold would join itself into a ring.
    let mut seen = BTreeSet::new();
    let is_new =
        |line: &&Vec<LonLat>| seen.insert(Vec::from_iter(line.iter().copied().map(rings::key)));
    let chains = rings::join(&Vec::from_iter(coast.iter().filter(is_new).cloned())).1;
    let chains: Vec<_> = chains.iter().map(|chain| placing::project(georef, chain)).collect();
    let ends: Vec<End> = (chains.iter().enumerate())
        .flat_map(|(chain, line)| [(chain, line[0]), (chain, line[line.len() - 1])])
        .filter(|(_, at)| at.abs().cmple(half).all())
        .map(|(chain, at)| End { at, chain, way_out: way_out(at, half) })
        .collect();
    let lengths: Vec<f32> = chains.into_iter().map(|chain| Line::new(chain).length()).collect();

    let (mut closures, mut is_closed) = (Closures::default(), vec![false; ends.len()]);
    for (a, b) in gaps(&ends, &lengths) {
        if !is_closed[a] && !is_closed[b] {
            (is_closed[a], is_closed[b]) = (true, true);
            closures.lines.push(vec![ends[a].at, ends[b].at]);
        }
    }
    for (end, _) in ends.iter().zip(is_closed).filter(|(_, is_closed)| !is_closed) {
        let beyond = end.way_out + end.way_out.normalize_or_zero();
        closures.lines.push(vec![end.at, end.at + beyond]);
        closures.is_guess = true;
    }
    closures
}

fn way_out(at: Vec2, half: Vec2) -> Vec2 {
    let room = half - at.abs();
    (if room.x < room.y { Vec2::X } else { Vec2::Y }) * room * at.signum()
}

/// The pairs of ends that are nearer to each other than to the edge, shortest first.
fn gaps(ends: &[End], chain_lengths: &[f32]) -> Vec<(usize, usize)> {
    let entry = |(index, end): (usize, &End)| GeomWithData::new(end.at.to_array(), index);
    let tree = RTree::bulk_load(ends.iter().enumerate().map(entry).collect());
    let width = |&(a, b): &(usize, usize)| ends[a].at.distance(ends[b].at);
    let is_gap = |pair @ &(a, b): &(usize, usize)| {
        let (chain, by_edge) = (ends[a].chain, ends[a].way_out.length() + ends[b].way_out.length());
        width(pair) < by_edge
            && (chain != ends[b].chain || width(pair) * LENGTHS_PER_GAP < chain_lengths[chain])
    };
    let pairs = ends.iter().enumerate().flat_map(|(index, end)| {
        let others =
            tree.nearest_neighbor_iter(end.at.to_array()).filter(move |it| it.data != index);
        others.take(ENDS_TRIED).map(move |other| (index, other.data))
    });
    let mut gaps: Vec<_> = pairs.filter(is_gap).collect();
    gaps.sort_by(|a, b| width(a).total_cmp(&width(b)));
    gaps
}
