//! Magazines change hands: from a base's stock to HQ's people, and from whatever is unguarded to escapees.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::{CargoRules, Stock, order_of};
use dragnet_core::{Event, Reason, Refusal, Sense, SimWorld, StableId, TICKS_PER_SECOND};
use dragnet_forces::{
    Arms, Group, Inventory, Kinds, Life, Members, SeatedIn, count_in, hull_distance, is_serving,
    locate, transfer,
};
use dragnet_physics::{Ground, Motion};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::FieldSystems;

/// Nothing is handed into or out of a vehicle that goes faster than this.
const STOPPED_SPEED: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, draw_from_stocks.in_set(FieldSystems::Rearm));
}

/// Whether a vehicle, or the one that a person is in, stands. Someone on foot always does.
pub fn is_stopped(world: &World, entity: Entity) -> bool {
    let vehicle = world.get::<SeatedIn>(entity).map_or(entity, |seated| seated.0);
    world.get::<Motion>(vehicle).is_none_or(|motion| motion.velocity.length() < STOPPED_SPEED)
}

/// Each second, everyone at a base who is short takes one magazine, so that a small stock is shared.
fn draw_from_stocks(world: &mut World, stocks: &mut QueryState<(&StableId, Entity, &Stock)>) {
    if !world.now().0.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    let all = stocks
        .iter(world)
        .sort::<&StableId>()
        .map(|(_, it, stock)| (it, stock.at, stock.base.clone()));
    for (stock, at, base) in all.collect::<Vec<_>>() {
        for (group, who) in
            world.each::<Group>().map(|(it, group)| (it, group.name.clone())).collect::<Vec<_>>()
        {
            let mut magazines = 0;
            for (holder, magazine) in short_at(world, group, at) {
                magazines += transfer(world, (stock, holder), &magazine, 1);
            }
            if magazines > 0 {
                world.record(Event::WeaponResupplied { who, base: base.clone(), magazines });
            }
        }
    }
}

/// A group's people and its vehicle that are at a base and short, each with the magazine that it needs.
fn short_at(world: &World, group: Entity, base: Vec2) -> Vec<(Entity, String)> {
    let mut holders: Vec<Entity> =
        world.related::<Members>(group).filter(|&it| is_serving(world, it)).collect();
    let vehicle = order_of(world, group).and_then(|(_, order)| order.vehicle_in(world));
    let is_manned = |&vehicle: &Entity| {
        holders.iter().any(|&it| world.get::<SeatedIn>(it).is_some_and(|it| it.0 == vehicle))
    };
    holders.extend(vehicle.filter(is_manned));
    let radius = world.resource::<CargoRules>().base_radius;
    let wants = |holder| {
        locate(world, holder)
            .filter(|(at, _)| at.xz().distance(base) <= radius && is_stopped(world, holder))?;
        Some((
            holder,
            Arms::of(world, holder).filter(|arms| arms.lacking() > 0)?.weapon.magazine.clone(),
        ))
    };
    holders.into_iter().filter_map(wants).collect()
}

/// What an escapee lacks of a weapon, and of a full load of magazines for it.
fn wants(world: &World, person: Entity) -> [(String, u32); 2] {
    let (catalog, arms) = (&world.resource::<Kinds>().0, Arms::of(world, person));
    let weapon = arms.map_or(&*catalog.escapee.weapon, |arms| arms.name);
    let magazine = &catalog.weapons[weapon].magazine;
    let load = catalog.escapee.magazines + u32::from(arms.is_none_or(|arms| arms.loaded == 0));
    [
        (weapon.to_owned(), arms.is_none().into()),
        (magazine.clone(), load.saturating_sub(count_in(world, person, magazine))),
    ]
}

/// Stopped vehicles, stocks and those who are down that have what an escapee needs, with where each is.
pub(crate) fn spoils(world: &World, person: Entity) -> impl Iterator<Item = (Entity, Vec3)> {
    let wants = wants(world, person);
    world.each::<Inventory>().filter_map(move |(holder, inventory)| {
        let has_it = wants.iter().any(|(item, count)| inventory.count(item).min(*count) > 0);
        (has_it && world.get(holder) != Some(&Life::Active) && is_stopped(world, holder))
            .then_some(())?;
        let stock = || Some(world.resource::<Ground>().0.on_top(world.get::<Stock>(holder)?.at));
        Some((holder, locate(world, holder).map(|(at, _)| at).or_else(stock)?))
    })
}

/// Has an escapee take a weapon, if he has none, and a full load for it, from the nearest thing in reach.
pub fn scavenge(world: &mut World, person: Entity) -> Result<(), Refusal> {
    let (from, reach) =
        (locate(world, person).unwrap_or_default().0, world.resource::<CargoRules>().loot_reach);
    let away = |(holder, at): (Entity, Vec3)| {
        (holder, hull_distance(world, holder, from).unwrap_or(at.distance(from)))
    };
    let nearest = spoils(world, person)
        .map(away)
        .filter(|it| it.1 <= reach)
        .min_by(|a, b| a.1.total_cmp(&b.1));
    let nothing =
        || Reason::OutOfReach.because(format!("nothing within {reach} m has what he needs"));
    let source = nearest.ok_or_else(nothing)?.0;
    let [rifles, magazines] =
        wants(world, person).map(|(item, count)| transfer(world, (source, person), &item, count));
    let vehicle =
        world.get::<Stock>(source).map_or(world.label_of(source), |stock| &stock.base).to_owned();
    world.record(Event::CargoLooted {
        who: world.label_of(person).to_owned(),
        vehicle,
        rifles,
        magazines,
    });
    Ok(())
}
