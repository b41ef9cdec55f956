//! Finds ways on foot: from region to region for a whole walk, and point by point for each leg.
//!
//! The map is cut into *tiles* of 32 m. A *region* is a part of a tile within which one can walk.
//! Regions are worked out when a search first comes to them, and again after a change nearby.

mod doorways;
mod fine_grid;
mod grid_search;
mod legs;
mod links;
mod planning;
mod region_search;
mod regions;

pub(crate) use self::planning::Planning;
pub use self::planning::Wayfinding;
pub use self::region_search::{Errand, Way};
