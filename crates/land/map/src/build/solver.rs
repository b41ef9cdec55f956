//! Sparse least squares with bounds, in plain arithmetic so that every machine gets the same bits.
//!
//! The normal equations are factored once, and bounds are met by the alternating direction method
//! of multipliers, which reuses that factor.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

const ROUNDS: usize = 120;

/// A sum of unknowns, each with a factor.
pub(super) type Terms<'a> = &'a [(usize, f64)];

/// Limits on a sum.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub min: f64,
    pub max: f64,
    /// How hard each round pulls; it changes how fast the answer comes, not the answer.
    pub stiffness: f64,
    /// The pull at which the bound gives way.
    pub strength: f64,
}

pub(super) struct LeastSquares {
    diagonal: Vec<f64>,
    /// The other entries of each row, sorted by column.
    rows: Vec<Vec<(usize, f64)>>,
    right: Vec<f64>,
    bounds: Vec<Bound>,
    bounded_sums: Sums,
}

impl LeastSquares {
    pub fn new(unknowns: usize) -> Self {
        Self {
            diagonal: vec![0.0; unknowns],
            rows: vec![Vec::new(); unknowns],
            right: vec![0.0; unknowns],
            bounds: Vec::new(),
            bounded_sums: Sums::default(),
        }
    }

    /// Adds `weight × (sum − target)²` to what is minimised.
    pub fn pull(&mut self, terms: Terms, target: f64, weight: f64) {
        for &(row, a) in terms {
            self.right[row] += weight * a * target;
            for &(column, b) in terms {
                if row == column {
                    self.diagonal[row] += weight * a * b;
                    continue;
                }
                let entries = &mut self.rows[row];
                match entries.binary_search_by_key(&column, |entry| entry.0) {
                    Ok(found) => entries[found].1 += weight * a * b,
                    Err(slot) => entries.insert(slot, (column, weight * a * b)),
                }
            }
        }
    }

    pub fn bound(&mut self, terms: Terms, bound: Bound) {
        self.pull(terms, 0.0, bound.stiffness);
        self.bounds.push(bound);
        self.bounded_sums.push(terms);
    }

    pub fn solve(self, start: Vec<f64>) -> Vec<f64> {
        let factor = factorise(self.diagonal, self.rows);
        let mut answer = start;
        let mut overshoots = vec![0.0; self.bounds.len()];
        for _ in 0..ROUNDS {
            let mut right = self.right.clone();
            let bounds = self.bounded_sums.iter().zip(&self.bounds);
            for ((terms, bound), overshoot) in bounds.zip(&mut overshoots) {
                let sum = *overshoot + terms.iter().map(|&(i, a)| a * answer[i]).sum::<f64>();
                let most = bound.strength / bound.stiffness;
                *overshoot = (sum - sum.clamp(bound.min, bound.max)).clamp(-most, most);
                for &(index, a) in terms {
                    right[index] += bound.stiffness * a * (sum - 2.0 * *overshoot);
                }
            }
            answer = substitute(&factor, right);
        }
        answer
    }
}

/// Many short sums in one allocation, since every round reads them all in order.
#[derive(Default)]
struct Sums {
    terms: Vec<(usize, f64)>,
    spans: Vec<Range<usize>>,
}

impl Sums {
    fn push(&mut self, terms: Terms) {
        self.spans.push(self.terms.len()..self.terms.len() + terms.len());
        self.terms.extend(terms);
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = Terms<'_>> + ExactSizeIterator {
        self.spans.iter().map(|span| &self.terms[span.clone()])
    }
}

/// The unknowns in the order that they were eliminated.
#[derive(Default)]
struct Factor {
    /// Each one's index and diagonal entry.
    pivots: Vec<(usize, f64)>,
    /// Each one's entries for the unknowns that were left, divided by its diagonal.
    rows: Sums,
}

/// Gaussian elimination, fewest neighbours first: on a road network that leaves almost no fill.
fn factorise(mut diagonal: Vec<f64>, mut rows: Vec<Vec<(usize, f64)>>) -> Factor {
    let mut queue: BinaryHeap<_> =
        rows.iter().enumerate().map(|(index, row)| Reverse((row.len(), index))).collect();
    let mut done = vec![false; rows.len()];
    let mut factor = Factor::default();
    let mut merged = Vec::new();
    while let Some(Reverse((degree, index))) = queue.pop() {
        if degree != rows[index].len() || std::mem::replace(&mut done[index], true) {
            continue;
        }
        let mut row = std::mem::take(&mut rows[index]);
        row.iter_mut().for_each(|entry| entry.1 /= diagonal[index]);
        for &(neighbour, ratio) in &row {
            let scale = ratio * diagonal[index];
            diagonal[neighbour] -= scale * ratio;
            subtract_row(&rows[neighbour], (&row, scale), [index, neighbour], &mut merged);
            std::mem::swap(&mut rows[neighbour], &mut merged);
            queue.push(Reverse((rows[neighbour].len(), neighbour)));
        }
        factor.pivots.push((index, diagonal[index]));
        factor.rows.push(&row);
    }
    factor
}

/// Writes `row − scale × pivot` to `out`, less the pivot's own column and the row's.
fn subtract_row(
    row: Terms,
    (pivot, scale): (Terms, f64),
    [gone, own]: [usize; 2],
    out: &mut Vec<(usize, f64)>,
) {
    out.clear();
    out.resize(row.len() + pivot.len(), (0, 0.0));
    let (mut read, mut written) = (0, 0);
    for &(column, value) in pivot {
        while let Some(&entry) = row.get(read).filter(|entry| entry.0 < column) {
            out[written] = entry;
            (read, written) = (read + 1, written + usize::from(entry.0 != gone));
        }
        let before = row.get(read).filter(|entry| entry.0 == column);
        out[written] = (column, before.map_or(0.0, |entry| entry.1) - scale * value);
        (read, written) =
            (read + usize::from(before.is_some()), written + usize::from(column != own));
    }
    out.truncate(written);
    out.extend(row[read..].iter().filter(|entry| entry.0 != gone));
}

fn substitute(factor: &Factor, mut values: Vec<f64>) -> Vec<f64> {
    let steps = || factor.pivots.iter().zip(factor.rows.iter());
    for (&(index, _), row) in steps() {
        let value = values[index];
        row.iter().for_each(|&(other, ratio)| values[other] -= ratio * value);
    }
    for (&(index, diagonal), row) in steps().rev() {
        let known: f64 = row.iter().map(|&(other, ratio)| ratio * values[other]).sum();
        values[index] = values[index] / diagonal - known;
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gap_between_points_pulled_apart(strength: f64) -> f64 {
        let mut problem = LeastSquares::new(2);
        problem.pull(&[(0, 1.0)], 0.0, 1.0);
        problem.pull(&[(1, 1.0)], 10.0, 1.0);
        let bound = Bound { min: -2.0, max: 2.0, stiffness: 1.0, strength };
        problem.bound(&[(1, 1.0), (0, -1.0)], bound);
        let answer = problem.solve(vec![0.0; 2]);
        answer[1] - answer[0]
    }

    #[test]
    fn a_bound_holds_until_the_pull_passes_its_strength() {
        assert!((gap_between_points_pulled_apart(100.0) - 2.0).abs() < 1e-6);
        assert!((gap_between_points_pulled_apart(1.0) - 8.0).abs() < 1e-6);
    }
}
