//! The registry of everything that the future of a run depends on.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Directory, SimWorld};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StateRegistry>();
}

type Encoder = fn(&World, &mut Vec<u8>);

/// Keyed by stable names, so neither plugin order nor a renamed type changes the hash.
#[derive(Resource, Default)]
struct StateRegistry {
    encoders: BTreeMap<&'static str, Encoder>,
    components: Vec<TypeId>,
}

pub trait RegisterState {
    fn register_state<C>(&mut self, name: &'static str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned;

    /// Registers a relationship, which is stored as its target's stable ID.
    fn register_link<R: Relationship>(&mut self, name: &'static str) -> &mut Self;

    fn insert_state_resource<R>(&mut self, name: &'static str, resource: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned;
}

impl RegisterState for App {
    fn register_state<C>(&mut self, name: &'static str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned,
    {
        register(self, name, &[TypeId::of::<C>()], |world, out| {
            let all = world.each::<C>().map(|(entity, state)| (world.id_of(entity), state));
            encode(&all.collect::<Vec<_>>(), out);
        })
    }

    fn register_link<R: Relationship>(&mut self, name: &'static str) -> &mut Self {
        let sides = [TypeId::of::<R>(), TypeId::of::<R::RelationshipTarget>()];
        register(self, name, &sides, |world, out| {
            let all =
                world.each::<R>().map(|(from, link)| [from, link.get()].map(|e| world.id_of(e)));
            encode(&all.collect::<Vec<_>>(), out);
        })
    }

    fn insert_state_resource<R>(&mut self, name: &'static str, resource: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned,
    {
        self.insert_resource(resource);
        register(self, name, &[], |world, out| encode(world.resource::<R>(), out))
    }
}

fn register<'a>(
    app: &'a mut App,
    name: &'static str,
    types: &[TypeId],
    encoder: Encoder,
) -> &'a mut App {
    let mut registry = app.world_mut().resource_mut::<StateRegistry>();
    assert!(registry.encoders.insert(name, encoder).is_none(), "`{name}` is registered twice");
    registry.components.extend(types);
    app
}

fn encode(state: &impl Serialize, out: &mut Vec<u8>) {
    postcard::to_io(state, out).expect("state is plain data, and a Vec takes any amount of it");
}

/// A digest of all registered state.
pub fn state_hash(world: &World) -> u64 {
    let mut bytes = Vec::new();
    for (name, encoder) in &world.resource::<StateRegistry>().encoders {
        bytes.extend(name.bytes());
        encoder(world, &mut bytes);
    }
    xxh3_64(&bytes)
}

/// The names of components that simulation entities carry and the registry does not know.
pub fn unregistered_components(world: &World) -> Vec<String> {
    let known = &world.resource::<StateRegistry>().components;
    let entities = world.resource::<Directory>().entities();
    let carried = entities.filter_map(|entity| world.inspect_entity(entity).ok()).flatten();
    let unknown = carried.filter(|info| info.type_id().is_none_or(|id| !known.contains(&id)));
    unknown.map(|info| info.name().to_string()).collect()
}
