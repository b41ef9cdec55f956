//! Spreads a walker's searches over ticks, so that a long one makes no tick late.
//!
//! After a change in the world a search takes its steps again, as it does after loading. So it ends
//! on the same tick either way, and a change far off delays nobody.

use std::sync::{Arc, Mutex};

use dragnet_core::{Budget, Ticks};
use dragnet_map::samples;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::grid_search::Search;
use super::region_search::{Errand, RegionSearch, Way};
use crate::footpaths::Footpaths;
use crate::means::Means;
use crate::stepping::{Gates, MAX_DROP_M, STEP_M, ground_at};
use crate::walls::leave_room;

/// Most searches for a leg's corners end within the first tick.
const FOR_CORNERS: Budget = Budget { first: 250, most: 2_000, growth: 4 };
/// It starts low, since hundreds of patrols may be sent off on one tick.
const FOR_LEGS: Budget = Budget { first: 32, most: 500, growth: 16 };
/// The most points that a search for corners opens, before it settles for the nearest that it got.
const FINE_BUDGET: usize = 16_000;
/// The way onto a bridge is by its end, which may be 200 m off.
const BRIDGE_BUDGET: usize = 32_000;
/// A change whose middle is this far from all that a search has seen makes no difference to it.
const FELT_M: f32 = 200.0;
/// A leg through a gate or a fence is no longer than this.
const CROSSING_M: f32 = 2.5;

/// The search for the legs of a whole walk. Copies of it share their work, and must be advanced on the same ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wayfinding {
    errand: Errand,
    /// The time left until it begins.
    delay: Ticks,
    steps: u32,
    /// With the revision of the world that it went by.
    #[serde(skip)]
    search: Arc<Mutex<Option<(RegionSearch, usize)>>>,
}

impl Wayfinding {
    pub fn new(errand: Errand) -> Self {
        Self { errand, delay: Ticks(0), steps: 0, search: Arc::default() }
    }

    pub(crate) fn after(self, delay: Ticks) -> Self {
        Self { delay, ..self }
    }

    /// Does one tick's share. Gives the way, if that ends the search.
    pub fn advance(&mut self, footpaths: &Footpaths) -> Option<Way> {
        if self.delay > Ticks(0) {
            self.delay = self.delay - Ticks(1);
            return None;
        }
        self.steps = FOR_LEGS.after_a_tick(self.steps);
        self.search_up_to(footpaths, self.steps)
    }

    /// Does a `part`, from 0 to 1, of the work of the next few shares, for someone who takes them all at once.
    /// That changes nothing but when the work is done.
    pub fn work_ahead(&self, footpaths: &Footpaths, shares: usize, part: f32) {
        let last = (0..shares).fold(self.steps, |steps, _| FOR_LEGS.after_a_tick(steps));
        self.search_up_to(footpaths, self.steps + ((last - self.steps) as f32 * part) as u32);
    }

    fn search_up_to(&self, footpaths: &Footpaths, steps: u32) -> Option<Way> {
        let mut search = self.search.lock().ok()?;
        search.take_if(|it| it.1 != footpaths.revision());
        let (search, _) = search.get_or_insert_with(|| {
            (RegionSearch::new(footpaths, self.errand), footpaths.revision())
        });
        search.advance(footpaths, steps).cloned()
    }
}

/// The search for the corners of one leg.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Planning {
    from: Vec3,
    steps: u32,
    #[serde(skip)]
    search: Option<(Box<Search>, usize)>,
}

impl Planning {
    /// Does one tick's share. Gives the corners, if that ends the search. The last is as near to `to`
    /// as there is a way. A `height` says which is meant, where there are both a bridge and the ground under it.
    pub fn advance(
        &mut self,
        (from, to, height): (Vec3, Vec2, Option<f32>),
        (footpaths, means): (&Footpaths, Means),
    ) -> Option<Vec<Vec2>> {
        if footpaths.is_crossing(from, to, means) {
            *self = Self::default();
            return Some(vec![to]);
        }
        if self.from != from {
            *self = Self { from, ..Self::default() };
        }
        self.steps = FOR_CORNERS.after_a_tick(self.steps);
        self.search.take_if(|it| {
            it.1 != footpaths.revision()
                && footpaths.has_changed(it.1, from.xz(), it.0.extent() + FELT_M)
        });
        let (search, revision) =
            self.search.get_or_insert_with(|| (footpaths.leg(from, to, height, means).into(), 0));
        *revision = footpaths.revision();
        let corners = search.advance(footpaths, self.steps)?.to_vec();
        *self = Self::default();
        Some(corners)
    }
}

impl Footpaths {
    /// Whether a leg is just that through a gate or a fence, which he can get through.
    fn is_crossing(&self, from: Vec3, to: Vec2, means: Means) -> bool {
        let is_crossed = |end: Vec3| {
            let mut near = self.blocks_at(Gates::Shut, from.midpoint(end));
            let panel = near.find(|it| it.plan.is_crossed_by(from.xz(), to));
            panel.is_some_and(|it| {
                means.gets_through(self.solids(), it) && self.is_only_in_the_way(it, from, end)
            })
        };
        from.xz().distance(to) <= CROSSING_M && is_crossed(ground_at(self.map(), from, to))
    }

    fn leg(&self, from: Vec3, to: Vec2, height: Option<f32>, means: Means) -> Search {
        // A goal inside a building, or in deep water, would cost the whole budget to give up on.
        let mut nearer = [to].into_iter().chain(samples(to, from.xz(), STEP_M));
        let is_firm = |at: Vec3| {
            self.is_footing(Gates::Shut, at)
                || (self.is_dry(at.xz())
                    && !self.map().is_too_steep(at)
                    && leave_room(self.walls_at(Gates::Shut, at), from.xz(), at.xz()))
        };
        let to = nearer.find(|&at| self.levels_at(at).into_iter().any(is_firm)).unwrap_or(to);
        let levels = self.levels_at(to);
        let has_two_levels = levels.iter().any(|it| levels[0].y - it.y > MAX_DROP_M);
        let height = height.filter(|_| has_two_levels);
        let height = height.map(|height| ground_at(self.map(), Vec3::Y * height, to).y);
        Search::new(
            from,
            to,
            height,
            (if height.is_some() { BRIDGE_BUDGET } else { FINE_BUDGET }, Gates::ShutTo(means)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn working_ahead_changes_neither_a_way_nor_the_tick_that_finds_it() {
        let footpaths = Footpaths::new(Arc::new(dragnet_map::proving_ground()));
        let find = |errand: Errand, shares_ahead: usize| {
            let mut wayfinding = Wayfinding::new(errand);
            (1_u32..u32::MAX).find_map(|tick| {
                wayfinding.work_ahead(&footpaths, shares_ahead, 0.9);
                wayfinding.advance(&footpaths).map(|way| (tick, way.legs))
            })
        };
        let (places, mut longest) = (footpaths.map().places().values(), 0);
        for (&from, &to) in places.clone().zip(places.rev()).take(8) {
            let errand = Errand::new(footpaths.map().on_top(from), to, Means::Hands);
            let plain = find(errand, 0).unwrap();
            assert_eq!(find(errand, 5).unwrap(), plain, "{from} to {to}");
            longest = longest.max(plain.0);
        }
        assert!(longest > 5, "{longest}");
    }
}
