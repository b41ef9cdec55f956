//! Identities that mean the same in every run, unlike an `Entity`.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::collections::HashMap;
use serde::{Deserialize, Serialize};

/// An entity's number, in order of creation. Whatever depends on order is sorted by it.
#[derive(
    Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[component(immutable, on_add = file_id, on_remove = unfile_id)]
pub struct StableId(pub u64);

/// The name that scenarios and the journal know a vehicle or person by. No two share one.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[component(immutable, on_add = file_label, on_remove = unfile_label)]
pub struct Label(pub String);

/// Hands out IDs, and finds entities by ID or label.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Directory {
    issued: u64,
    #[serde(skip)]
    by_id: HashMap<StableId, Entity>,
    #[serde(skip)]
    by_label: HashMap<String, Entity>,
}

impl Directory {
    pub fn issue(&mut self) -> StableId {
        self.issued += 1;
        StableId(self.issued)
    }

    pub fn entity(&self, id: StableId) -> Option<Entity> {
        self.by_id.get(&id).copied()
    }

    pub fn labelled(&self, label: &str) -> Option<Entity> {
        self.by_label.get(label).copied()
    }

    pub fn count(&self) -> usize {
        self.by_id.len()
    }
}

fn file_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&id) = world.get::<StableId>(entity) {
        world.resource_mut::<Directory>().by_id.insert(id, entity);
    }
}

fn unfile_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&id) = world.get::<StableId>(entity) {
        world.resource_mut::<Directory>().by_id.remove(&id);
    }
}

fn file_label(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(Label(label)) = world.get(entity).cloned() {
        world.resource_mut::<Directory>().by_label.insert(label, entity);
    }
}

fn unfile_label(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(Label(label)) = world.get(entity).cloned() {
        world.resource_mut::<Directory>().by_label.remove(&label);
    }
}
