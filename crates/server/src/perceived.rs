//! Keeps track of which of the enemy the players may be shown.

use std::collections::{BTreeMap, BTreeSet};

use dragnet_sim::{Figure, Simulation, probe};

/// Lines of sight are dear, so each figure is looked at in one frame of so many.
const TURNS: u64 = 4;
/// Once it is perceived it is shown for so many frames, so that it does not flicker behind trees.
const LINGERING: u64 = 3 * TURNS;

#[derive(Default)]
pub(crate) struct Perceived {
    frame: u64,
    /// The last frame in which each is shown.
    until: BTreeMap<u64, u64>,
}

impl Perceived {
    /// Call it once for each frame.
    pub fn among(&mut self, figures: &[Figure], simulation: &Simulation) -> BTreeSet<u64> {
        self.frame += 1;
        let is_due = |id: &u64| {
            id % TURNS == self.frame % TURNS
                && self.until.get(id).is_none_or(|&until| until <= self.frame + TURNS)
        };
        let free = figures.iter().filter(|it| it.looks.riding.is_none()).map(|it| it.identity.id);
        let found = probe::perceived_by_escapees(simulation, free.filter(is_due));
        self.until.extend(found.into_iter().map(|id| (id, self.frame + LINGERING)));
        self.until.retain(|_, until| *until >= self.frame);
        self.until.keys().copied().collect()
    }
}
