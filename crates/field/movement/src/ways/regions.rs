//! Splits a tile into the parts within which one can walk.

use dragnet_map::{Block, FootwayKind, Stuff};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::stepping::{Gates, STEP_UP_M};
use crate::tiles::{
    FINE_M, Region, Regions, Spot, TILE_CELLS, TILE_M, block_of_nine, cell_of, cells_of_a_tile,
    in_cell, place_in_tile,
};

/// Heights that differ by more than this are those of a bridge and of the ground under it.
pub(super) const SAME_LEVEL_M: f32 = 0.3;
/// Half a diagonal step, and the room that a man keeps from a wall.
const FREE_M: f32 = 2.0;
/// The ground is judged in squares of this many cells a side.
const PATCH_CELLS: i32 = 4;

fn is_a_hindrance(block: &Block) -> bool {
    block.stops_people() || block.stuff == Stuff::Deck
}

impl Footpaths {
    /// It holds for a cell's width all round the tile too.
    pub(super) fn is_plain(&self, tile: u32) -> bool {
        *self.tiles.get(tile).is_plain.get_or_init(|| {
            let (min, max) = self.tiles.bounds(tile);
            let (min, max) = (min - FINE_M, max + FINE_M);
            self.is_plain_ground(min, max) && !self.solids().within(min, max).any(is_a_hindrance)
        })
    }

    /// Whatever stands on it.
    fn is_plain_ground(&self, min: Vec2, max: Vec2) -> bool {
        let map = self.map();
        map.contains(min)
            && map.contains(max)
            && map.is_easy_going(min, max)
            && map.footways().within(min, max).all(|it| it.kind == FootwayKind::Path)
    }

