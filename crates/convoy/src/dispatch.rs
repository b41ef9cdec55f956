//! Checks everything, then spends the receipt, and only then creates the convoy.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, Refusal, Rounded, SimWorld, Ticks};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    Boarding, BudgetRules, Catalog, ConvoySlot, CrewOf, Faction, Fault, Faults, Kinds, OnFoot,
    Record, Seat, Strength, charged, crew_name, form_group, spawn_person, spawn_vehicle,
};
use dragnet_journey::{
    ConvoyRules, Journey, OrderFor, OrderOf, Plan, Start, Survey, Tactics, VehicleOrder,
    release_all,
};
use dragnet_physics::Ground;
use dragnet_view::OrderState;
use glam::Vec3;

use crate::cargo::load;
use crate::{Convoy, Pool, Receipt};

/// The index of the vehicle that carries the cargo.
pub const AMMUNITION_TRUCK: usize = 1;
/// A crew forms up in a file on the vehicle's right.
const FILE_CLEARANCE_M: f32 = 0.6;
const FILE_SPACING_M: f32 = 0.8;

/// Refuses a faction that the catalog lacks, or whose crews would not start empty.
pub fn check_faction<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Faction, Refusal> {
    let faction = catalog.faction(name)?;
    for (index, slot) in faction.convoy.iter().enumerate() {
        let template = &catalog.groups[&slot.group];
        let faults = [
            (!template.members.is_empty(), "has members"),
            (!template.slots.is_empty(), "has authored slots"),
            (template.spawn_immediately, "spawns immediately"),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|fault| fault.0) {
            return Err(Reason::CrewTemplate.because(format!(
                "group template {:?}, for vehicle {index}, {fault}; a crew must start from an empty one",
                slot.group
            )));
        }
    }
    Ok(faction)
}

/// A refusal spends nothing, creates nothing, and hands the receipt back.
pub fn dispatch(
    world: &mut World,
    receipt: Receipt,
    (faction_name, tactics): (&str, Tactics),
    plan: Plan,
) -> Result<Entity, (Receipt, Refusal)> {
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    let faction = match check(world, &receipt, &plan, check_faction(&catalog, faction_name)) {
        Ok(faction) => faction,
        Err(refusal) => return Err((receipt, refusal)),
    };
    let source = world.resource_mut::<Pool>().spend(receipt);

    let Plan { starts, course, route, parking, destination, .. } = plan;
    let metres = Rounded(parking[0] - starts[0].progress);
    world.record(Event::ConvoyDispatched {
        source: source.clone(),
        waypoints: route.len(),
        metres,
    });
    let (dispatched, faction_name) = (world.now(), faction_name.to_owned());
    let task = Convoy { source: source.clone(), faction: faction_name, dispatched };
    let journey = Journey { convoy: Some(source.clone()), tactics, route, destination };
    let convoy = world.spawn_with_id((task, journey, course));
    let mut failure = None;
    for (index, slot) in faction.convoy.iter().enumerate() {
        let mut order = VehicleOrder {
            name: crew_name(&source, index),
            vehicle: None,
            group: None,
            crew: Vec::new(),
            state: OrderState::Seating,
            route_index: 0,
            park_at: parking[index],
            held_on: None,
            last_command: Default::default(),
        };
        if failure.is_none() {
            failure = create(world, (convoy, &source), slot, starts[index], &mut order).err();
        }
        if let (AMMUNITION_TRUCK, Some(truck)) = (index, order.vehicle) {
            load(world, convoy, truck, faction);
        }
        let vehicle = order.vehicle_in(world);
        let order = world.spawn_with_id((order, OrderOf(convoy)));
        if let Some(vehicle) = vehicle {
            world.entity_mut(order).insert(OrderFor(vehicle));
        }
    }
    if let Some(failure) = failure {
        release_all(world, convoy, &failure);
    }
    Ok(convoy)
}

fn check<'a>(
    world: &World,
    receipt: &Receipt,
    plan: &Plan,
    faction: Result<&'a Faction, Refusal>,
) -> Result<&'a Faction, Refusal> {
    world.resource::<Pool>().honour(receipt)?;
    let faction = faction?;
    Survey::of(world).check_all(&plan.starts)?;
    world.resource::<BudgetRules>().admit(charged(world), Strength::default())?;
    Ok(faction)
}

/// Creates one vehicle and its crew. Whatever exists when something fails is left as it is.
fn create(
    world: &mut World,
    (convoy, source): (Entity, &str),
    slot: &ConvoySlot,
    start: Start,
    order: &mut VehicleOrder,
) -> Result<(), Refusal> {
    attempt_spawn(world, &order.name)?;
    let vehicle =
        spawn_vehicle(world, order.name.clone(), &slot.vehicle, (start.at, start.heading));
    world.entity_mut(vehicle).insert((InColumn(convoy), Driver::new(start.progress)));
    order.vehicle = world.id_of(vehicle);

    // A group is formed whole or not at all, so that its promise becomes exactly its record.
    let names: Vec<String> =
        slot.crew.iter().map(|post| format!("{}/{}", order.name, post.seat)).collect();
    names.iter().try_for_each(|name| attempt_spawn(world, name))?;
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    let (kind, seat_time) =
        (&catalog.vehicles[&slot.vehicle], world.resource::<ConvoyRules>().seat_time.ticks());
    let mut people = Vec::new();
    for (place, (post, name)) in slot.crew.iter().zip(names).enumerate() {
        let ahead = FILE_SPACING_M * (slot.crew.len() as f32 / 2.0 - place as f32);
        let offset = start.heading * ahead
            + start.heading.perp() * (kind.chassis.width / 2.0 + FILE_CLEARANCE_M);
        let above = start.at + Vec3::new(offset.x, 1.0, offset.y);
        let at = world.resource::<Ground>().0.ground_below(above);
        let person = spawn_person(
            world,
            name,
            Some(post.character.clone()),
            OnFoot { at, heading: start.heading },
        );
        if let (Some(id), Some(vehicle), Some(seat)) =
            (world.id_of(person), order.vehicle, kind.seat_index(&post.seat))
        {
            let due = world.now() + Ticks(seat_time.0 * (place as u64 + 1));
            world.entity_mut(person).insert(Boarding { vehicle, seat: Seat(seat), due });
            order.crew.push((id, Seat(seat)));
        }
        people.push(person);
    }
    let group =
        form_group(world, &order.name, Record::Convoy { source: source.to_owned() }, &people);
    world.entity_mut(group).insert(CrewOf(vehicle));
    order.group = world.id_of(group);
    Ok(())
}

fn attempt_spawn(world: &mut World, name: &str) -> Result<(), Refusal> {
    match Faults::strikes(world, Fault::Spawn(name.to_owned())) {
        true => Err(Reason::SpawnFailed.because(format!("{name} could not be created"))),
        false => Ok(()),
    }
}
