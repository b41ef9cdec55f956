//! Generates an island from a seed.

mod noise;
mod relief;
mod roads;
mod settle;
mod sites;

use glam::Vec2;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{Blueprint, Map, Terrain};

/// The seed of the built-in map, `island`.
pub const ISLAND_SEED: u64 = 1;
const SIDE_M: f32 = 8_800.0;

/// An island about 8 km across, with a coast road, six named villages and the five named places.
pub fn generate_island(seed: u64) -> Map {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut relief = relief::Relief::new(&mut rng);
    let sites = sites::Sites::choose(&relief, &mut rng);
    for site in sites.all() {
        relief.level(site);
    }
    let roads = roads::connect(&relief, &sites);
    let mut blueprint =
        Blueprint::new(Terrain::from_fn(Vec2::splat(SIDE_M), |at| relief.height(at)));
    blueprint.survey_spacing_m = 70.0;
    blueprint.ways = roads.iter().flat_map(|road| roads::with_bridges(road, &relief)).collect();
    settle::settle(&mut blueprint, &sites, &roads, &mut rng);
    blueprint.labels = sites.villages().collect();
    blueprint.build()
}
