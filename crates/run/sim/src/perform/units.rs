//! Creates units that drive or fly, fits units out, and gives any unit its standing order.

use bevy_ecs::prelude::*;
use dragnet_convoy::Pool;
use dragnet_core::{Reason, Refusal};
use dragnet_forces::{Forces, crew_name, find_group, members_of, seat_spec};
use dragnet_hunters::{
    LightRules, dog_name, fit_searchlight, give_dog, issue_flares, spawn_helicopter,
};
use dragnet_map::{Water, compass_heading, xz_text};
use dragnet_movement::Footpaths;
use dragnet_physics::Ground;
use dragnet_signals::AlertLevel;
use dragnet_units::{give_order, hold_in_reserve, spawn_unit};
use glam::Vec3Swizzles;

use crate::action::UnitOrder;
use crate::effort::Effort;
use crate::lookup;
use crate::lookup::claim;
use crate::names::unit_dog_name;
use crate::position::Position;

pub(super) fn spawn(
    world: &mut World,
    name: &str,
    (at, facing): (&Position, Option<f32>),
    (faction, formation): (&str, &str),
    stays: bool,
) -> Result<(), Refusal> {
    claim(world, name)?;
    if world.resource::<Pool>().has(name) {
        return Err(Reason::NameTaken.because(format!("the name {name:?} is a convoy's source")));
    }
    let formation = world.catalog().formation(faction, formation)?;
    let pose = (at.resolve(world)?.xz(), facing.map(compass_heading));
    Effort::add_column(world, formation.slots.len(), 0.0);
    spawn_unit(world, (name, &formation), pose, stays)?;
    for (index, slot) in formation.slots.iter().enumerate() {
        let Some(group) = find_group(world, &crew_name(name, index)) else { continue };
        fit_searchlight(world, group);
        let is_rider = |&it: &Entity| seat_spec(world, it).is_some_and(|seat| !seat.is_crews());
        let handler = members_of(world, group).find(is_rider);
        if let Some(handler) = handler.filter(|_| slot.dog) {
            give_dog(world, unit_dog_name(name, &formation, index), handler);
        }
    }
    Ok(())
}

pub(super) fn fit_patrol_out(
    world: &mut World,
    (group, name): (Entity, &str),
    has_dog: bool,
    flares: Option<u32>,
) {
    issue_flares(world, group, flares.unwrap_or(world.resource::<LightRules>().flares));
    let handler = members_of(world, group).next();
    if let Some(handler) = handler.filter(|_| has_dog) {
        give_dog(world, dog_name(name), handler);
    }
}

pub(super) fn helicopter(
    world: &mut World,
    (name, faction): (&str, &str),
    at: &Position,
    stays: bool,
) -> Result<(), Refusal> {
    claim(world, name)?;
    let (soldier, at) = (world.catalog().faction(faction)?.soldier.clone(), at.resolve(world)?);
    if !world.resource::<Footpaths>().can_stand_at(at.xz())
        || world.resource::<Ground>().0.water_at(at) != Water::Dry
    {
        return Err(
            Reason::BadGround.because(format!("a helicopter cannot stand at {}", xz_text(at.xz())))
        );
    }
    spawn_helicopter(world, (name, &soldier), at, stays)
}

pub(super) fn order(world: &mut World, who: &str, order: &UnitOrder) -> Result<(), Refusal> {
    let unit = lookup::unit(world, who)?;
    let points = order.positions().into_iter().map(|at| Ok(at.resolve(world)?.xz()));
    let order = order.at(points.collect::<Result<_, Refusal>>()?);
    give_order(world, unit, order)
}

pub(super) fn reserve(world: &mut World, who: &str, level: AlertLevel) -> Result<(), Refusal> {
    let unit = lookup::unit(world, who)?;
    hold_in_reserve(world, unit, level)
}
