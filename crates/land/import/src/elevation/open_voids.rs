//! Finds the voids that could be the sea, which some files leave without heights.
//!
//! Each is judged whole, as the files have it. The part that a map's box cuts out says too little.

use std::collections::VecDeque;

use glam::{DVec2, IVec2};

use super::grid::{Grid, METRES_PER_DEGREE, SIDES};

/// A quarter of the ground round a sea is this near zero.
const SHORE_M: f32 = 12.0;
/// A void that opens this wide onto the edge of the data is no hole that the edge happens to cut.
const WIDE_OPENING_M: f64 = 3000.0;
/// How far in from the edge a sea reaches on average. Reprojecting a file leaves thinner borders.
const LEAST_REACH_M: f64 = 200.0;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    Hole,
    Open,
}

/// A source's index, and one of its cells.
type Cell = (usize, IVec2);

pub(super) struct OpenVoids<'a> {
    sources: &'a [Grid],
    marks: Vec<Vec<Mark>>,
}

/// The measures of one void.
#[derive(Default)]
struct Shape {
    area_m2: f64,
    /// The length of its outline along the edge of the data, and along known ground.
    opening_m: f64,
    rim_m: f64,
    low_rim_m: f64,
}

impl Shape {
    fn could_be_sea(&self) -> bool {
        (2.0 * self.opening_m > self.rim_m || self.opening_m > WIDE_OPENING_M)
            && self.area_m2 > LEAST_REACH_M * self.opening_m
            && 4.0 * self.low_rim_m > self.rim_m
    }
}

impl<'a> OpenVoids<'a> {
    pub fn new(sources: &'a [Grid]) -> Self {
        Self { sources, marks: vec![Vec::new(); sources.len()] }
    }

    /// Whether a place is in a void that could be the sea.
    pub fn holds(&mut self, place: DVec2) -> bool {
        let Some(cell) = self.locate(place).filter(|&cell| self.height(cell).is_nan()) else {
            return false;
        };
        if *self.mark(cell) == Mark::Unseen && self.flood(cell, Mark::Hole).could_be_sea() {
            self.flood(cell, Mark::Open);
        }
        *self.mark(cell) == Mark::Open
    }

    /// In the coarsest source, since a finer one is often a patch with voids all round.
    fn locate(&self, place: DVec2) -> Option<Cell> {
        let index = self.sources.iter().rposition(|it| it.cells_outside(place) <= 0.501)?;
        Some((index, self.sources[index].nearest(place)))
    }

    fn height(&self, (source, cell): Cell) -> f32 {
        self.sources[source].at(cell)
    }

    fn mark(&mut self, (source, cell): Cell) -> &mut Mark {
        self.marks[source].resize(self.sources[source].heights.len(), Mark::Unseen);
        &mut self.marks[source][self.sources[source].index(cell)]
    }

    /// Marks and measures a void, across the seams between files.
    fn flood(&mut self, first: Cell, mark: Mark) -> Shape {
        let grid = &self.sources[first.0];
        let squeeze = DVec2::new(libm::cos(grid.position(first.1).y.to_radians()), 1.0);
        let (mut shape, mut front) = (Shape::default(), VecDeque::from([first]));
        *self.mark(first) = mark;
        while let Some((source, cell)) = front.pop_front() {
            let grid = &self.sources[source];
            let cell_m = grid.step * squeeze * METRES_PER_DEGREE;
            shape.area_m2 += cell_m.element_product();
            for side in SIDES {
                let length_m = if side.x == 0 { cell_m.x } else { cell_m.y };
                let next = match grid.contains(cell + side) {
                    true => Some((source, cell + side)),
                    false => self.locate(grid.position(cell + side)),
                };
                match next.map(|next| (next, self.height(next))) {
                    None => shape.opening_m += length_m,
                    Some((next, height)) if height.is_nan() => {
                        let was = std::mem::replace(self.mark(next), mark);
                        front.extend((was != mark).then_some(next));
                    }
                    Some((_, height)) => {
                        shape.rim_m += length_m;
                        shape.low_rim_m += if height.abs() < SHORE_M { length_m } else { 0.0 };
                    }
                }
            }
        }
        shape
    }
}
