//! Spreads the search for one leg's corners over ticks, so that a long one makes no tick late.
//!
//! Each walker has his own budget. With a shared one, what he cannot know would delay him.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Footpaths;
use crate::grid_search::Search;

/// The steps of the first tick, and the most of any. Most searches end within the first.
const STEPS_A_TICK: (u32, u32) = (250, 2_000);
/// Each further tick gets one step more for this many that have been taken.
const GROWTH: u32 = 4;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Planning {
    from: Vec3,
    steps: u32,
    /// After a load it is made again, by taking the same steps.
    #[serde(skip)]
    search: Option<Box<Search>>,
}

impl Planning {
    /// Does one tick's share. Gives the corners, if that ends the search.
    pub fn advance(
        &mut self,
        (from, to, height): (Vec3, Vec2, Option<f32>),
        footpaths: &Footpaths,
    ) -> Option<Vec<Vec2>> {
        if self.from != from {
            *self = Self { from, ..Self::default() };
        }
        let share = (STEPS_A_TICK.0 + self.steps / GROWTH).min(STEPS_A_TICK.1);
        self.steps = self.steps.saturating_add(share);
        let search = self.search.get_or_insert_with(|| footpaths.leg(from, to, height).into());
        let corners = search.advance(&footpaths.fine_grid(), self.steps)?.to_vec();
        *self = Self::default();
        Some(corners)
    }
}
