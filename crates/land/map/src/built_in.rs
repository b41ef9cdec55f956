//! The maps that are known by name.

use std::sync::{Arc, LazyLock};

use crate::island::{ISLAND_SEED, generate_island};
use crate::map::Map;
use crate::proving_ground::proving_ground;

const ISLAND: &str = "island";
const PROVING_GROUND: &str = "proving-ground";
/// Their names, for a message.
pub const BUILT_IN_MAPS: &str = r#""island", "island:SEED" or "proving-ground""#;

fn island_seed(name: &str) -> Option<u64> {
    name.strip_prefix("island:")?.parse().ok()
}

pub fn is_built_in_map(name: &str) -> bool {
    [ISLAND, PROVING_GROUND].contains(&name) || island_seed(name).is_some()
}

pub fn built_in_map(name: &str) -> Option<Arc<Map>> {
    static FIRST_ISLAND: LazyLock<Arc<Map>> = LazyLock::new(|| generate_island(ISLAND_SEED).into());
    static GROUND: LazyLock<Arc<Map>> = LazyLock::new(|| proving_ground().into());
    match name {
        ISLAND => Some(FIRST_ISLAND.clone()),
        PROVING_GROUND => Some(GROUND.clone()),
        _ => island_seed(name).map(|seed| generate_island(seed).into()),
    }
}
