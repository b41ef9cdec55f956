//! A sparse symmetric system, factored so that it can be solved for many right-hand sides.

use super::elimination::{Lists, order};

/// The unknowns in the order that they were eliminated.
pub(super) struct Factor {
    pivots: Vec<u32>,
    diagonal: Vec<f64>,
    /// The unknowns that were left at each one's turn, in order of index.
    columns: Lists<u32>,
    /// Its entries for those, divided by its diagonal.
    ratios: Vec<f64>,
}

impl Factor {
    /// `rows` holds the entries off the diagonal.
    pub fn of(diagonal: &[f64], rows: &[Vec<(u32, f64)>]) -> Self {
        let (pivots, mut left) =
            order(rows.iter().map(|row| row.iter().map(|it| it.0).collect()).collect());
        let mut step_of = vec![0; pivots.len()];
        (0..).zip(&pivots).for_each(|(step, &pivot)| step_of[pivot as usize] = step);
        left.items.iter_mut().for_each(|it| *it = step_of[*it as usize]);
        for step in 0..pivots.len() {
            let span = left.span(step);
            left.items[span].sort_unstable();
        }
        let start = |step: usize, row: &mut [f64]| {
            let pivot = pivots[step] as usize;
            rows[pivot].iter().for_each(|&(it, value)| row[step_of[it as usize] as usize] = value);
            diagonal[pivot]
        };
        let (diagonal, mut ratios) = eliminate(&left, start);
        let mut row = Vec::new();
        for step in 0..pivots.len() {
            let span = left.span(step);
            row.extend(span.clone().map(|at| (pivots[left.items[at] as usize], ratios[at])));
            row.sort_unstable_by_key(|entry| entry.0);
            span.zip(row.drain(..)).for_each(|(at, entry)| (left.items[at], ratios[at]) = entry);
        }
        Self { pivots, diagonal, columns: left, ratios }
    }

    /// Turns a right-hand side into its answer.
    pub fn solve(&self, values: &mut [f64]) {
        let steps = || self.pivots.iter().zip(self.columns.bounds.windows(2));
        let row = |bounds: &[u32]| {
            let span = bounds[0] as usize..bounds[1] as usize;
            self.columns.items[span.clone()].iter().zip(&self.ratios[span])
        };
        for (&pivot, bounds) in steps() {
            let value = values[pivot as usize];
            row(bounds).for_each(|(&other, ratio)| values[other as usize] -= ratio * value);
        }
        for ((&pivot, bounds), diagonal) in steps().zip(&self.diagonal).rev() {
            let known: f64 =
                row(bounds).map(|(&other, ratio)| ratio * values[other as usize]).sum();
            values[pivot as usize] = values[pivot as usize] / diagonal - known;
        }
    }
}

/// Gaussian elimination, a row at a time. `later` has the steps that each row has entries for.
/// `start` writes a row's own entries by step, and gives its diagonal.
fn eliminate(later: &Lists<u32>, start: impl Fn(usize, &mut [f64]) -> f64) -> (Vec<f64>, Vec<f64>) {
    let (earlier, steps) = (transposed(later), later.bounds.len() - 1);
    let (mut diagonal, mut ratios) = (Vec::with_capacity(steps), vec![0.0; later.items.len()]);
    // How far each earlier row has been used.
    let (mut row, mut next) = (vec![0.0; steps], later.bounds.clone());
    for step in 0..steps {
        let mut own = start(step, &mut row);
        for before in earlier.get(step).iter().map(|&it| it as usize) {
            let (at, end) = (next[before] as usize, later.span(before).end);
            next[before] += 1;
            let scale = ratios[at] * diagonal[before];
            own -= scale * ratios[at];
            let rest = later.items[at + 1..end].iter().zip(&ratios[at + 1..end]);
            rest.for_each(|(&column, ratio)| row[column as usize] -= scale * ratio);
        }
        for at in later.span(step) {
            ratios[at] = std::mem::take(&mut row[later.items[at] as usize]) / own;
        }
        diagonal.push(own);
    }
    (diagonal, ratios)
}

/// For each number, the lists that hold it, in order.
fn transposed(lists: &Lists<u32>) -> Lists<u32> {
    let mut bounds = vec![0; lists.bounds.len()];
    lists.items.iter().for_each(|&it| bounds[it as usize + 1] += 1);
    (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
    let (mut items, mut next) = (vec![0; lists.items.len()], bounds.clone());
    for list in 0..bounds.len() - 1 {
        for &number in lists.get(list) {
            items[next[number as usize] as usize] = list as u32;
            next[number as usize] += 1;
        }
    }
    Lists { items, bounds }
}
