//! Where the next try at the roads' profiles must do better than the last.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3Swizzles};

use super::overlaps::OverlapId;
use super::solver::{Bound, LeastSquares};
use super::terraces::Terraces;
use crate::{Buckets, Station};

/// Within this of a fault, roads heed the ground less and smoothness more.
const FAULT_REACH_M: f32 = 40.0;
/// Where a test has failed, the grade and bank that roads are held to, and the earth for each failure.
const MENDED_GRADE: (f64, f64) = (0.2, 25.0);
const MENDED_BANK: f64 = 0.1;
const TERRACE_EARTH: f64 = 12.0;

#[derive(Default)]
pub(super) struct Mends {
    /// The faults that each try has found.
    faults: Vec<(Vec<Vec2>, Buckets)>,
    pub terraces: Terraces,
    /// Overlaps that a try has failed to part.
    pub cramped: BTreeSet<OverlapId>,
}

impl Mends {
    pub fn add_faults(&mut self, spots: Vec<Vec2>) {
        let bounds: Vec<_> =
            spots.iter().map(|&at| (at - FAULT_REACH_M, at + FAULT_REACH_M)).collect();
        self.faults.push((spots, Buckets::new(FAULT_REACH_M, &bounds)));
    }

    /// How many tries have found a fault at a point. It fades with the distance from them.
    pub fn urgency(&self, point: Vec2) -> f64 {
        let nearness = |(spots, buckets): &(Vec<Vec2>, Buckets)| {
            let near = buckets.at(point).iter().map(|&it| spots[it as usize].distance(point));
            near.map(|away| (2.0 - 2.0 * away / FAULT_REACH_M).min(1.0)).fold(0.0, f32::max)
        };
        self.faults.iter().map(nearness).sum::<f32>().into()
    }

    /// Whether any try has found a fault so near a point, up to [`FAULT_REACH_M`].
    pub fn has_fault_within(&self, point: Vec2, reach: f32) -> bool {
        self.faults.iter().any(|(spots, buckets)| {
            buckets.at(point).iter().any(|&it| spots[it as usize].distance(point) <= reach)
        })
    }

    /// Holds a ribbon to tighter limits where it has failed a test, and on its terraces.
    pub fn hold(
        &self,
        problem: &mut LeastSquares,
        (first, smoothing_m): (usize, f64),
        (ribbon, stations): (usize, &[Station]),
    ) {
        for (index, station) in stations[..stations.len() - 1].iter().enumerate() {
            let (height, ahead) = (first + index * 2, run_after(stations, index));
            let scale = smoothing_m * smoothing_m * ahead;
            let within = |most: f64, earth: f64| Bound {
                min: -most,
                max: most,
                stiffness: 4.0 * earth * scale,
                strength: earth * scale,
            };
            let grade = [(height + 2, 1.0 / ahead), (height, -1.0 / ahead)];
            let earth = MENDED_GRADE.1 * self.urgency(station.at.xz());
            if earth > 0.0 {
                problem.bound(&grade, within(MENDED_GRADE.0, earth));
                problem.bound(&[(height + 1, 1.0)], within(MENDED_BANK, earth));
            }
            if let Some((most, tries)) = self.terraces.at(ribbon, index) {
                problem.bound(&grade, within(most.into(), TERRACE_EARTH * f64::from(tries)));
            }
        }
    }
}

/// The distance to the next station, or from the last but one.
pub(super) fn run_after(stations: &[Station], index: usize) -> f64 {
    let index = index.min(stations.len() - 2);
    f64::from(stations[index].at.xz().distance(stations[index + 1].at.xz())).max(0.25)
}
