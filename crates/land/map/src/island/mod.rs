//! Generates an island from a seed.

mod clearance;
mod countryside;
mod generate;
mod hedgerows;
mod noise;
mod relief;
mod roads;
mod settle;
mod sites;
mod streams;

pub use self::generate::{ISLAND_SEED, generate_island};