    /// For each cell of a tile, in order, whether nothing is near it.
    fn free_cells(&self, tile: u32) -> Vec<bool> {
        let (first, (min, max)) = (self.tiles.first_cell(tile), self.tiles.bounds(tile));
        let mut free = vec![true; (TILE_CELLS * TILE_CELLS) as usize];
        let mut rule_out = |low: IVec2, high: IVec2, is_out: &dyn Fn(Vec2) -> bool| {
            let (low, high) = (low.max(IVec2::ZERO), high.min(IVec2::splat(TILE_CELLS - 1)));
            for cell in
                (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
            {
                free[place_in_tile(cell)] &= !is_out((first + cell).as_vec2() * FINE_M);
            }
        };
        if !self.is_plain_ground(min - FINE_M, max + FINE_M) {
            for low in cells_of_a_tile().filter(|it| *it % PATCH_CELLS == IVec2::ZERO) {
                let high = low + PATCH_CELLS - 1;
                let [from, to] = [low - 1, high + 1].map(|it| (first + it).as_vec2() * FINE_M);
                if !self.is_plain_ground(from, to) {
                    rule_out(low, high, &|_| true);
                }
            }
        }
        for block in
            self.solids().within(min - FREE_M, max + FREE_M).filter(|it| is_a_hindrance(it))
        {
            let (low, high) = block.bounds();
            rule_out(cell_of(low - FREE_M) - first, cell_of(high + FREE_M) - first, &|at| {
                block.plan.distance(at) < FREE_M
            });
        }
        free
    }

    /// Whether one can go straight from either of two neighbours to the other, with every gate shut.
    pub(super) fn are_neighbours_joined(&self, one: &Spot, other: &Spot) -> bool {
        (one.is_free && other.is_free) || self.are_joined(one.at, other.at)
    }

    pub(super) fn regions(&self, tile: u32) -> &Regions {
        self.tiles.get(tile).regions.get_or_init(|| {
            let middle = self.tiles.bounds(tile).0 + TILE_M / 2.0;
            if self.is_plain(tile) {
                return Regions { spots: Vec::new(), middles: vec![self.map().on_top(middle)] };
            }
            let mut spots = self.survey(tile);
            let count = self.join(self.tiles.first_cell(tile), &mut spots);
            let mut best = vec![(f32::MAX, Vec3::ZERO); count];
            for Spot { at, region, is_free, .. } in &spots {
                // A leg may end there, so it had better be dry, and under the open sky.
                let is_awkward = !is_free
                    && (self.map().is_under_water(*at)
                        || self.solids().at(at.xz()).any(|it| it.stuff == Stuff::Deck));
                let cost = at.xz().distance(middle) + if is_awkward { TILE_M } else { 0.0 };
                let best = &mut best[region.index as usize];
                *best = if cost < best.0 { (cost, *at) } else { *best };
            }
            Regions { spots, middles: best.into_iter().map(|it| it.1).collect() }
        })
    }

    pub(super) fn middle_of(&self, region: Region) -> Vec3 {
        self.regions(region.tile).middles[region.index as usize]
    }

    /// Where one can stand in a cell.
    pub(super) fn spots_in(&self, cell: IVec2) -> impl Iterator<Item = Spot> {
        let tile = self.tiles.of_cell(cell);
        let at = self.is_plain(tile).then(|| self.map().on_top(cell.as_vec2() * FINE_M));
        let own = at.map(|at| Spot { cell, at, region: Region { tile, index: 0 }, is_free: true });
        in_cell(&self.regions(tile).spots, cell, |it| it.cell).1.iter().copied().chain(own)
    }

    /// The regions that someone at a point can step into.
    pub(super) fn regions_at(&self, at: Vec3) -> Vec<Region> {
        let mut found = Vec::new();
        for spot in block_of_nine(cell_of(at.xz())).flat_map(|cell| self.spots_in(cell)) {
            if !found.contains(&spot.region) && self.are_joined(at, spot.at) {
                found.push(spot.region);
            }
        }
        found
    }

    /// Whether one can go straight from either to the other, with every gate shut.
    pub(super) fn are_joined(&self, one: Vec3, other: Vec3) -> bool {
        let leads = |from: Vec3, to: Vec3| {
            self.cross(Gates::All, from, to.xz())
                .is_some_and(|at| (at.y - to.y).abs() <= SAME_LEVEL_M)
        };
        // On a slope, the way back may be shut where the way there is not.
        leads(one, other) && ((one.y - other.y).abs() < SAME_LEVEL_M || leads(other, one))
    }

    /// The ground at a point, and each deck over it and tunnel under it.
    pub(super) fn levels_at(&self, point: Vec2) -> Vec<Vec3> {
        let map = self.map();
        let decks = self
            .solids()
            .at(point)
            .filter(|it| it.stuff == Stuff::Deck && it.plan.distance(point) < 1.0);
        let by_decks = decks.flat_map(|it| [1.0, -1.0].map(|side| it.floor_at(point) + side));
        let in_tunnels =
            map.footways().heights_at(point, FootwayKind::Tunnel).map(|floor| floor + 1.0);
        let mut levels: Vec<Vec3> = Vec::new();
        for height in [f32::MAX].into_iter().chain(by_decks).chain(in_tunnels) {
            let at = map.ground_below(Vec3::new(point.x, height, point.y));
            // There is no room under a deck that is within a step.
            if levels.iter().all(|it| (it.y - at.y).abs() > STEP_UP_M) {
                levels.push(at);
            }
        }
        levels
    }

    fn survey(&self, tile: u32) -> Vec<Spot> {
        let (first, region, mut spots) =
            (self.tiles.first_cell(tile), Region { tile, index: u32::MAX }, Vec::new());
        for (cell, is_free) in cells_of_a_tile().map(|it| first + it).zip(self.free_cells(tile)) {
            let own = cell.as_vec2() * FINE_M;
            if is_free {
                spots.push(Spot { cell, at: self.map().on_top(own), region, is_free });
                continue;
            }
            let points = [own].into_iter().chain(self.extras_in(cell).1.iter().map(|it| it.1));
            let firm = points
                .flat_map(|it| self.levels_at(it))
                .filter(|&at| self.is_footing(Gates::All, at));
            spots.extend(firm.map(|at| Spot { cell, at, region, is_free }));
        }
        spots
    }

    /// Numbers the regions by flooding them, and counts them.
    fn join(&self, first: IVec2, spots: &mut [Spot]) -> usize {
        let (mut count, mut waiting) = (0, Vec::new());
        let mut by_cell = vec![0..0; (TILE_CELLS * TILE_CELLS) as usize];
        for (index, spot) in spots.iter().enumerate() {
            let own = &mut by_cell[place_in_tile(spot.cell - first)];
            *own = if own.end == 0 { index } else { own.start }..index + 1;
        }
        let is_in_tile = |cell: &IVec2| cell.min_element() >= 0 && cell.max_element() < TILE_CELLS;
        for seed in 0..spots.len() {
            if spots[seed].region.index != u32::MAX {
                continue;
            }
            spots[seed].region.index = count;
            waiting.push(spots[seed]);
            while let Some(from) = waiting.pop() {
                for cell in block_of_nine(from.cell - first).filter(is_in_tile) {
                    for spot in &mut spots[by_cell[place_in_tile(cell)].clone()] {
                        if spot.region.index == u32::MAX && self.are_neighbours_joined(&from, spot)
                        {
                            spot.region.index = count;
                            waiting.push(*spot);
                        }
                    }
                }
            }
            count += 1;
        }
        count as usize
    }
}
