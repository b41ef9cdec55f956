//! The registry of everything that the future of a run depends on. The hash and the save both read it.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64;

use crate::{SimWorld, StableId};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StateRegistry>();
}

/// One world's state, by section. Each is CBOR, which names its fields, so that a later version
/// can give a new field or a missing section its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedWorld(BTreeMap<String, ByteBuf>);

#[derive(Clone, Copy)]
enum Purpose {
    Hash,
    Save,
}

#[derive(Clone, Copy)]
struct Section {
    encode: fn(&World, Purpose, &mut Vec<u8>),
    decode: fn(&mut World, &[u8]) -> Result<(), String>,
    is_resource: bool,
}

/// Keyed by stable names, so neither plugin order nor a renamed type changes the hash.
#[derive(Resource, Default)]
struct StateRegistry {
    sections: BTreeMap<&'static str, Section>,
    components: Vec<TypeId>,
}

pub trait RegisterState {
    fn register_state<C>(&mut self, name: &'static str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned;

    /// Registers a relationship, which is stored as each target's list of stable IDs, in order.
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
        let section = Section {
            encode: |world, purpose, out| {
                let all = world.each::<C>().map(|(entity, state)| (world.id_of(entity), state));
                encode(&all.collect::<Vec<_>>(), purpose, out);
            },
            decode: |world, bytes| {
                for (id, state) in decode::<Vec<(StableId, C)>>(bytes)? {
                    let entity = entity_for(world, id);
                    world.entity_mut(entity).insert(state);
                }
                Ok(())
            },
            is_resource: false,
        };
        register(self, name, &[TypeId::of::<C>()], section)
    }

    fn register_link<R: Relationship>(&mut self, name: &'static str) -> &mut Self {
        let section = Section {
            encode: |world, purpose, out| {
                let all = world.each::<R::RelationshipTarget>().map(|(target, sources)| {
                    (
                        world.id_of(target),
                        sources.iter().map(|source| world.id_of(source)).collect::<Vec<_>>(),
                    )
                });
                encode(&all.collect::<Vec<_>>(), purpose, out);
            },
            decode: |world, bytes| {
                for (target, sources) in decode::<Vec<(StableId, Vec<StableId>)>>(bytes)? {
                    for source in sources {
                        let [source, target] = [source, target].map(|id| entity_for(world, id));
                        world.entity_mut(source).insert(R::from(target));
                    }
                }
                Ok(())
            },
            is_resource: false,
        };
        register(self, name, &[TypeId::of::<R>(), TypeId::of::<R::RelationshipTarget>()], section)
    }

    fn insert_state_resource<R>(&mut self, name: &'static str, resource: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned,
    {
        let section = Section {
            encode: |world, purpose, out| encode(world.resource::<R>(), purpose, out),
            decode: |world, bytes| {
                decode::<R>(bytes).map(|resource| world.insert_resource(resource))
            },
            is_resource: true,
        };
        register(self.insert_resource(resource), name, &[], section)
    }
}

fn register<'a>(
    app: &'a mut App,
    name: &'static str,
    types: &[TypeId],
    section: Section,
) -> &'a mut App {
    let mut registry = app.world_mut().resource_mut::<StateRegistry>();
    assert!(registry.sections.insert(name, section).is_none(), "`{name}` is registered twice");
    registry.components.extend(types);
    app
}

fn encode(state: &impl Serialize, purpose: Purpose, out: &mut Vec<u8>) {
    let is_written = match purpose {
        Purpose::Hash => postcard::to_io(state, out).is_ok(),
        Purpose::Save => ciborium::into_writer(state, out).is_ok(),
    };
    assert!(is_written, "state is plain data, and a Vec takes any amount of it");
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| error.to_string())
}

fn entity_for(world: &mut World, id: StableId) -> Entity {
    world.entity_of(id).unwrap_or_else(|| world.spawn(id).id())
}

/// A digest of all registered state.
pub fn state_hash(world: &World) -> u64 {
    let mut bytes = Vec::new();
    for (name, section) in &world.resource::<StateRegistry>().sections {
        bytes.extend(name.bytes());
        (section.encode)(world, Purpose::Hash, &mut bytes);
    }
    xxh3_64(&bytes)
}

impl SavedWorld {
    pub fn of(world: &World) -> Self {
        let save = |(name, section): (&&str, &Section)| {
            let mut bytes = Vec::new();
            (section.encode)(world, Purpose::Save, &mut bytes);
            ((*name).to_owned(), bytes.into())
        };
        Self(world.resource::<StateRegistry>().sections.iter().map(save).collect())
    }

    /// Fills a world that has its plugins and has not run.
    pub fn restore(&self, world: &mut World) -> Result<(), String> {
        let sections = world.resource::<StateRegistry>().sections.clone();
        if let Some(unknown) = self.0.keys().find(|name| !sections.contains_key(name.as_str())) {
            return Err(format!("it holds {unknown:?}, which this version does not know"));
        }
        // Resources go first, since the directory of IDs is one.
        for resources in [true, false] {
            for (name, section) in
                sections.iter().filter(|(_, section)| section.is_resource == resources)
            {
                let decoded = self.0.get(*name).map(|bytes| (section.decode)(world, bytes));
                decoded.transpose().map_err(|cause| format!("{name}: {cause}"))?;
            }
        }
        Ok(())
    }
}

/// The names of components that simulation entities carry and the registry does not know.
pub fn unregistered_components(world: &World) -> Vec<String> {
    let known = &world.resource::<StateRegistry>().components;
    let entities = world.each::<StableId>().map(|found| found.0);
    let carried = entities.filter_map(|entity| world.inspect_entity(entity).ok()).flatten();
    let unknown = carried.filter(|info| info.type_id().is_none_or(|id| !known.contains(&id)));
    unknown.map(|info| info.name().to_string()).collect()
}
