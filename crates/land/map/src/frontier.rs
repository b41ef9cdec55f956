//! The queue of every best-first search that must stop between ticks and go on later.
//!
//! `pathfinding` serves searches that run to their end. Its own cannot be kept half done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The ways that a search has yet to try, cheapest first. Of equal costs the lowest number goes
/// first, and then the lowest detail, so the order never depends on when each was added.
#[derive(Clone, Debug, Default)]
pub struct Frontier<Detail: Ord = ()>(BinaryHeap<Reverse<(u64, Detail)>>);

impl<Detail: Ord> Frontier<Detail> {
    /// No cost is negative.
    #[inline]
    pub fn push(&mut self, cost: f32, number: u32, detail: Detail) {
        // The bits of such a float sort as it does, so one comparison orders both cost and number.
        self.0.push(Reverse((u64::from(cost.to_bits()) << 32 | u64::from(number), detail)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, u32, Detail)> {
        let Reverse((key, detail)) = self.0.pop()?;
        Some((f32::from_bits((key >> 32) as u32), key as u32, detail))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_goes_first_and_ties_go_by_number_and_then_by_detail() {
        let sorted = [(0.0, 9, 0), (0.5, 1, 3), (0.5, 2, 1), (0.5, 2, 2), (1e9, 0, 0)];
        let mut frontier = Frontier::default();
        for (cost, number, detail) in [3, 0, 4, 2, 1].map(|index| sorted[index]) {
            frontier.push(cost, number, detail);
        }
        assert!(std::iter::from_fn(|| frontier.pop()).eq(sorted));
    }
}
