//! The registry of everything that the future of a run depends on. The hash and the save both read it.

mod bounded;
mod edit;
mod encoding;
mod history;
mod sections;
mod shape;
mod tracer;

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use ciborium::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

pub use self::bounded::{Bounded, DRIVEN_OFF, ON_THE_MAP};
pub use self::edit::{components, each_field, field, keep_fields, remove_field, set_field};
use self::encoding::{Deferred, Sink, decode, encode};
pub use self::history::{History, Migration, Versioned};
pub use self::sections::{Copied, Sections};
pub use self::shape::Shape;
use crate::{SimWorld, StableId};

/// What the names of a host's state begin with. It is hashed as it is saved, since it may hold hash
/// maps, and types that only a format which names its fields can write.
pub const HOSTS_STATE: &str = "plugin/";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StateRegistry>();
}

/// A save has been loaded. Whatever follows from its state is made again now.
#[derive(Event)]
pub struct Restored;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Resource,
    Component,
    /// A component that is hashed, and made again on loading rather than saved.
    Rebuilt,
}

#[derive(Clone, Copy)]
struct Section {
    encode: fn(&World, Sink),
    /// For state that is far quicker to clone than to encode.
    copy: Option<fn(&World) -> Deferred>,
    decode: fn(&mut World, &[u8]) -> Result<(), String>,
    shape: fn() -> Shape,
    kind: Kind,
}

/// Keyed by stable names, so neither plugin order nor a renamed type changes the hash.
#[derive(Resource, Default)]
struct StateRegistry {
    sections: BTreeMap<String, Section>,
    components: Vec<TypeId>,
}

impl StateRegistry {
    /// Each with its name in a save.
    fn saved<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (String, Section)> + 'a {
        let saved = self.sections.iter().filter(|(_, section)| section.kind != Kind::Rebuilt);
        saved.map(move |(name, section)| (format!("{prefix}/{name}"), *section))
    }
}

pub trait RegisterState {
    fn register_state<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned;

    /// Registers a large component. A save only clones it, and can then encode it on another thread.
    fn register_bulky<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Clone + Serialize + DeserializeOwned;

    /// Registers a component that only the hash reads, since loading makes it again.
    fn register_rebuilt<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned;

    /// Registers a relationship, which is stored as each target's list of stable IDs, in order.
    fn register_link<R: Relationship>(&mut self, name: &str) -> &mut Self;

    fn insert_state_resource<R>(&mut self, name: &str, resource: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned;
}

impl RegisterState for App {
    fn register_state<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned,
    {
        register(self, name, &[TypeId::of::<C>()], component_section::<C>(Kind::Component))
    }

    fn register_bulky<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Clone + Serialize + DeserializeOwned,
    {
        let copy = |world: &World| -> Deferred {
            let all = Vec::from_iter(rows::<C>(world).map(|(id, state)| (id, state.clone())));
            Box::new(move |sink| encode(&all, sink))
        };
        let section = Section { copy: Some(copy), ..component_section::<C>(Kind::Component) };
        register(self, name, &[TypeId::of::<C>()], section)
    }

    fn register_rebuilt<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned,
    {
        register(self, name, &[TypeId::of::<C>()], component_section::<C>(Kind::Rebuilt))
    }

