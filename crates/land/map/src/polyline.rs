//! Adds points to lines, takes them out again, and finds where lines end.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

/// Thinning looks at this many points at a time, which keeps its time linear.
const THINNED_RUN: usize = 64;

/// What tells two points apart.
pub(crate) type Key = [u32; 2];

pub(crate) fn key(at: Vec2) -> Key {
    (at + 0.0).to_array().map(f32::to_bits)
}

/// The same line, with no segment longer than `step` says for it.
pub(crate) fn densify(points: &[Vec2], step: impl Fn([Vec2; 2]) -> f32) -> Vec<Vec2> {
    let starts = points.windows(2).flat_map(|pair| {
        let count = (pair[0].distance(pair[1]) / step([pair[0], pair[1]])).ceil();
        (0..count as u32).map(move |index| pair[0] + (pair[1] - pair[0]) * (index as f32 / count))
    });
    starts.chain(points.last().copied()).collect()
}

/// Fewer of its points, on a line that strays from it by `slack` at most.
pub(crate) fn thin(points: &[Vec3], slack: f32) -> Vec<Vec3> {
    thin_in_runs(points, slack, THINNED_RUN)
}

/// The end of every `run` is kept, which bounds the work.
fn thin_in_runs(points: &[Vec3], slack: f32, run: usize) -> Vec<Vec3> {
    let last = points.len() - 1;
    let runs = (0..last).step_by(run).map(|first| (first, last.min(first + run)));
    let (mut waiting, mut kept): (Vec<_>, _) = (runs.rev().collect(), vec![points[0]]);
    while let Some((first, end)) = waiting.pop() {
        let span = points[end] - points[first];
        let stray = |index: usize| {
            let offset = points[index] - points[first];
            let share = (offset.dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0);
            (offset.distance(span * share), index)
        };
        match (first + 1..end).map(stray).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((away, index)) if away > slack => waiting.extend([(index, end), (first, index)]),
            _ => kept.push(points[end]),
        }
    }
    kept
}

/// The same for a line on the map.
pub fn simplified(line: &[Vec2], slack: f32) -> Vec<Vec2> {
    if line.len() < 3 {
        return line.to_vec();
    }
    let points: Vec<Vec3> = line.iter().map(|at| at.extend(0.0)).collect();
    thin_in_runs(&points, slack, 16 * THINNED_RUN).into_iter().map(Vec3::truncate).collect()
}

/// The points that no other point of any line shares. An end among them is a loose end.
pub(crate) fn unshared(points: impl Iterator<Item = Vec2>) -> BTreeSet<Key> {
    let mut is_alone = BTreeMap::new();
    for at in points {
        is_alone.entry(key(at)).and_modify(|it| *it = false).or_insert(true);
    }
    is_alone.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}
