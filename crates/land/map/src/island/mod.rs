//! Generates an island from a seed.

mod generate;
mod noise;
mod relief;
mod roads;
mod settle;
mod sites;

pub use self::generate::{ISLAND_SEED, generate_island};
