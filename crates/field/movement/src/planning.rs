//! Spreads a walker's searches over ticks, so that a long one makes no tick late.

use std::sync::{Arc, Mutex};

use dragnet_core::{Budget, Ticks};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::footpath::Footpaths;
use crate::grid_search::Search;

/// Most searches for a leg's corners end within the first tick.
const FOR_CORNERS: Budget = Budget { first: 250, most: 2_000, growth: 4 };
/// It starts low, since hundreds of patrols may be sent off on one tick.
const FOR_LEGS: Budget = Budget { first: 32, most: 500, growth: 32 };

/// The search for the legs of a whole walk. Copies of it share their work, and must be advanced on the same ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wayfinding {
    from: Vec2,
    to: Vec2,
    /// The time left until it begins.
    delay: Ticks,
    steps: u32,
    #[serde(skip)]
    search: Arc<Mutex<Option<Search>>>,
}

impl Wayfinding {
    pub fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to, delay: Ticks(0), steps: 0, search: Arc::default() }
    }

    pub(crate) fn after(self, delay: Ticks) -> Self {
        Self { delay, ..self }
    }

    /// Does one tick's share. Gives what [`Footpaths::legs`] would, if that ends the search.
    pub fn advance(&mut self, footpaths: &Footpaths) -> Option<Vec<Vec2>> {
        if self.delay > Ticks(0) {
            self.delay = self.delay - Ticks(1);
            return None;
        }
        self.steps = FOR_LEGS.after_a_tick(self.steps);
        let mut search = self.search.lock().ok()?;
        let search = search.get_or_insert_with(|| footpaths.walk(self.from, self.to));
        footpaths.legs_found(search, self.steps)
    }
}

/// The search for the corners of one leg.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Planning {
    from: Vec3,
    steps: u32,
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
        self.steps = FOR_CORNERS.after_a_tick(self.steps);
        let search = self.search.get_or_insert_with(|| footpaths.leg(from, to, height).into());
        let corners = search.advance(&footpaths.fine_grid(), self.steps)?.to_vec();
        *self = Self::default();
        Some(corners)
    }
}
