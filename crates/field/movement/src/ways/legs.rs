//! Turns a chain of regions into legs, each short enough for a search of the grid.

use dragnet_map::samples;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::tiles::{Crossing, FINE_M, cell_of};

/// The longest leg, which bounds the work of that search.
pub(super) const LEG_M: f32 = 120.0;
/// The longest short cut over plain ground.
const MAX_CUT_M: f32 = 800.0;

/// A point that a way passes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub at: Vec3,
    /// From the start.
    pub metres: f32,
    /// What it has just got through, to be there.
    pub crossing: Option<Crossing>,
}

impl Footpaths {
    /// The first stop is the start. A gate or a fence gets a leg of its own, from one side of it to the other.
    pub(super) fn legs_along(&self, stops: &[Stop]) -> Vec<Vec2> {
        let (mut legs, mut rest) = (Vec::new(), stops);
        while let [from, next, ..] = rest {
            let target = |stop: &Stop| stop.crossing.map_or(stop.at, |it| it.sides[0]).xz();
            let is_one_leg = |pair: &&[Stop]| {
                let metres =
                    pair[0].metres - from.metres + pair[0].at.xz().distance(target(&pair[1]));
                pair[0].crossing.is_none()
                    && (metres <= LEG_M
                        || (metres <= MAX_CUT_M
                            && self.is_plain_between(from.at.xz(), target(&pair[1]))))
            };
            let skipped = rest[1..].windows(2).take_while(is_one_leg).count();
            let to = if skipped == 0 { next } else { &rest[1 + skipped] };
            legs.extend(samples(from.at.xz(), target(to), LEG_M));
            legs.extend(to.crossing.map(|it| it.sides[1].xz()));
            rest = &rest[1 + skipped..];
        }
        legs
    }

    pub(super) fn is_plain_between(&self, from: Vec2, to: Vec2) -> bool {
        let mut points = samples(from, to, 2.0 * FINE_M).chain([from]);
        points.all(|at| self.is_plain(self.tiles.of_cell(cell_of(at))))
    }
}
