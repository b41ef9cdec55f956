//! Adds the guesses up over a grid, for plots and viewers.

use std::collections::BTreeMap;

use dragnet_signals::core::Ticks;
use dragnet_view::HeatCell;

use super::Batch;
use crate::coverage::{Cell, cell_of, centre_of};

const CELL_M: f32 = 100.0;
const MOST_CELLS: usize = 500;

/// Each belief's guesses share its confidence between them.
pub(crate) fn heat_map<'a>(
    beliefs: impl Iterator<Item = (&'a Batch, f32)>,
    now: Ticks,
) -> Vec<HeatCell> {
    let mut cells = BTreeMap::<Cell, f32>::new();
    for (batch, confidence) in beliefs {
        for (at, share) in batch.spread(now) {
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
