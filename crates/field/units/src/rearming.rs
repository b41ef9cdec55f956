//! HQ's people draw magazines from a base's stock.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, FieldSystems, InOrder, Sense, SimWorld, StableId, TICKS_PER_SECOND};
use dragnet_forces::{
    Arms, CargoRules, Group, Members, SeatedIn, Stock, is_serving, is_stopped, locate, transfer,
};
use dragnet_journey::order_of;
use glam::{Vec2, Vec3Swizzles};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, draw_from_stocks.in_set(FieldSystems::Rearm));
}

/// Each second, everyone at a base who is short takes one magazine, so that a small stock is shared.
fn draw_from_stocks(world: &mut World, stocks: &mut QueryState<(&StableId, Entity, &Stock)>) {
    if !world.now().0.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    let all = stocks
        .iter(world)
        .in_order_of(|it| it.0)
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
