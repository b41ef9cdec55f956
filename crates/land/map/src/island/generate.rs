//! The steps from a seed to a map.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::relief::Relief;
use super::sites::Sites;
use super::{countryside, roads, settle};
use crate::{Blueprint, Map};

/// The seed of the built-in map, `island`.
pub const ISLAND_SEED: u64 = 1;

/// An island about 8 km across, with a coast road, six named villages and the five named places.
pub fn generate_island(seed: u64) -> Map {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut relief = Relief::new(&mut rng);
    let sites = Sites::choose(&relief, &mut rng);
    for site in sites.all() {
        relief.level(site);
    }
    let (roads, terrain) = rayon::join(|| roads::connect(&relief, &sites), || relief.terrain());
    let mut blueprint = Blueprint::new(terrain);
    blueprint.survey_spacing_m = 70.0;
    blueprint.ways = roads.iter().flat_map(|road| roads::with_bridges(road, &relief)).collect();
    let fields = settle::settle(&mut blueprint, &sites, &roads, &mut rng);
    blueprint.labels = sites.villages().collect();
    countryside::add(blueprint.build(), &relief.river, &fields, &mut rng)
}
