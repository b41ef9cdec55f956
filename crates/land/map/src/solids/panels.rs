//! Cuts barriers into panels, which follow the ground, and open or break one by one.

use glam::{Vec2, Vec3};

use super::block::{Block, Stuff};
use crate::{Barrier, Buckets, Gate, Scenery, Terrain, nearest_on_segment};

/// The longest panel, and so the widest gap that one cut makes.
const PANEL_M: f32 = 3.0;
/// A panel reaches this far into the ground, so that a hollow leaves no gap under it.
const FOOTING_M: f32 = 1.0;
const SHORTEST_M: f32 = 0.01;
const BUCKET_M: f32 = 64.0;

pub(super) fn panels(scenery: &Scenery, terrain: &Terrain) -> Vec<Block> {
    let spots: Vec<_> = scenery.gates.iter().map(|it| (it.at, it.at)).collect();
    let (buckets, mut all) = (Buckets::new(BUCKET_M, &spots), Vec::new());
    for barrier in &scenery.barriers {
        let gates = gates_in(barrier, &scenery.gates, &buckets);
        for ends in barrier.segments() {
            for (ends, gate) in split_at_gates(ends, &gates) {
                all.extend(row(barrier, ends, terrain).map(|panel| Block { gate, ..panel }));
            }
        }
    }
    all
}

fn gates_in<'a>(barrier: &Barrier, gates: &'a [Gate], buckets: &Buckets) -> Vec<(u32, &'a Gate)> {
    let on = |[from, to]: [Vec2; 2]| {
        let reach = Gate::ON_BARRIER_M;
        let near = buckets.within(from.min(to) - reach, from.max(to) + reach).into_iter();
        near.map(|index| (index, &gates[index as usize])).filter(move |(_, gate)| {
            nearest_on_segment(gate.at, from, to).0.distance(gate.at) <= reach
        })
    };
    barrier.segments().flat_map(on).collect()
}

/// The parts of a segment, each with the gate that is within half its width of that part.
fn split_at_gates([from, to]: [Vec2; 2], gates: &[(u32, &Gate)]) -> Vec<([Vec2; 2], Option<u32>)> {
    let (heading, length) = ((to - from).normalize_or_zero(), from.distance(to));
    let span = |&(index, gate): &(u32, &Gate)| {
        let (along, aside) = (heading.dot(gate.at - from), heading.perp_dot(gate.at - from));
        let half = (gate.width * gate.width / 4.0 - aside * aside).max(0.0).sqrt();
        let (start, end) = ((along - half).max(0.0), (along + half).min(length));
        (start < end).then_some((start, end, Some(index)))
    };
    let mut spans: Vec<_> = gates.iter().filter_map(span).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut parts, mut done) = (Vec::new(), 0.0_f32);
    for (start, end, gate) in spans.into_iter().chain([(length, length, None)]) {
        for (until, gate) in [(start, None), (end, gate)] {
            if until - done > SHORTEST_M {
                parts.push(([done, until].map(|it| from + heading * it), gate));
                done = until;
            }
        }
    }
    parts
}

fn row(barrier: &Barrier, [from, to]: [Vec2; 2], terrain: &Terrain) -> impl Iterator<Item = Block> {
    let count = (from.distance(to) / PANEL_M).ceil();
    let foot = move |index: u32| {
        let at = from.lerp(to, index as f32 / count);
        Vec3::new(at.x, terrain.height(at) - FOOTING_M, at.y)
    };
    let (thickness, height) = (barrier.kind.thickness(), barrier.height + FOOTING_M);
    (0..count as u32).map(move |index| {
        let ends = [foot(index), foot(index + 1)];
        let mut panel = Block::along(ends, thickness, height, Stuff::Barrier(barrier.kind));
        // Neighbours overlap, so that a corner has no notch and a seam no slit.
        panel.plan.half_size.x += thickness / 2.0;
        panel
    })
}
