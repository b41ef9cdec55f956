//! Divides a map along its coastlines, which have the sea on their right.

use std::collections::BTreeMap;

use dragnet_map::CELL_M;
use glam::{IVec2, Vec2};

use super::lattice::Lattice;

/// The vertices on both sides of some lines, each with whether it is on the right.
pub(super) type Shore = BTreeMap<usize, bool>;

pub(super) fn beside(lattice: &Lattice, lines: &[Vec<Vec2>]) -> Shore {
    let mut nearest = BTreeMap::<usize, (f32, bool)>::new();
    for pair in lines.iter().flat_map(|line| line.windows(2)) {
        let [from, to] = [pair[0], pair[1]].map(|at| (at - lattice.corner) / CELL_M);
        // It crosses lines of the lattice that run one way, and then those that run the other.
        for (across, along) in [(0, 1), (1, 0)] {
            let line = |at: f32| (at.ceil() as i32).clamp(0, lattice.size[across]);
            for crossed in line(from[across].min(to[across]))..line(from[across].max(to[across])) {
                let at =
                    from.lerp(to, (crossed as f32 - from[across]) / (to - from)[across])[along];
                let is_next_sea = (to - from).perp()[along] > 0.0;
                for (step, is_sea) in [(at.floor(), !is_next_sea), (at.floor() + 1.0, is_next_sea)]
                {
                    let mut vertex = IVec2::splat(crossed);
                    vertex[along] = step as i32;
                    let Some(index) = lattice.index(vertex) else { continue };
                    let (found, known) = (((step - at).abs(), is_sea), nearest.entry(index));
                    known
                        .and_modify(|it| *it = if found.0 < it.0 { found } else { *it })
                        .or_insert(found);
                }
            }
        }
    }
    nearest.into_iter().map(|(index, (_, is_sea))| (index, is_sea)).collect()
}

/// Each part that the coast and its closures cut off is what most of its own shore says.
pub(super) fn sea_by_parts(lattice: &Lattice, shore: &Shore, closures: &[Vec<Vec2>]) -> Vec<bool> {
    let (mut says_sea, mut is_on_line) = (vec![0; lattice.count()], vec![false; lattice.count()]);
    beside(lattice, closures).keys().chain(shore.keys()).for_each(|&it| is_on_line[it] = true);
    shore.iter().for_each(|(&index, &is_sea)| says_sea[index] = if is_sea { 1_i8 } else { -1 });
    let mut sea: Vec<bool> = says_sea.iter().map(|&vote| vote > 0).collect();
    lattice.regions(
        |index| !is_on_line[index],
        |part| {
            let rim = || part.iter().flat_map(|&index| lattice.neighbours(index));
            let is_sea = rim().map(|index| i64::from(says_sea[index])).sum::<i64>() > 0;
            // The sea also takes its own side of a closure.
            let own = part.iter().copied().chain(rim().filter(|&index| says_sea[index] == 0));
            own.filter(|_| is_sea).for_each(|index| sea[index] = true);
        },
    );
    sea
}
