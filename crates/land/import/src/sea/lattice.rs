//! A terrain's vertices, by their indices, and the sets and distances among them.

use std::collections::VecDeque;

use dragnet_map::{CELL_M, Terrain};
use glam::{IVec2, Vec2};

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub is_sea: bool,
    /// How many vertices from the shore.
    pub steps: u16,
}

impl Side {
    pub fn away_m(self) -> f32 {
        f32::from(self.steps) * CELL_M
    }
}

pub(super) struct Lattice {
    pub size: IVec2,
    pub corner: Vec2,
}

impl Lattice {
    pub fn of(terrain: &Terrain) -> Self {
        Self { size: terrain.vertices(), corner: terrain.vertex_position(IVec2::ZERO) }
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn vertex(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    pub fn position(&self, index: usize) -> Vec2 {
        self.corner + self.vertex(index).as_vec2() * CELL_M
    }

    pub fn index(&self, vertex: IVec2) -> Option<usize> {
        (vertex.min_element() >= 0 && vertex.cmplt(self.size).all())
            .then(|| (vertex.y * self.size.x + vertex.x) as usize)
    }

    pub fn nearest(&self, at: Vec2) -> usize {
        let vertex = ((at - self.corner) / CELL_M).round().as_ivec2();
        self.index(vertex.clamp(IVec2::ZERO, self.size - 1)).unwrap_or(0)
    }

    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let vertex = self.vertex(index);
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .into_iter()
            .filter_map(move |it| self.index(vertex + it))
    }

    pub fn reaches_edge(&self, region: &[usize]) -> bool {
        region.iter().any(|&index| self.neighbours(index).count() < 4)
    }

    /// Visits each connected set of the vertices that pass a test.
    pub fn regions(&self, belongs: impl Fn(usize) -> bool, mut visit: impl FnMut(&[usize])) {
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

    /// Each vertex's side, and how far it is from the edge of a sea.
    pub fn sides(&self, sea: &[bool]) -> Vec<Side> {
        let wet = (0..self.count()).filter(|&index| sea[index]);
        let edges = wet
            .flat_map(|wet| self.neighbours(wet).filter(|&it| !sea[it]).map(move |dry| (wet, dry)));
        self.spread(edges.flat_map(|(wet, dry)| [(wet, true), (dry, false)]))
    }

    /// Gives each vertex the side of the nearest of some vertices, each with whether it is sea.
    pub fn spread(&self, shore: impl IntoIterator<Item = (usize, bool)>) -> Vec<Side> {
        let mut sides = vec![Side { is_sea: false, steps: u16::MAX }; self.count()];
        let mut front = VecDeque::new();
        for (index, is_sea) in shore {
            sides[index] = Side { is_sea, steps: 0 };
            front.push_back(index);
        }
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
