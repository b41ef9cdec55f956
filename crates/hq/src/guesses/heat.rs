//! Adds the guesses up over a grid, for plots and viewers.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_signals::core::SimWorld;
use dragnet_view::HeatCell;

use super::Guesses;
use crate::coverage::{Cell, cell_of, centre_of};
use crate::{Belief, Briefing};

const CELL_M: f32 = 100.0;
const MOST_CELLS: usize = 500;

/// A belief's guesses share its confidence between them.
pub(crate) fn heat_map(world: &World) -> Vec<HeatCell> {
    let (now, rules) = (world.now(), &world.resource::<Briefing>().belief);
    let mut cells = BTreeMap::<Cell, f32>::new();
    for (entity, belief) in world.each::<Belief>() {
        let held = world.get::<Guesses>(entity).and_then(|guesses| guesses.held.as_ref());
        let confidence = belief.confidence(now, rules);
        for (at, share) in held.into_iter().flat_map(|held| held.spread(now)) {
            *cells.entry(cell_of(at, CELL_M)).or_default() += share * confidence;
        }
    }
    let total: f32 = cells.values().sum();
    let mut cells: Vec<_> = cells.into_iter().filter(|cell| cell.1 > 0.0).collect();
    cells.sort_by(|a, b| b.1.total_cmp(&a.1));
    let view = |(cell, weight): (Cell, f32)| HeatCell {
        centre: centre_of(cell, CELL_M).into(),
        size: CELL_M,
        share: weight / total,
    };
    cells.into_iter().take(MOST_CELLS).map(view).collect()
}
