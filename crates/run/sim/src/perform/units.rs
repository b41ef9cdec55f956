//! Creates motorised units, and gives any unit its standing order.

use bevy_ecs::prelude::*;
use dragnet_convoy::Pool;
use dragnet_core::{Reason, Refusal};
use dragnet_forces::Forces;
use dragnet_map::compass_heading;
use dragnet_units::{give_order, spawn_unit};
use glam::Vec3Swizzles;

use crate::action::UnitOrder;
use crate::lookup;
use crate::lookup::claim;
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
    spawn_unit(world, (name, &formation), pose, stays)
}

pub(super) fn order(world: &mut World, who: &str, order: &UnitOrder) -> Result<(), Refusal> {
    let unit = lookup::unit(world, who)?;
    let points = order.positions().into_iter().map(|at| Ok(at.resolve(world)?.xz()));
    let order = order.at(points.collect::<Result<_, Refusal>>()?);
    give_order(world, unit, order)
}
