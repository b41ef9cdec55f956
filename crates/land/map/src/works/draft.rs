//! A map to which things are being added.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec2;

use super::carriageways::Carriageways;
use crate::build::close;
use crate::map::MapData;
use crate::{Barrier, Closure, Gate, MAX_BARRIER_HEIGHT_M, Map};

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

    /// The new map. A new gate on a road is made as wide as the road, and a road is closed where a new barrier stands on it.
    pub fn finish(mut self) -> Map {
        let roads = Carriageways::of(self.before);
        let old: BTreeSet<_> = self.before.scenery().gates.iter().map(|it| &it.name).collect();
        for gate in self.data.scenery.gates.iter_mut().filter(|it| !old.contains(&it.name)) {
            gate.width = roads.width_for(gate, &self.barriers);
        }
        let barred = roads.barred_by(&self.barriers, &self.data.scenery.gates);
        if !barred.is_empty() {
            self.data.links = close(&self.data.links, &barred, Closure::Barred);
        }
        self.data.scenery.barriers.append(&mut self.barriers);
        Map::new(self.data)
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
