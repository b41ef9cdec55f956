//! Finds the shift that passes a closed stretch on the best ground, and nearest the vehicle.

use std::task::Poll;

use super::surroundings::Surroundings;

const STEP_M: f32 = 0.25;

pub(super) struct Lanes {
    first: f32,
    /// The ends of the stretches that are yet to be tried. The last goes first.
    lasts: Vec<f32>,
    /// How many lanes there are on each side of the course.
    each_side: usize,
    /// From the left: each one's cost and shift, or `None` if it is closed too.
    tried: Vec<Option<(f32, f32)>>,
}

impl Lanes {
    /// It tries the stretch up to the second of `lasts` if no lane passes the first.
    pub fn new(first: f32, lasts: [f32; 2], leeway: f32) -> Self {
        let mut lasts = vec![lasts[1], lasts[0]];
        lasts.dedup();
        Self { first, lasts, each_side: (leeway / STEP_M) as usize, tried: Vec::new() }
    }

    /// Tries one more. It is ready with `None` if no lane is clear.
    pub fn try_next(&mut self, surroundings: &Surroundings) -> Poll<Option<f32>> {
        let Some(&last) = self.lasts.last() else { return Poll::Ready(None) };
        let shift = (self.tried.len() as f32 - self.each_side as f32) * STEP_M;
        self.tried.push(cost(surroundings, (self.first, last), shift).map(|cost| (cost, shift)));
        if self.tried.len() > 2 * self.each_side {
            if let Some(best) = best(&std::mem::take(&mut self.tried)) {
                return Poll::Ready(Some(best));
            }
            self.lasts.pop();
        }
        Poll::Pending
    }
}

fn cost(surroundings: &Surroundings, (first, last): (f32, f32), shift: f32) -> Option<f32> {
    let stops = ((last - first) / 2.0).ceil().max(1.0);
    let footings = (0..=stops as u16).map(|stop| {
        surroundings.judge_lane(first + (last - first) * f32::from(stop) / stops, shift)
    });
    let worst = footings
        .map(|footing| footing.map(|footing| 3.0 * footing.strain + footing.unpaved))
        .try_fold(0.0, |worst: f32, cost| Some(worst.max(cost?)))?;
    Some(worst + shift.abs() + (shift - surroundings.cab.offset()).abs())
}

fn best(lanes: &[Option<(f32, f32)>]) -> Option<f32> {
    // A lane with a clear one on each side leaves room for error.
    let with_slack = |trio: &[Option<(f32, f32)>]| {
        let cramped = trio.iter().filter(|lane| lane.is_none()).count() as f32;
        trio[1].map(|(cost, shift)| (cost + cramped, shift))
    };
    lanes.windows(3).filter_map(with_slack).min_by(|a, b| a.0.total_cmp(&b.0)).map(|lane| lane.1)
}
