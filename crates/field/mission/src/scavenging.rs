//! Escapees take weapons and magazines from whatever is unguarded.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, Refusal, SimWorld};
use dragnet_forces::{
    Arms, CargoRules, Inventory, Kinds, Stock, count_in, hull_distance, is_stopped, locate,
    transfer,
};
use dragnet_physics::Ground;
use dragnet_view::Life;
use glam::Vec3;

/// What an escapee lacks of a rifle and of each launcher, each with its full load of magazines.
fn wants(world: &World, person: Entity) -> Vec<[(String, u32); 2]> {
    let (catalog, arms) = (&world.resource::<Kinds>().0, Arms::of(world, person));
    let weapon = arms.map_or(&*catalog.escapee.weapon, |arms| arms.name);
    let magazine = &catalog.weapons[weapon].magazine;
    let load = catalog.escapee.magazines + u32::from(arms.is_none_or(|arms| arms.loaded == 0));
    let lack = |item: &str, full: u32| {
        (item.to_owned(), full.saturating_sub(count_in(world, person, item)))
    };
    let launchers = catalog.launchers().filter(|&name| name != weapon).map(|name| {
        [lack(name, 1), lack(&catalog.weapons[name].magazine, catalog.escapee.magazines)]
    });
    [[lack(weapon, 1), lack(magazine, load)]].into_iter().chain(launchers).collect()
}

/// Stopped vehicles, stocks and those who are down that have what an escapee needs, with where each is.
pub(crate) fn loot_sources(world: &World, person: Entity) -> impl Iterator<Item = (Entity, Vec3)> {
    let wants = wants(world, person);
    world.each::<Inventory>().filter_map(move |(holder, inventory)| {
        let has_it =
            wants.iter().flatten().any(|(item, count)| inventory.count(item).min(*count) > 0);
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
    let nearest = loot_sources(world, person)
        .map(away)
        .filter(|it| it.1 <= reach)
        .min_by(|a, b| a.1.total_cmp(&b.1));
    let nothing =
        || Reason::OutOfReach.because(format!("nothing within {reach} m has what he needs"));
    let source = nearest.ok_or_else(nothing)?.0;
    let (mut rifles, mut magazines) = (0, 0);
    for [(weapon, count), (magazine, load)] in wants(world, person) {
        rifles += transfer(world, (source, person), &weapon, count);
        magazines += transfer(world, (source, person), &magazine, load);
    }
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
