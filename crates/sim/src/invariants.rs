//! What must be true between any two ticks. Each is counted afresh, not read from what it checks.

use bevy_ecs::prelude::*;
use dragnet_convoy::{Cargo, Order, OrderState, Pool, Waypoints};
use dragnet_core::SimWorld;
use dragnet_forces::{
    CONVOY_CREWS, Insertion, Inventory, Life, Person, Promises, Strength, charged,
};
use dragnet_physics::{Motion, Space};

use crate::Setup;

/// The first that does not hold.
pub(crate) fn first_broken(world: &World) -> Option<String> {
    [budget, bodies, waypoints, cargo, poses].into_iter().find_map(|check| check(world))
}

fn budget(world: &World) -> Option<String> {
    let (rules, reserved) = (&world.resource::<Setup>().rules, world.resource::<Pool>().reserved());
    if reserved > rules.convoy.limit {
        return Some(format!("{reserved} convoys are reserved, which is past the limit"));
    }
    rules.budget.admit(charged(world), Strength::default()).err().map(|refusal| refusal.detail)
}

fn bodies(world: &World) -> Option<String> {
    let is_counted = |(entity, person): &(Entity, &Person)| {
        person.character.is_some() && world.get(*entity) != Some(&Life::Dead)
    };
    let (living, promised) = (
        world.each::<Person>().filter(is_counted).count(),
        world.resource::<Promises>().total().bodies,
    );
    let on_ledger = charged(world).bodies - promised;
    if on_ledger != living {
        return Some(format!("the ledger has {on_ledger} living, and the world {living}"));
    }
    let reserved = world.resource::<Pool>().reserved() * CONVOY_CREWS.iter().sum::<usize>();
    let created: usize = world.each::<Order>().map(|(_, order)| order.crew_in(world).count()).sum();
    (promised + created != reserved).then(|| {
        format!("of {reserved} crew reserved, {promised} are promised and {created} exist")
    })
}

fn waypoints(world: &World) -> Option<String> {
    world.each::<Order>().find_map(|(_, order)| {
        let owned = world.related::<Waypoints>(order.vehicle_in(world)?).count();
        let due = usize::from(order.state() == OrderState::Moving);
        (owned != due)
            .then(|| format!("{} is {:?} and owns {owned} waypoints", order.name, order.state()))
    })
}

fn cargo(world: &World) -> Option<String> {
    let sum = |count: fn(&Cargo) -> u32| {
        world.each::<Cargo>().map(|(_, cargo)| count(cargo)).sum::<u32>()
    };
    let counted = (sum(|cargo| cargo.status.completed()), sum(|cargo| cargo.status.pending));
    let held = world
        .each::<Inventory>()
        .flat_map(|(_, inventory)| inventory.items())
        .map(|item| item.1)
        .sum();
    let found = (held, world.each::<Insertion>().count() as u32);
    (counted != found).then(|| {
        format!("cargo completed and pending is counted as {counted:?}, and found as {found:?}")
    })
}

fn poses(world: &World) -> Option<String> {
    let is_lost =
        |(_, motion): &(Entity, &Motion)| !(motion.position + motion.velocity).is_finite();
    match world.each::<Motion>().find(is_lost) {
        Some((vehicle, _)) => {
            Some(format!("the pose of {} is not finite", world.label_of(vehicle)))
        }
        None => world
            .resource::<Space>()
            .has_quarantined()
            .then(|| "the physics has set a body aside".to_owned()),
    }
}
