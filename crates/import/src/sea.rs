//! Tells the sea from the land: by coastlines, or failing those by height.

use std::collections::{BTreeMap, VecDeque};

use dragnet_map::{Blueprint, CELL_M, Terrain};
use glam::{IVec2, Vec2};

use crate::notes::Notes;
use crate::placing::road_points;

/// The sea's depth at the shore, and what each metre out adds, up to that.
const SEA_BED: (f32, f32, f32) = (0.5, 0.1, 3.0);
/// The least height of the shore, and how far inland that holds.
const DYKE_M: (f32, f32) = (0.8, 8.0);
/// How flat ground rises from the shore.
const BEACH_GRADE: f32 = 0.06;
/// Elevation files give the sea a height of exactly zero. Less of it than this is taken for land.
const SMALLEST_SEA_M2: f32 = 40_000.0;
/// Ground below zero is land, and no sea bed, if this many points of road are that far down on it.
const LOWLAND: (usize, f32) = (5, -0.5);

/// `is_flat` says that the ground's heights are made up, and may be shaped into beaches.
pub(crate) fn let_in(
    blueprint: &mut Blueprint,
    coast: &[Vec<Vec2>],
    is_flat: bool,
    notes: &mut Notes,
) {
    let roads = road_points(blueprint, |_| true);
    let (lattice, terrain) = (Lattice::of(&blueprint.terrain), &mut blueprint.terrain);
    let shore = match coast.is_empty() {
        true => lattice.shore_of(&sea_by_height(terrain, &roads)),
        false => lattice.beside(coast),
    };
    let mut sides = lattice.spread(shore);
    if !coast.is_empty() {
        let drowned = roads.iter().filter(|&&at| sides[lattice.nearest(at)].is_sea).count();
        if drowned * 4 > roads.len() * 3 {
            notes.say("the coastline was turned round, as the roads lay on its sea side");
            sides.iter_mut().for_each(|side| side.is_sea ^= true);
        }
    } else if sides.iter().any(|side| side.is_sea) {
        notes.say("the sea was guessed from the heights, as the data has no coastline");
    }
    terrain.shape_shore(|index, height| {
        let (is_sea, away) = (sides[index].is_sea, f32::from(sides[index].steps) * CELL_M);
        let height = match (is_sea, is_flat) {
            (true, _) => height.min(-(SEA_BED.0 + SEA_BED.1 * away).min(SEA_BED.2)),
            (false, true) => height.min(DYKE_M.0 + BEACH_GRADE * away),
            (false, false) if away <= DYKE_M.1 => height.max(DYKE_M.0),
            (false, false) => height,
        };
        (height, !is_sea)
    });
}

/// Wide flats at zero, and low ground that reaches the map's edge with no road on it.
fn sea_by_height(terrain: &Terrain, roads: &[Vec2]) -> Vec<bool> {
    let lattice = Lattice::of(terrain);
    let height = |index: usize| terrain.vertex_height(lattice.vertex(index));
    let is_wide = |region: &[usize]| region.len() as f32 * CELL_M * CELL_M >= SMALLEST_SEA_M2;
    let mut sunken: Vec<usize> = roads.iter().map(|&at| lattice.nearest(at)).collect();
    sunken.retain(|&index| height(index) < LOWLAND.1);
    sunken.sort_unstable();
    let mut sea = vec![false; lattice.count()];
    lattice.regions(
        |index| height(index) <= 0.001,
        |region| {
            let on_it = region.iter().filter(|index| sunken.binary_search(index).is_ok()).count();
            let is_open = region.iter().any(|&index| lattice.neighbours(index).count() < 4);
            if is_wide(region) && is_open && on_it < LOWLAND.0 {
                region.iter().for_each(|&index| sea[index] = true);
            }
        },
    );
    lattice.regions(
        |index| height(index).abs() <= 0.001,
        |region| {
            region.iter().filter(|_| is_wide(region)).for_each(|&index| sea[index] = true);
        },
    );
    sea
}

#[derive(Clone, Copy)]
struct Side {
    is_sea: bool,
    /// How many vertices from the shore.
    steps: u16,
}