    fn register_link<R: Relationship>(&mut self, name: &str) -> &mut Self {
        let section = Section {
            encode: |world, sink| {
                let all = world.each::<R::RelationshipTarget>().map(|(target, sources)| {
                    (
                        world.id_of(target),
                        sources.iter().map(|source| world.id_of(source)).collect::<Vec<_>>(),
                    )
                });
                encode(&all.collect::<Vec<_>>(), sink);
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
            copy: None,
            shape: Shape::of::<Vec<(StableId, Vec<StableId>)>>,
            kind: Kind::Component,
        };
        register(self, name, &[TypeId::of::<R>(), TypeId::of::<R::RelationshipTarget>()], section)
    }

    fn insert_state_resource<R>(&mut self, name: &str, resource: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned,
    {
        let section = Section {
            encode: |world, sink| encode(world.resource::<R>(), sink),
            decode: |world, bytes| {
                decode::<R>(bytes).map(|resource| world.insert_resource(resource))
            },
            copy: None,
            shape: Shape::of::<R>,
            kind: Kind::Resource,
        };
        register(self.insert_resource(resource), name, &[], section)
    }
}

fn rows<C: Component>(world: &World) -> impl Iterator<Item = (Option<StableId>, &C)> {
    world.each::<C>().map(|(entity, state)| (world.id_of(entity), state))
}

fn component_section<C: Component + Serialize + DeserializeOwned>(kind: Kind) -> Section {
    Section {
        encode: |world, sink| encode(&Vec::from_iter(rows::<C>(world)), sink),
        copy: None,
        decode: |world, bytes| {
            for (id, state) in decode::<Vec<(StableId, C)>>(bytes)? {
                let entity = entity_for(world, id);
                world.entity_mut(entity).insert(state);
            }
            Ok(())
        },
        shape: Shape::of::<Vec<(StableId, C)>>,
        kind,
    }
}

fn register<'a>(app: &'a mut App, name: &str, types: &[TypeId], section: Section) -> &'a mut App {
    let mut registry = app.world_mut().resource_mut::<StateRegistry>();
    assert!(
        registry.sections.insert(name.to_owned(), section).is_none(),
        "`{name}` is registered twice"
    );
    registry.components.extend(types);
    app
}

fn entity_for(world: &mut World, id: StableId) -> Entity {
    world.entity_of(id).unwrap_or_else(|| world.spawn(id).id())
}

/// A digest of all registered state.
pub fn state_hash(world: &World) -> u64 {
    let mut hasher = Xxh3Default::new();
    for (name, section) in &world.resource::<StateRegistry>().sections {
        hasher.update(name.as_bytes());
        if name.starts_with(HOSTS_STATE) {
            let mut bytes = Vec::new();
            (section.encode)(world, Sink::Save(&mut bytes));
            hasher.update(&decode(&bytes).map_or(0, |value| digest_of(&value)).to_le_bytes());
        } else {
            (section.encode)(world, Sink::Hash(&mut hasher));
        }
    }
    hasher.digest()
}

/// The same for a map in any order.
fn digest_of(value: &Value) -> u64 {
    let join = |first: u64, second: u64| xxh3_64_with_seed(&second.to_le_bytes(), first);
    match value {
        Value::Array(items) => items.iter().map(digest_of).fold(1, join),
        Value::Map(pairs) => pairs
            .iter()
            .map(|it| join(digest_of(&it.0), digest_of(&it.1)))
            .fold(2, u64::wrapping_add),
        plain => {
            let mut bytes = Vec::new();
            encode(plain, Sink::Save(&mut bytes));
            xxh3_64_with_seed(&bytes, 0)
        }
    }
}

pub fn is_registered(world: &World, name: &str) -> bool {
    world.resource::<StateRegistry>().sections.contains_key(name)
}

/// Adds a section `PREFIX/NAME` for each piece of registered state.
pub fn save_world(world: &World, prefix: &str, sections: &mut Sections) {
    let mut copied = Copied::default();
    copy_world(world, prefix, &mut copied);
    sections.0.append(&mut copied.encode().0);
}

/// The same, leaving the slow part for later.
pub fn copy_world(world: &World, prefix: &str, copied: &mut Copied) {
    for (name, section) in world.resource::<StateRegistry>().saved(prefix) {
        match section.copy {
            Some(copy) => copied.later.push((name, copy(world))),
            None => copied.sections.write(name, |sink| (section.encode)(world, sink)),
        }
    }
}

/// Fills a world that has its plugins and has not run. Every section must be there.
pub fn restore_world(world: &mut World, prefix: &str, sections: &Sections) -> Result<(), String> {
    // What a plugin spawned as it was built is in the save, or was gone by then.
    for entity in world.each::<StableId>().map(|found| found.0).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    let mut saved: Vec<_> = world.resource::<StateRegistry>().saved(prefix).collect();
    // Resources go first, since the directory of IDs is one.
    saved.sort_by_key(|(_, section)| section.kind != Kind::Resource);
    saved.into_iter().try_for_each(|(name, section)| {
        (section.decode)(world, sections.bytes(&name)?).map_err(|cause| format!("{name}: {cause}"))
    })
}

/// The shape of each section that [`save_world`] writes.
pub fn world_schema(world: &World, prefix: &str) -> Vec<(String, Shape)> {
    let saved = world.resource::<StateRegistry>().saved(prefix);
    saved.map(|(name, section)| (name, (section.shape)())).collect()
}

/// The names of components that simulation entities carry and the registry does not know.
pub fn unregistered_components(world: &World) -> Vec<String> {
    let known = &world.resource::<StateRegistry>().components;
    let entities = world.each::<StableId>().map(|found| found.0);
    let carried = entities.filter_map(|entity| world.inspect_entity(entity).ok()).flatten();
    let unknown = carried.filter(|info| info.type_id().is_none_or(|id| !known.contains(&id)));
    unknown.map(|info| info.name().to_string()).collect()
}
