//! Sparse least squares with bounds, in plain arithmetic so that every machine gets the same bits.
//!
//! The normal equations are factored once, and bounds are met by the alternating direction method
//! of multipliers, which reuses that factor.

use super::elimination::Lists;
use super::factor::Factor;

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
    rows: Vec<Vec<(u32, f64)>>,
    right: Vec<f64>,
    bounds: Vec<Bound>,
    bounded_sums: Lists<(usize, f64)>,
}

impl LeastSquares {
    pub fn new(unknowns: usize) -> Self {
        Self {
            diagonal: vec![0.0; unknowns],
            rows: vec![Vec::new(); unknowns],
            right: vec![0.0; unknowns],
            bounds: Vec::new(),
            bounded_sums: Lists::default(),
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
                match entries.binary_search_by_key(&(column as u32), |entry| entry.0) {
                    Ok(found) => entries[found].1 += weight * a * b,
                    Err(slot) => entries.insert(slot, (column as u32, weight * a * b)),
                }
            }
        }
    }

    pub fn bound(&mut self, terms: Terms, bound: Bound) {
        self.pull(terms, 0.0, bound.stiffness);
        self.bounds.push(bound);
        self.bounded_sums.push(terms.iter().copied());
    }

    pub fn solve(self, start: Vec<f64>) -> Vec<f64> {
        let factor = Factor::of(&self.diagonal, &self.rows);
        let (mut answer, mut right) = (start, Vec::new());
        // Each bound's overshoot, and the most that it can be.
        let mut overshoots =
            Vec::from_iter(self.bounds.iter().map(|it| (0.0, it.strength / it.stiffness)));
        for _ in 0..ROUNDS {
            right.clone_from(&self.right);
            for (sum, (bound, &mut (ref mut overshoot, most))) in
                self.bounds.iter().zip(&mut overshoots).enumerate()
            {
                let terms = self.bounded_sums.get(sum);
                let sum = *overshoot + terms.iter().map(|&(i, a)| a * answer[i]).sum::<f64>();
                *overshoot = (sum - sum.clamp(bound.min, bound.max)).clamp(-most, most);
                for &(index, a) in terms {
                    right[index] += bound.stiffness * a * (sum - 2.0 * *overshoot);
                }
            }
            factor.solve(&mut right);
            std::mem::swap(&mut answer, &mut right);
        }
        answer
    }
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
