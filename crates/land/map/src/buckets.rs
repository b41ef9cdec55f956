//! A uniform grid that finds the items near a place.

use glam::{IVec2, Vec2};

/// Item indices filed by the grid cells that their bounds touch.
#[derive(Clone, Debug)]
pub struct Buckets {
    corner: Vec2,
    cell_m: f32,
    cells: IVec2,
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Files each `(min, max)` box under its index.
    pub fn new(cell_m: f32, bounds: &[(Vec2, Vec2)]) -> Self {
        let (corner, far) =
            bounds.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        // On whole multiples, so that a line can be followed from cell to cell without the grid.
        let corner = (corner / cell_m).floor() * cell_m;
        let cells = ((far - corner) / cell_m).as_ivec2() + 1;
        let mut grid = Self { corner, cell_m, cells, starts: Vec::new(), items: Vec::new() };
        let mut ends = vec![0; cells.element_product() as usize + 1];
        for &(min, max) in bounds {
            grid.cells_within(min, max).for_each(|cell| ends[cell] += 1);
        }
        let mut total = 0;
        for end in &mut ends {
            total += *end;
            *end = total;
        }
        // Filling each cell from its end leaves that at its start.
        grid.items = vec![0; total as usize];
        for (item, &(min, max)) in bounds.iter().enumerate().rev() {
            grid.cells_within(min, max).for_each(|cell| {
                ends[cell] -= 1;
                grid.items[ends[cell] as usize] = item as u32;
            });
        }
        grid.starts = ends;
        grid
    }

    /// The items whose bounds may hold the point, in rising order.
    #[inline]
    pub fn at(&self, point: Vec2) -> &[u32] {
        let cell = self.cell_of(point);
        self.items_in((cell.y * self.cells.x + cell.x) as usize)
    }

    /// The items whose bounds may touch the box, in rising order and each once.
    pub fn within(&self, min: Vec2, max: Vec2) -> Vec<u32> {
        let mut found: Vec<u32> = self.lists_within(min, max).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The items whose bounds may come within `radius` of the point.
    pub fn around(&self, point: Vec2, radius: f32) -> Vec<u32> {
        self.within(point - radius, point + radius)
    }

    /// The items of each cell that the box touches.
    pub(crate) fn lists_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &[u32]> {
        self.cells_within(min, max).map(|cell| self.items_in(cell))
    }

    fn items_in(&self, cell: usize) -> &[u32] {
        &self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    fn cell_of(&self, point: Vec2) -> IVec2 {
        ((point - self.corner) / self.cell_m).as_ivec2().clamp(IVec2::ZERO, self.cells - 1)
    }

    fn cells_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = usize> + use<> {
        let (first, last, columns) = (self.cell_of(min), self.cell_of(max), self.cells.x);
        (first.y..=last.y)
            .flat_map(move |row| (first.x..=last.x).map(move |x| (row * columns + x) as usize))
    }
}
