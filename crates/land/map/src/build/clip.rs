//! Cuts barriers and paths off at the map's edge, and holds them to a map's limits.

use glam::{Vec2, Vec3Swizzles};

use crate::{Barrier, BarrierKind, Footway, MAX_BARRIER_KM, MAX_GATES, MAX_PATH_KM, Scenery};

impl Scenery {
    /// Leaves the barriers, gates and paths that are on a map of some size. Paths lose their heights.
    pub fn clip(&mut self, size: Vec2) {
        let half = size / 2.0;
        self.gates.retain(|gate| gate.at.abs().cmple(half).all());
        for whole in std::mem::take(&mut self.barriers) {
            let parts = parts_within(whole.along.clone(), half);
            self.barriers.extend(parts.map(|along| Barrier { along, ..whole }));
        }
        for whole in std::mem::take(&mut self.footways) {
            let parts = parts_within(whole.along.iter().map(|at| at.xz()).collect(), half);
            self.footways.extend(parts.map(|part| Footway::new(whole.kind, &part, whole.width)));
        }
    }

    pub fn barrier_km(&self) -> f32 {
        self.barriers.iter().fold(0.0, |sum, it| sum + it.length()) / 1000.0
    }

    pub fn path_km(&self) -> f32 {
        self.footways.iter().fold(0.0, |sum, it| sum + it.length()) / 1000.0
    }

    /// The error says what there is more of than a map file holds.
    pub fn check_limits(&self) -> Result<(), String> {
        let counts = [
            (self.barrier_km(), MAX_BARRIER_KM, "km of walls, fences, hedges and cliffs"),
            (self.path_km(), MAX_PATH_KM, "km of paths"),
            (self.gates.len() as f32, MAX_GATES as f32, "gates"),
        ];
        counts.into_iter().find(|it| it.0 > it.1).map_or(Ok(()), |(count, limit, what)| {
            Err(format!("the map would have {} {what}, and the limit is {limit}", count.ceil()))
        })
    }
}

pub(super) fn parts_within(line: Vec<Vec2>, half: Vec2) -> impl Iterator<Item = Vec<Vec2>> {
    let outside = |[from, to]: [Vec2; 2]| {
        if from.abs().max(to.abs()).cmple(half).all() {
            return Vec::new();
        }
        let span = Vec2::select(from.cmpeq(to), Vec2::splat(1e-9), to - from);
        let (one, other) = ((-half - from) / span, (half - from) / span);
        vec![f32::MIN..one.min(other).max_element(), one.max(other).min_element()..f32::MAX]
    };
    Barrier::new(BarrierKind::Fence, line).without(outside).into_iter().filter_map(move |part| {
        let mut points: Vec<_> = part.along.iter().map(|at| at.clamp(-half, half)).collect();
        points.dedup();
        (points.len() > 1).then_some(points)
    })
}
