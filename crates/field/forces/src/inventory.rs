//! What vehicles and people carry.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::RegisterState;
use dragnet_physics::Payloads;
use serde::{Deserialize, Serialize};

use crate::catalog::{Catalog, Kinds};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Inventory>("inventory").insert_state_resource("books", Books::default());
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Inventory {
    capacity_kg: f32,
    items: BTreeMap<String, u32>,
}

impl Inventory {
    pub fn new(capacity_kg: f32) -> Self {
        Self { capacity_kg, items: BTreeMap::new() }
    }

    pub fn count(&self, item: &str) -> u32 {
        self.items.get(item).copied().unwrap_or(0)
    }

    /// Each kind of item that it holds, with its count.
    pub fn items(&self) -> impl Iterator<Item = (&str, u32)> {
        self.items.iter().filter(|item| *item.1 > 0).map(|(item, &count)| (item.as_str(), count))
    }

    /// Whether the catalog has all its items.
    pub fn is_of(&self, catalog: &Catalog) -> bool {
        self.items.keys().all(|item| catalog.items.contains_key(item))
    }

    fn grams(&self, catalog: &Catalog) -> u64 {
        self.items
            .iter()
            .map(|(item, &count)| grams(catalog.items[item].mass) * u64::from(count))
            .sum()
    }

    /// How many more of an item fit.
    fn room_for(&self, item: &str, catalog: &Catalog) -> u32 {
        let free = grams(self.capacity_kg).saturating_sub(self.grams(catalog));
        u32::try_from(free / grams(catalog.items[item].mass)).unwrap_or(u32::MAX)
    }
}

/// What has come into the world and gone out of it, so that the rest can be counted.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Books {
    /// By item: those issued, less the magazines that have been emptied into weapons.
    pub in_being: BTreeMap<String, u64>,
    pub rounds_issued: u64,
    pub fired: u64,
}

/// Whole grams add up exactly, so a load that just fits always does.
fn grams(kilograms: f32) -> u64 {
    (f64::from(kilograms) * 1000.0).round() as u64
}

/// Lets a system move items.
#[derive(SystemParam)]
pub struct Stores<'w, 's> {
    inventories: Query<'w, 's, &'static mut Inventory>,
    pub(crate) books: ResMut<'w, Books>,
    pub(crate) kinds: Res<'w, Kinds>,
    payloads: Payloads<'w, 's>,
}

impl Stores<'_, '_> {
    /// Moves up to `most` of an item, as many as there are and as fit. Returns how many moved.
    pub fn transfer(&mut self, (from, to): (Entity, Entity), item: &str, most: u32) -> u32 {
        let held = self.count(from, item);
        let moved = self.add(to, item, most.min(held));
        self.set_count(from, item, held - moved);
        moved
    }

    /// Brings new items into the world, as many as fit. Returns how many did.
    pub fn issue(&mut self, holder: Entity, item: &str, count: u32) -> u32 {
        let added = self.add(holder, item, count);
        *self.books.in_being.entry(item.to_owned()).or_default() += u64::from(added);
        self.books.rounds_issued += u64::from(added) * u64::from(self.kinds.0.items[item].rounds);
        added
    }

    /// Uses one item up. The holder must have one.
    pub(crate) fn consume(&mut self, holder: Entity, item: &str) {
        self.set_count(holder, item, self.count(holder, item) - 1);
        self.books.in_being.entry(item.to_owned()).and_modify(|count| *count -= 1);
    }

    /// Adds as many as fit, and returns how many did.
    pub(crate) fn add(&mut self, holder: Entity, item: &str, count: u32) -> u32 {
        let Ok(inventory) = self.inventories.get(holder) else { return 0 };
        let added = count.min(inventory.room_for(item, &self.kinds.0));
        self.set_count(holder, item, inventory.count(item) + added);
        added
    }

    pub(crate) fn count(&self, holder: Entity, item: &str) -> u32 {
        self.inventories.get(holder).map_or(0, |inventory| inventory.count(item))
    }

    pub(crate) fn set_count(&mut self, holder: Entity, item: &str, count: u32) {
        if let Ok(mut inventory) = self.inventories.get_mut(holder) {
            inventory.items.insert(item.to_owned(), count);
            self.payloads.set(holder, inventory.grams(&self.kinds.0) as f32 / 1000.0);
        }
    }
}
