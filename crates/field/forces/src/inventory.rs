//! What vehicles and people carry, and items on their way in.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{InOrder, RegisterState, SimWorld, StableId, Tick, TickSystems, Ticks};
use dragnet_physics::{Condition, set_payload};
use serde::{Deserialize, Serialize};

use crate::{Catalog, Fault, Faults, Kinds};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Inventory>("inventory").register_state::<Insertion>("insertion");
    app.insert_state_resource("books", Books::default());
    app.add_systems(Tick, settle_insertions.in_set(TickSystems::Callbacks));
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

/// One item on its way into an inventory. Nothing cancels or repeats it.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Insertion {
    pub into: StableId,
    pub item: String,
    /// Where it was taken from, and goes back to if it fails. Otherwise it is new.
    pub from: Option<StableId>,
    /// Who is called back.
    pub owner: StableId,
    due: Ticks,
}

/// The callback for an insertion.
#[derive(Event)]
pub struct InsertionSettled {
    pub insertion: Insertion,
    pub completed: bool,
}

/// The insertion settles after `delay`, and never on the tick that it was asked for.
pub fn request_insertion(
    world: &mut World,
    (into, owner): (StableId, StableId),
    item: &str,
    delay: Ticks,
) {
    let due = world.now() + delay.max(Ticks(1));
    world.spawn_with_id(Insertion { into, item: item.to_owned(), from: None, owner, due });
}

/// Like an insertion, of an item that is taken out of another inventory now. It must hold one.
pub fn request_transfer(
    world: &mut World,
    (from, into): (Entity, StableId),
    owner: StableId,
    item: &str,
    delay: Ticks,
) {
    set_count(world, from, item, count_in(world, from, item) - 1);
    let (from, due) = (world.id_of(from), world.now() + delay.max(Ticks(1)));
    world.spawn_with_id(Insertion { into, item: item.to_owned(), from, owner, due });
}

fn settle_insertions(
    world: &mut World,
    insertions: &mut QueryState<(&StableId, Entity, &Insertion)>,
) {
    let now = world.now();
    let due = insertions.iter(world).filter(|pending| pending.2.due <= now).in_order_of(|it| it.0);
    for (entity, insertion) in due.map(|(_, entity, i)| (entity, i.clone())).collect::<Vec<_>>() {
        world.despawn(entity);
        let completed = world.entity_of(insertion.into).is_some_and(|holder| {
            let attempt = Fault::Insertion(world.label_of(holder).to_owned());
            !Faults::strikes(world, attempt)
                && world.get(holder) != Some(&Condition::Destroyed)
                && 1 == match insertion.from {
                    Some(_) => add(world, holder, &insertion.item, 1),
                    None => issue(world, holder, &insertion.item, 1),
                }
        });
        if let Some(from) =
            insertion.from.and_then(|from| world.entity_of(from)).filter(|_| !completed)
        {
            set_count(world, from, &insertion.item, count_in(world, from, &insertion.item) + 1);
        }
        world.trigger(InsertionSettled { insertion, completed });
    }
}

/// Moves up to `most` of an item, as many as there are and as fit. Returns how many moved.
pub fn transfer(world: &mut World, (from, to): (Entity, Entity), item: &str, most: u32) -> u32 {
    let held = count_in(world, from, item);
    let moved = add(world, to, item, most.min(held));
    set_count(world, from, item, held - moved);
    moved
}

pub fn count_in(world: &World, holder: Entity, item: &str) -> u32 {
    world.get::<Inventory>(holder).map_or(0, |inventory| inventory.count(item))
}

/// Brings new items into the world, as many as fit. Returns how many did.
pub fn issue(world: &mut World, holder: Entity, item: &str, count: u32) -> u32 {
    let (added, rounds) =
        (add(world, holder, item, count), world.resource::<Kinds>().0.items[item].rounds);
    let books = world.resource_mut::<Books>().into_inner();
    *books.in_being.entry(item.to_owned()).or_default() += u64::from(added);
    books.rounds_issued += u64::from(added) * u64::from(rounds);
    added
}

/// Uses one item up. The holder must have one.
pub(crate) fn consume(world: &mut World, holder: Entity, item: &str) {
    set_count(world, holder, item, count_in(world, holder, item) - 1);
    world.resource_mut::<Books>().in_being.entry(item.to_owned()).and_modify(|count| *count -= 1);
}

/// Adds as many as fit, and returns how many did.
fn add(world: &mut World, holder: Entity, item: &str, count: u32) -> u32 {
    let Some(inventory) = world.get::<Inventory>(holder) else { return 0 };
    let added = count.min(inventory.room_for(item, &world.resource::<Kinds>().0));
    set_count(world, holder, item, inventory.count(item) + added);
    added
}

fn set_count(world: &mut World, holder: Entity, item: &str, count: u32) {
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    if let Some(mut inventory) = world.get_mut::<Inventory>(holder) {
        inventory.items.insert(item.to_owned(), count);
        let kilograms = inventory.grams(&catalog) as f32 / 1000.0;
        set_payload(world, holder, kilograms);
    }
}
