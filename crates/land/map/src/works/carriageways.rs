//! Where new barriers stand on roads. Drivers take an open road to be clear, so it must be.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3Swizzles};

use crate::ribbon::Segment;
use crate::{Barrier, Buckets, Gate, MAX_GATE_WIDTH_M, Map, nearest_on_segment, samples};

const BUCKET_M: f32 = 32.0;
const SAMPLE_M: f32 = 0.5;
/// A gate's posts stand this far outside the carriageway.
const POST_ROOM_M: f32 = 1.25;

pub(super) struct Carriageways<'a> {
    map: &'a Map,
    segments: Vec<Segment>,
    buckets: Buckets,
}

impl<'a> Carriageways<'a> {
    pub fn of(map: &'a Map) -> Self {
        let mut segments = Segment::all(map.ribbons());
        segments.retain(|it| !it.is_tunnel(map.ribbons()));
        let bounds: Vec<_> = segments.iter().map(|it| it.bounds(map.ribbons())).collect();
        Self { map, buckets: Buckets::new(BUCKET_M, &bounds), segments }
    }

    /// Those whose carriageway is within a margin of a point, each by its place in the list.
    fn under(&self, point: Vec2, margin: f32) -> impl Iterator<Item = u32> {
        self.buckets.at(point).iter().copied().filter(move |&index| {
            let [from, to] = self.segments[index as usize].ends(self.map.ribbons());
            nearest_on_segment(point, from.at.xz(), to.at.xz()).0.distance(point)
                < from.width.min(to.width) / 2.0 + margin
        })
    }

    /// The width that a gate needs, to span the road that its middle is on.
    pub fn width_for(&self, gate: &Gate, barriers: &[Barrier]) -> f32 {
        let is_on_road = |at: Vec2| self.under(at, POST_ROOM_M).next().is_some();
        if !is_on_road(gate.at) {
            return gate.width;
        }
        let holds_it = |&[from, to]: &[Vec2; 2]| {
            nearest_on_segment(gate.at, from, to).0.distance(gate.at) <= Gate::ON_BARRIER_M
        };
        let ways = barriers
            .iter()
            .flat_map(Barrier::segments)
            .filter(holds_it)
            .flat_map(|[a, b]| [a - b, b - a]);
        let to_edge = |way: Vec2| {
            let far = gate.at + way.normalize_or_zero() * MAX_GATE_WIDTH_M / 2.0;
            samples(gate.at, far, SAMPLE_M / 2.0)
                .find(|&at| !is_on_road(at))
                .unwrap_or(far)
                .distance(gate.at)
        };
        ways.map(|way| 2.0 * to_edge(way)).fold(gate.width, f32::max).min(MAX_GATE_WIDTH_M)
    }

    /// The pieces of road on which a barrier stands, outside any gate.
    pub fn barred_by(&self, barriers: &[Barrier], gates: &[Gate]) -> Vec<Segment> {
        let spans: Vec<_> =
            gates.iter().map(|it| (it.at - it.width / 2.0, it.at + it.width / 2.0)).collect();
        let gateways = Buckets::new(BUCKET_M, &spans);
        let is_in_gate = |at: Vec2| {
            gateways
                .at(at)
                .iter()
                .map(|&it| &gates[it as usize])
                .any(|it| it.at.distance(at) <= it.width / 2.0)
        };
        let points = barriers
            .iter()
            .flat_map(Barrier::segments)
            .flat_map(|[a, b]| samples(a, b, SAMPLE_M).chain([a]));
        let barred: BTreeSet<u32> =
            points.flat_map(|at| self.under(at, 0.0).filter(move |_| !is_in_gate(at))).collect();
        barred.into_iter().map(|index| self.segments[index as usize]).collect()
    }
}
