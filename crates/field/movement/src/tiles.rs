//! What is known of each tile of the map, for finding ways. It is all a cache.

use std::sync::OnceLock;

use glam::{IVec2, Vec2, Vec3};

/// The spacing of the grid that ways are found on, and the cells of it along a tile's side.
pub(crate) const FINE_M: f32 = 2.0;
pub(crate) const TILE_CELLS: i32 = 16;
pub(crate) const TILE_M: f32 = FINE_M * TILE_CELLS as f32;

#[derive(Default)]
pub(crate) struct Tile {
    /// Whether all of it can be walked on, at one level, with nothing in the way.
    pub is_plain: OnceLock<bool>,
    /// Points that the grid would miss, in doorways and on paths. Each is with its cell, in order of cell.
    pub extras: OnceLock<Vec<(IVec2, Vec2)>>,
    pub regions: OnceLock<Regions>,
    pub links: OnceLock<Vec<Link>>,
}

pub(crate) struct Regions {
    /// Where one can stand, in order of cell. A plain tile lists none.
    pub spots: Vec<Spot>,
    /// A point that stands for each region.
    pub middles: Vec<Vec3>,
}

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub cell: IVec2,
    pub at: Vec3,
    pub region: Region,
    /// Whether nothing is near it. No step between two such neighbours need be tried.
    pub is_free: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Region {
    pub tile: u32,
    pub index: u32,
}

/// A way from one region into another.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub from: Region,
    pub to: Region,
    pub crossing: Option<Crossing>,
}

/// A gate or a fence to get through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    /// Where one stands before it, and behind it.
    pub sides: [Vec3; 2],
    pub gate: Option<u32>,
    pub can_be_cut: bool,
}

pub(crate) struct Tiles {
    first: IVec2,
    count: IVec2,
    all: Vec<OnceLock<Box<Tile>>>,
}

impl Tiles {
    /// They reach two tiles past each edge, so that any tile of the map has its neighbours.
    pub fn new(map_size: Vec2) -> Self {
        let first = -(map_size / 2.0 / TILE_M).ceil().as_ivec2() - 2;
        let count = 1 - 2 * first;
        Self { first, count, all: (0..count.element_product()).map(|_| OnceLock::new()).collect() }
    }

    pub fn get(&self, tile: u32) -> &Tile {
        self.all[tile as usize].get_or_init(Box::default)
    }

    /// The nearest, for a cell that is far off the map.
    pub fn of_cell(&self, cell: IVec2) -> u32 {
        self.at_place(cell.div_euclid(IVec2::splat(TILE_CELLS)) - self.first)
    }

    pub fn first_cell(&self, tile: u32) -> IVec2 {
        (self.place_of(tile) + self.first) * TILE_CELLS
    }

    /// The corners of the box that holds its cells' points.
    pub fn bounds(&self, tile: u32) -> (Vec2, Vec2) {
        let min = (self.first_cell(tile).as_vec2() - 0.5) * FINE_M;
        (min, min + TILE_M)
    }

    /// It, and the eight round it.
    pub fn around(&self, tile: u32) -> impl Iterator<Item = u32> {
        block_of_nine(self.place_of(tile)).map(|place| self.at_place(place))
    }

    /// Forgets all that could follow from what is in a box.
    pub fn forget(&mut self, min: Vec2, max: Vec2) {
        let reach = 1.25 * TILE_M;
        let [first, last] =
            [min - reach, max + reach].map(|it| self.place_of(self.of_cell(cell_of(it))));
        for row in first.y..=last.y {
            let [from, to] = [first.x, last.x].map(|x| self.at_place(IVec2::new(x, row)) as usize);
            self.all[from..=to].fill_with(OnceLock::new);
        }
    }

    fn place_of(&self, tile: u32) -> IVec2 {
        IVec2::new(tile as i32 % self.count.x, tile as i32 / self.count.x)
    }

    fn at_place(&self, place: IVec2) -> u32 {
        let place = place.clamp(IVec2::ZERO, self.count - 1);
        (place.y * self.count.x + place.x) as u32
    }
}

/// The cell whose point is nearest. A point may be any distance off the map.
pub(crate) fn cell_of(point: Vec2) -> IVec2 {
    (point / FINE_M).round().clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2()
}

/// In order of cell, counted from the tile's first.
pub(crate) fn cells_of_a_tile() -> impl Iterator<Item = IVec2> {
    (0..TILE_CELLS * TILE_CELLS).map(|it| IVec2::new(it / TILE_CELLS, it % TILE_CELLS))
}

pub(crate) fn place_in_tile(cell: IVec2) -> usize {
    (cell.x * TILE_CELLS + cell.y) as usize
}

pub(crate) fn block_of_nine(middle: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| middle + IVec2::new(index % 3 - 1, index / 3 - 1))
}

/// The part of a list, in order of cell, that is in one cell. With it comes the index of its first.
pub(crate) fn in_cell<T>(list: &[T], cell: IVec2, cell_of: fn(&T) -> IVec2) -> (usize, &[T]) {
    let first = list.partition_point(|it| cell_of(it).to_array() < cell.to_array());
    let count = list[first..].iter().take_while(|it| cell_of(it) == cell).count();
    (first, &list[first..first + count])
}
