//! Bases, and the stock that each has. Every named place is one.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{RegisterState, SimCommands};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::inventory::Inventory;
use crate::rules::CargoRules;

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

impl Places {
    /// The nearest base that a point is at.
    pub fn base_at(&self, point: Vec2, rules: &CargoRules) -> Option<&str> {
        let places = self.0.iter().map(|(name, at)| (name, at.distance(point)));
        let near = places.filter(|place| place.1 <= rules.base_radius);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|place| place.0.as_str())
    }
}

/// Lets a system find a base's stock.
#[derive(SystemParam)]
pub struct Bases<'w, 's> {
    pub places: Res<'w, Places>,
    stocks: Query<'w, 's, (Entity, &'static Stock)>,
}

impl Bases<'_, '_> {
    /// The entity that holds it, which is made if need be. `None` if there is no such place.
    pub fn stock_of(&self, base: &str, commands: &mut Commands) -> Option<Entity> {
        let at = *self.places.0.get(base)?;
        let known = self.stocks.iter().find(|(_, stock)| stock.base == base).map(|found| found.0);
        let stock = || (Stock { base: base.to_owned(), at }, Inventory::new(STORE_KG));
        Some(known.unwrap_or_else(|| commands.spawn_with_id(stock())))
    }
}
