//! What the heights, roads and houses say of the sea, where no coastline does.

use dragnet_map::{Blueprint, CELL_M, Terrain};

use super::lattice::{Lattice, Side};
use crate::placing::road_points;

/// Elevation files give the sea a height of exactly zero. Less of it than this is taken for land.
const SMALLEST_SEA_M2: f32 = 40_000.0;
const ZERO_M: f32 = 0.001;
/// Ground below zero is land, and no sea bed, if this many points of road are that far down on it.
const LOWLAND: (usize, f32) = (5, -0.5);
/// Open water is this far from every road and house, and the land between streets is not.
const OPEN_WATER_M: f32 = 200.0;
/// The land that is kept round a road or a house at the water's edge.
const QUAY_M: f32 = 32.0;
/// A void is all land if more than this share of it is nearer to a road or a house than open water is.
const SETTLED_SHARE: f32 = 0.1;
/// Ground this far from the coastline, and that far above the water, is land on either side of it.
const HILL_M: (f32, f32) = (200.0, 10.0);

pub(super) struct Ground<'a> {
    lattice: &'a Lattice,
    terrain: &'a Terrain,
    /// How far a shore may lie from where the heights put it.
    slack_m: f32,
    /// The vertices under points of the roads, in rising order, and under those and the houses.
    pub roads: Vec<usize>,
    built: Vec<usize>,
}

impl<'a> Ground<'a> {
    pub fn of(blueprint: &'a Blueprint, lattice: &'a Lattice) -> Self {
        let points = road_points(blueprint, |_| true);
        let mut roads: Vec<_> = points.into_iter().map(|at| lattice.nearest(at)).collect();
        roads.sort_unstable();
        let houses = blueprint.scenery.buildings.iter().map(|it| lattice.nearest(it.centre));
        let built = roads.iter().copied().chain(houses).collect();
        let slack_m = blueprint.survey_spacing_m.max(QUAY_M);
        Self { lattice, terrain: &blueprint.terrain, slack_m, roads, built }
    }

    fn height(&self, index: usize) -> f32 {
        self.terrain.vertex_height(self.lattice.vertex(index))
    }

    fn roads_on(&self, region: &[usize]) -> impl Iterator<Item = usize> {
        region.iter().copied().filter(|index| self.roads.binary_search(index).is_ok())
    }

    /// Wide flats at zero, low ground that reaches the map's edge, and empty voids that could be sea.
    pub fn sea(&self, open_voids: Option<Vec<bool>>) -> Vec<bool> {
        let mut sea =
            open_voids.map_or_else(|| vec![false; self.lattice.count()], |it| self.unsettled(it));
        let mut add_if = |is_sea: bool, region: &[usize]| {
            let is_sea =
                is_sea && is_wide(region) && 2 * self.roads_on(region).count() <= self.roads.len();
            region.iter().filter(|_| is_sea).for_each(|&index| sea[index] = true);
        };
        self.lattice.regions(
            |index| self.height(index) <= ZERO_M,
            |region| {
                let sunken = self.roads_on(region).filter(|&it| self.height(it) < LOWLAND.1);
                add_if(self.lattice.reaches_edge(region) && sunken.count() < LOWLAND.0, region);
            },
        );
        self.lattice.regions(|index| self.height(index).abs() <= ZERO_M, |flat| add_if(true, flat));
        let streets = self.built.iter().copied().filter(|&index| sea[index]).collect();
        self.keep_dry(&mut sea, streets);
        sea
    }

    /// The wide voids that roads and houses do not run into. One along the rim may be on a shore.
    fn unsettled(&self, voids: Vec<bool>) -> Vec<bool> {
        let sides = self.lattice.sides(&voids);
        let is_deep = |index: &usize| voids[*index] && sides[*index].away_m() > self.slack_m;
        let streets =
            self.lattice.spread(self.built.iter().filter(|it| is_deep(it)).map(|&it| (it, false)));
        let mut sea = vec![false; voids.len()];
        self.lattice.regions(
            |index| voids[index],
            |void| {
                let settled = void.iter().filter(|&&it| streets[it].away_m() <= OPEN_WATER_M);
                let is_empty = settled.count() as f32 <= SETTLED_SHARE * void.len() as f32;
                void.iter().filter(|_| is_empty && is_wide(void)).for_each(|&it| sea[it] = true);
            },
        );
        sea
    }

    /// Takes streets and hills out of a sea that was guessed, where they are far from the coastline.
    pub fn correct(&self, sea: &mut [bool], coast: &[Side]) {
        let is_far = |index: &usize| sea[*index] && coast[*index].away_m() > HILL_M.0;
        let near = (0..sea.len()).filter(|index| sea[*index] && !is_far(index));
        let mut levels: Vec<f32> = near.map(|index| self.height(index)).collect();
        levels.sort_by(f32::total_cmp);
        let water = levels.get(levels.len() / 2).map_or(0.0, |level| level.max(0.0));
        let hills = (0..sea.len()).filter(|&index| self.height(index) > water + HILL_M.1);
        let land = hills.chain(self.built.iter().copied()).filter(is_far).collect();
        self.keep_dry(sea, land);
    }

    /// Takes some vertices out of the sea, with all that open water cannot reach between them.
    fn keep_dry(&self, sea: &mut [bool], land: Vec<usize>) {
        if land.is_empty() {
            return;
        }
        let from_land = self.lattice.spread(land.into_iter().map(|index| (index, false)));
        let is_open = |index: usize| from_land[index].away_m() > OPEN_WATER_M;
        let mut open_water = Vec::new();
        self.lattice.regions(
            |index| sea[index] && is_open(index),
            |region| {
                let is_sea = is_wide(region) || self.lattice.reaches_edge(region);
                open_water.extend(region.iter().filter(|_| is_sea).map(|&index| (index, true)));
            },
        );
        let from_water = self.lattice.spread(open_water);
        for (index, is_sea) in sea.iter_mut().enumerate() {
            *is_sea &= from_water[index].away_m() <= OPEN_WATER_M - QUAY_M;
        }
    }
}

fn is_wide(region: &[usize]) -> bool {
    region.len() as f32 * CELL_M * CELL_M >= SMALLEST_SEA_M2
}