/// A terrain's vertices, by their indices.
struct Lattice {
    size: IVec2,
    corner: Vec2,
}

impl Lattice {
    fn of(terrain: &Terrain) -> Self {
        Self { size: terrain.vertices(), corner: terrain.vertex_position(IVec2::ZERO) }
    }

    fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    fn vertex(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn index(&self, vertex: IVec2) -> Option<usize> {
        (vertex.min_element() >= 0 && vertex.cmplt(self.size).all())
            .then(|| (vertex.y * self.size.x + vertex.x) as usize)
    }

    fn nearest(&self, at: Vec2) -> usize {
        let vertex = ((at - self.corner) / CELL_M).round().as_ivec2();
        self.index(vertex.clamp(IVec2::ZERO, self.size - 1)).unwrap_or(0)
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let vertex = self.vertex(index);
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .into_iter()
            .filter_map(move |it| self.index(vertex + it))
    }

    /// Visits each connected set of the vertices that pass a test.
    fn regions(&self, belongs: impl Fn(usize) -> bool, mut visit: impl FnMut(&[usize])) {
        let mut seen = vec![false; self.count()];
        let mut take =
            |index: &usize| !std::mem::replace(&mut seen[*index], true) && belongs(*index);
        for first in 0..self.count() {
            let (mut region, mut done) = (Vec::from_iter(Some(first).filter(&mut take)), 0);
            while let Some(&index) = region.get(done) {
                region.extend(self.neighbours(index).filter(&mut take));
                done += 1;
            }
            if !region.is_empty() {
                visit(&region);
            }
        }
    }

    /// The vertices on both sides of the sea's edge, each with whether it is sea.
    fn shore_of(&self, sea: &[bool]) -> Vec<(usize, bool)> {
        let wet = (0..self.count()).filter(|&index| sea[index]);
        let edges = wet
            .flat_map(|wet| self.neighbours(wet).filter(|&it| !sea[it]).map(move |dry| (wet, dry)));
        edges.flat_map(|(wet, dry)| [(wet, true), (dry, false)]).collect()
    }

    /// The same for coastlines, which have the sea on their right.
    fn beside(&self, coast: &[Vec<Vec2>]) -> Vec<(usize, bool)> {
        let mut nearest = BTreeMap::<usize, (f32, bool)>::new();
        for pair in coast.iter().flat_map(|line| line.windows(2)) {
            let [from, to] = [pair[0], pair[1]].map(|at| (at - self.corner) / CELL_M);
            // It crosses lines of the lattice that run one way, and then those that run the other.
            for (across, along) in [(0, 1), (1, 0)] {
                let line = |at: f32| (at.ceil() as i32).clamp(0, self.size[across]);
                for crossed in
                    line(from[across].min(to[across]))..line(from[across].max(to[across]))
                {
                    let at =
                        from.lerp(to, (crossed as f32 - from[across]) / (to - from)[across])[along];
                    let is_next_sea = (to - from).perp()[along] > 0.0;
                    for (step, is_sea) in
                        [(at.floor(), !is_next_sea), (at.floor() + 1.0, is_next_sea)]
                    {
                        let mut vertex = IVec2::splat(crossed);
                        vertex[along] = step as i32;
                        let Some(index) = self.index(vertex) else { continue };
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

    /// Gives each vertex the side of the nearest shore, so a coastline with a gap lets no sea inland.
    fn spread(&self, shore: Vec<(usize, bool)>) -> Vec<Side> {
        let mut sides = vec![Side { is_sea: false, steps: u16::MAX }; self.count()];
        shore.iter().for_each(|&(index, is_sea)| sides[index] = Side { is_sea, steps: 0 });
        let mut front: VecDeque<usize> = shore.into_iter().map(|it| it.0).collect();
        while let Some(index) = front.pop_front() {
            for next in self.neighbours(index) {
                if sides[next].steps == u16::MAX {
                    sides[next] = Side { steps: sides[index].steps + 1, ..sides[index] };
                    front.push_back(next);
                }
            }
        }
        sides
    }
}
