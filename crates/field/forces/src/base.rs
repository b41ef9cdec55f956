//! Bases, and the stock that each has. Every named place is one.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{CargoRules, Inventory};

const STORE_KG: f32 = 1_000_000.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Stock>("stock");
}

/// The named places of the map and the scenario.
#[derive(Resource, Clone)]
pub struct Places(pub BTreeMap<String, Vec2>);

/// Beside the inventory of a base that has been given something.
#[derive(Component, Serialize, Deserialize)]
pub struct Stock {
    pub base: String,
    pub at: Vec2,
}

/// The nearest base that a point is at.
pub fn base_at(world: &World, point: Vec2) -> Option<&str> {
    let places = world.resource::<Places>().0.iter().map(|(name, at)| (name, at.distance(point)));
    let near = places.filter(|place| place.1 <= world.resource::<CargoRules>().base_radius);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|place| place.0.as_str())
}

/// The entity that holds a base's stock. `None` if there is no such place.
pub fn stock_of(world: &mut World, base: &str) -> Option<Entity> {
    let at = *world.resource::<Places>().0.get(base)?;
    let known = world.each::<Stock>().find(|(_, stock)| stock.base == base).map(|found| found.0);
    let stock = || (Stock { base: base.to_owned(), at }, Inventory::new(STORE_KG));
    Some(known.unwrap_or_else(|| world.spawn_with_id(stock())))
}
