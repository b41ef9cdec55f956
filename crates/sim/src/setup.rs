//! All that a run starts from.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_forces::Catalog;
use dragnet_map::{Map, Mast};
use glam::Vec2;

use crate::Rules;

/// Its parts must have passed their checks.
#[derive(Resource, Clone, Debug)]
pub struct Setup {
    pub map: Arc<Map>,
    pub catalog: Arc<Catalog>,
    pub rules: Rules,
    pub seed: u64,
    /// The map's places, and a scenario's.
    pub places: BTreeMap<String, Vec2>,
    /// The map's relay masts, and a scenario's.
    pub masts: Vec<Mast>,
}

impl Setup {
    pub fn new(map: Arc<Map>, catalog: Arc<Catalog>, rules: Rules, seed: u64) -> Self {
        Self {
            places: map.places().clone(),
            masts: map.scenery().masts.clone(),
            map,
            catalog,
            rules,
            seed,
        }
    }

    /// Where HQ stands.
    pub fn hq(&self) -> Vec2 {
        self.places.get(crate::names::HQ).copied().unwrap_or(Vec2::ZERO)
    }
}
