//! What must be true between any two ticks. Each is counted afresh, not read from what it checks.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_convoy::{Cargo, Convoy, Pool};
use dragnet_core::{SimWorld, TICKS_PER_SECOND};
use dragnet_forces::{
    Books, Insertion, Inventory, Kinds, Loaded, OnFoot, Promises, Side, Strength, charged,
};
use dragnet_hq::Hq;
use dragnet_journey::{OrderFor, OrderOf, VehicleOrder, Waypoints};
use dragnet_physics::{Jumped, Motion, Space};
use dragnet_view::{Life, OrderState};

use crate::host::unsaved_component;
use crate::setup::Setup;

type Check = fn(&World, &Hq) -> Option<String>;

const CHECKS: [Check; 10] = [
    |world, _| budget(world),
    |world, _| bodies(world),
    |world, _| crews(world),
    |world, _| waypoints(world),
    |world, _| cargo(world),
    |world, _| items(world),
    |world, _| poses(world),
    |world, _| jumps(world),
    beliefs,
    |world, _| unsaved_component(world),
];

/// The first that does not hold.
pub(crate) fn first_broken(world: &World, hq: &Hq) -> Option<String> {
    CHECKS.iter().find_map(|check| check(world, hq))
}

pub(crate) fn broken_in_turn(world: &World, hq: &Hq) -> Option<String> {
    CHECKS.get((world.now().0 % TICKS_PER_SECOND).wrapping_sub(1) as usize)?(world, hq)
}

fn budget(world: &World) -> Option<String> {
    let (rules, reserved) = (&world.resource::<Setup>().rules, world.resource::<Pool>().reserved());
    if reserved > rules.convoy.limit {
        return Some(format!("{reserved} convoys are reserved, which is past the limit"));
    }
    rules.budget.admit(charged(world), Strength::default()).err().map(|refusal| refusal.detail)
}

fn bodies(world: &World) -> Option<String> {
    let living = world.sum_over::<(&Side, &Life)>(|(&side, life)| {
        (side == Side::Hq && *life != Life::Dead).into()
    });
    let on_ledger = charged(world).bodies - world.resource::<Promises>().total().bodies;
    (on_ledger != living)
        .then(|| format!("the ledger has {on_ledger} living, and the world {living}"))
}

fn crews(world: &World) -> Option<String> {
    let promised = world.resource::<Promises>().total().bodies;
    let reserved = world.resource::<Pool>().bodies();
    let created = world.sum_over::<(&OrderOf, &VehicleOrder)>(|(of, order)| {
        if world.get::<Convoy>(of.0).is_some() { order.crew_in(world).count() } else { 0 }
    });
    (promised + created != reserved).then(|| {
        format!("of {reserved} crew reserved, {promised} are promised and {created} exist")
    })
}

fn waypoints(world: &World) -> Option<String> {
    world.each::<VehicleOrder>().find_map(|(entity, order)| {
        let owned = world.related::<Waypoints>(world.get::<OrderFor>(entity)?.0).count();
        let due = usize::from(order.state == OrderState::Moving);
        (owned != due)
            .then(|| format!("{} is {:?} and owns {owned} waypoints", order.name, order.state))
    })
}

fn cargo(world: &World) -> Option<String> {
    let counted = world.sum_over::<&Cargo>(|cargo| cargo.status.pending as usize);
    let found = world.sum_over::<&Insertion>(|insertion| insertion.from.is_none().into());
    (counted != found)
        .then(|| format!("{counted} items of cargo are counted as pending, and {found} are"))
}

/// Every item is in one inventory or on its way between two. Every round is in one of those, in a weapon, or fired.
fn items<'w>(world: &'w World) -> Option<String> {
    let (books, mut found) = (world.resource::<Books>(), BTreeMap::<&str, u64>::new());
    let mut note =
        |(item, count): (&'w str, u32)| *found.entry(item).or_default() += u64::from(count);
    world.unordered::<Inventory>().flat_map(Inventory::items).for_each(&mut note);
    let carried = world.unordered::<Insertion>().filter(|it| it.from.is_some());
    carried.for_each(|it| note((&it.item, 1)));
    let booked = books
        .in_being
        .iter()
        .filter(|item| *item.1 > 0)
        .map(|(item, &count)| (item.as_str(), count));
    if !booked.eq(found.iter().map(|(&item, &count)| (item, count))) {
        return Some(format!("the books have {:?}, and the world {found:?}", books.in_being));
    }
    let catalog = &world.resource::<Kinds>().0;
    let in_magazines: u64 =
        found.iter().map(|(&item, count)| count * u64::from(catalog.items[item].rounds)).sum();
    let loaded = world.sum_over::<&Loaded>(|loaded| loaded.0 as usize) as u64;
    let (issued, accounted) = (books.rounds_issued, in_magazines + loaded + books.fired);
    (issued != accounted)
        .then(|| format!("{issued} rounds were issued, and {accounted} are held or fired"))
}

fn poses(world: &World) -> Option<String> {
    let vehicles = world.each_that::<Motion>(|motion| !motion.is_sound());
    let people = world.each_that::<OnFoot>(|it| !(it.at.is_finite() && it.heading.is_finite()));
    match vehicles.map(|it| it.0).chain(people.map(|it| it.0)).next() {
        Some(lost) => Some(format!("the pose of {} is not finite", world.label_of(lost))),
        None => world
            .resource::<Space>()
            .has_quarantined()
            .then(|| "the physics has set a body aside".to_owned()),
    }
}

fn jumps(world: &World) -> Option<String> {
    let vehicle = world.entity_of(world.resource::<Jumped>().0?)?;
    Some(format!(
        "{} moved further in one tick than its speed could carry it",
        world.label_of(vehicle)
    ))
}

fn beliefs(world: &World, hq: &Hq) -> Option<String> {
    let (held, limit) = (hq.belief_count(), world.resource::<Setup>().rules.belief.limit);
    (held > limit).then(|| format!("HQ holds {held} beliefs, and the limit is {limit}"))
}
