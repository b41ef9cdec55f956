//! Checks everything, then spends the receipt, and only then creates the convoy.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld, Ticks};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    Boarding, CrewOf, Fault, Faults, Forces, Formation, Kinds, OnFoot, Promises, Record, Seat,
    Slot, crew_name, form_group, issue_launcher, spawn_soldier, spawn_vehicle,
};
use dragnet_journey::{
    ConvoyRules, Journey, OrderFor, OrderOf, Plan, Start, Strict, Survey, VehicleOrder,
};
use dragnet_physics::Ground;
use dragnet_units::enlist_assigned;
use glam::Vec3;

use crate::cargo::load;
use crate::convoy::{Convoy, Tactics, release_all};
use crate::pool::{Pool, Receipt};

/// A crew forms up in a file on the vehicle's right.
const FILE_CLEARANCE_M: f32 = 0.6;
const FILE_SPACING_M: f32 = 0.8;

/// A refusal spends nothing, creates nothing, and hands the receipt back.
pub fn dispatch(
    world: &mut World,
    receipt: Receipt,
    (formation, tactics): (&Formation, Tactics),
    plan: Plan,
) -> Result<Entity, (Receipt, Refusal)> {
    if let Err(refusal) = check(world, &receipt, formation, &plan) {
        return Err((receipt, refusal));
    }
    let source = world.resource_mut::<Pool>().spend(receipt, formation);

    let Plan { starts, course, route, parking, destination, .. } = plan;
    let metres = parking[0] - starts[0].progress;
    world.record(GameEvent::ConvoyDispatched {
        source: source.clone(),
        waypoints: route.len(),
        metres,
    });
    let task = Convoy {
        source: source.clone(),
        faction: formation.faction.clone(),
        dispatched: world.now(),
        cargo_truck: formation.cargo_truck(),
        tactics,
    };
    let journey = Journey { route, destination };
    let convoy = world.spawn_with_id((task, journey, Strict, course));
    let (mut failure, mut groups) = (None, Vec::new());
    for (index, slot) in formation.slots.iter().enumerate() {
        let mut order = VehicleOrder::new(crew_name(&source, index), parking[index]);
        if failure.is_none() {
            failure = create(world, (convoy, &source), slot, starts[index], &mut order).err();
        }
        if let Some(truck) = order.vehicle.filter(|_| slot.cargo) {
            let faction = world.catalog().factions[&formation.faction].clone();
            load(world, convoy, truck, &faction);
        }
        groups.extend(order.group.and_then(|group| world.entity_of(group)));
        let vehicle = order.vehicle_in(world);
        let order = world.spawn_with_id((order, OrderOf(convoy)));
        if let Some(vehicle) = vehicle {
            world.entity_mut(order).insert(OrderFor(vehicle));
        }
    }
    enlist_assigned(world, convoy, (&source, &formation.name), &groups);
    if let Some(failure) = failure {
        release_all(world, convoy, &failure);
    }
    Ok(convoy)
}

/// Last of all, it makes the promise fit the formation.
fn check(
    world: &mut World,
    receipt: &Receipt,
    formation: &Formation,
    plan: &Plan,
) -> Result<(), Refusal> {
    world.resource::<Pool>().honour(receipt)?;
    formation.check_templates(world.catalog())?;
    Survey::of(world, &formation.lengths).check_all(&plan.starts)?;
    let earlier = world.resource_mut::<Promises>().withdraw(receipt.source());
    Promises::make(world, formation.groups(receipt.source()))
        .inspect_err(|_| world.resource_mut::<Promises>().keep(earlier))
}

/// Creates one vehicle and its crew. Whatever exists when something fails is left as it is.
fn create(
    world: &mut World,
    (convoy, source): (Entity, &str),
    slot: &Slot,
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
        let person =
            spawn_soldier(world, name, &post.character, OnFoot { at, heading: start.heading });
        if let (Some(id), Some(vehicle), Some(seat)) =
            (world.id_of(person), order.vehicle, kind.seat_index(&post.seat))
        {
            let due = world.now() + Ticks(seat_time.0 * (place as u64 + 1));
            world.entity_mut(person).insert(Boarding { vehicle, seat: Seat(seat), due });
            order.crew.push((id, Seat(seat)));
        }
        people.push(person);
    }
    issue_launcher(world, &people);
    let group =
        form_group(world, &order.name, Record::Convoy { source: source.to_owned() }, &people);
    world.entity_mut(group).insert(CrewOf(vehicle));
    order.group = world.id_of(group);
    Ok(())
}

fn attempt_spawn(world: &mut World, name: &str) -> Result<(), Refusal> {
    match world.resource_mut::<Faults>().strikes(&Fault::Spawn(name.to_owned())) {
        true => Err(Reason::SpawnFailed.because(format!("{name} could not be created"))),
        false => Ok(()),
    }
}
