//! A map to which things are being added.

use glam::{Vec2, Vec3Swizzles};

use crate::build::close;
use crate::map::MapData;
use crate::ribbon::Segment;
use crate::{Barrier, Block, Buckets, Closure, Gate, Map, nearest_on_segment};

const BUCKET_M: f32 = 64.0;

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

    pub fn add_barrier(&mut self, barrier: Barrier) {
        self.barriers.push(barrier);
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
