//! A map to which things are being added.

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use crate::build::close;
use crate::map::MapData;
use crate::ribbon::Segment;
use crate::{
    Barrier, Block, Buckets, Closure, Gate, MAX_BARRIER_HEIGHT_M, Map, nearest_on_segment,
};

const BUCKET_M: f32 = 64.0;
/// What is this far above the terrain is raised. It is looked for at that spacing.
const RAISED_M: f32 = 0.4;
const SAMPLE_M: f32 = 1.0;

/// Whatever is added must lie on the map, and have finite figures.
pub struct Works<'a> {
    pub(super) before: &'a Map,
    pub(super) data: MapData,
    /// They are kept apart until the end, since a compound clears the map's own barriers away.
    pub(super) barriers: Vec<Barrier>,
    /// The corners of each new compound.
    pub(super) yards: Vec<(Vec2, Vec2)>,
}

impl<'a> Works<'a> {
    pub fn on(map: &'a Map) -> Self {
        Self { before: map, data: map.data.clone(), barriers: Vec::new(), yards: Vec::new() }
    }

    /// Where it crosses a bridge or a raised road, it is made that much taller, so that it bars that too.
    pub fn add_barrier(&mut self, barrier: Barrier) {
        let raised = |ends| raised_stretches(self.before, ends);
        self.barriers
            .extend(barrier.without(|ends| raised(ends).into_iter().map(|it| it.0).collect()));
        for [from, to] in barrier.segments() {
            self.barriers.extend(raised([from, to]).into_iter().map(|(shares, lift)| Barrier {
                kind: barrier.kind,
                along: vec![from.lerp(to, shares.start), from.lerp(to, shares.end)],
                height: (barrier.height + lift).min(MAX_BARRIER_HEIGHT_M),
            }));
        }
    }

    pub fn add_gate(&mut self, gate: Gate) {
        self.data.scenery.gates.push(gate);
    }

    pub fn gates(&self) -> &[Gate] {
        &self.data.scenery.gates
    }

    /// For each point, the nearest spot within `reach` that is on a barrier, old or new.
    pub fn spots_on_barriers(&self, points: &[Vec2], reach: f32) -> Vec<Option<Vec2>> {
        Barrier::nearest_spots(
            self.data.scenery.barriers.iter().chain(&self.barriers),
            points,
            reach,
        )
    }

    /// The new map. A road is closed where a new barrier crosses it with no gate.
    pub fn finish(mut self) -> Map {
        let pieces = self.barriers.iter().flat_map(Barrier::segments);
        let bounds: Vec<_> = pieces.map(|[a, b]| (a.min(b), a.max(b))).collect();
        let new = Buckets::new(BUCKET_M, &bounds);
        self.data.scenery.barriers.append(&mut self.barriers);
        let map = Map::new(self.data);
        let mut barred = Segment::all(map.ribbons());
        barred.retain(|segment| {
            let (min, max) = segment.bounds(map.ribbons());
            let [from, to] = segment.ends(map.ribbons()).map(|station| station.at);
            let bars = |panel: &Block| {
                let along = nearest_on_segment(panel.plan.centre, from.xz(), to.xz()).1;
                (panel.barrier().is_some() && panel.gate.is_none())
                    && panel.plan.is_crossed_by(from.xz(), to.xz())
                    && panel.is_level_with(from.lerp(to, along))
            };
            !new.within(min, max).is_empty() && map.solids().within(min, max).any(bars)
        });
        if barred.is_empty() {
            return map;
        }
        Map::new(MapData { links: close(&map.data.links, &barred, Closure::Barred), ..map.data })
    }
}

/// The shares of a line that pass over something raised, each with the most that it is raised by.
fn raised_stretches(map: &Map, [from, to]: [Vec2; 2]) -> Vec<(Range<f32>, f32)> {
    let count = (from.distance(to) / SAMPLE_M).ceil().max(1.0);
    let mut found: Vec<(Range<f32>, f32)> = Vec::new();
    for step in (0..=count as u32).map(|it| it as f32) {
        let at = from.lerp(to, step / count);
        let lift = map.on_top(at).y - map.terrain().height(at);
        let shares = ((step - 2.0) / count).max(0.0)..((step + 2.0) / count).min(1.0);
        match found.last_mut() {
            _ if lift < RAISED_M => {}
            Some(last) if last.0.end >= shares.start => {
                *last = (last.0.start..shares.end, last.1.max(lift))
            }
            _ => found.push((shares, lift)),
        }
    }
    found
}
