//! Gets people into vehicles and out of them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Event, FieldSystems, InOrder, Reason, Refusal, RegisterState, Sense, SimWorld, StableId,
    TICKS_PER_SECOND,
};
use dragnet_forces::{
    Dismounted, FieldRules, Occupants, Seat, SeatedIn, driver_of, driver_seat, free_seat,
    hull_distance, is_active, is_armoured, is_serving, locate, seat, unseat,
};
use dragnet_physics::{Chassis, Condition, Motion, Space};
use dragnet_view::Life;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Walking, halt, walk_up_to};

const DOOR_CLEARANCE_M: f32 = 0.8;
/// Soldiers climb in from within this of the hull.
const TAILGATE_M: f32 = 4.0;
/// Someone on his way to a vehicle looks again this often at where it is.
const RETHINK_TICKS: u64 = 5 * TICKS_PER_SECOND;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Approaching>("approaching");
    app.add_systems(Sense, approach_vehicles.in_set(FieldSystems::Board));
}

/// On someone who is walking to a vehicle, to get in.
#[derive(Component, Serialize, Deserialize)]
pub struct Approaching(StableId);

/// An escapee has got into a vehicle.
#[derive(bevy_ecs::event::Event, Clone, Copy)]
pub struct Boarded {
    pub person: Entity,
    pub vehicle: Entity,
}

/// Gets in at once from within reach, and otherwise walks there first.
pub fn board(world: &mut World, person: Entity, vehicle: Entity) -> Result<(), Refusal> {
    let unable = |why: &str| Reason::Unable.because(format!("{} {why}", world.label_of(vehicle)));
    if world.get(vehicle) == Some(&Condition::Destroyed) {
        return Err(unable("is a wreck"));
    }
    let dead_driver =
        driver_of(world, vehicle).filter(|&driver| world.get(driver) == Some(&Life::Dead));
    let place = dead_driver
        .and(driver_seat(world, vehicle))
        .or_else(|| free_seat(world, vehicle))
        .ok_or_else(|| unable("has no free seat"))?;
    let is_near = is_in_reach(world, person, vehicle);
    let speed = world.get::<Motion>(vehicle).map_or(0.0, |motion| motion.velocity.length());
    // From afar he cannot tell who is inside, or how fast it will be going when he gets there.
    if is_near && speed > world.resource::<FieldRules>().run_speed {
        return Err(unable("is going faster than a man can run"));
    }
    let mut aboard = world.related::<Occupants>(vehicle);
    if is_near && is_armoured(world, vehicle) && aboard.any(|it| is_serving(world, it)) {
        return Err(unable("is armoured, and its crew has it shut"));
    }
    drop(aboard);
    halt(world, person);
    if is_near {
        dead_driver.into_iter().for_each(|body| get_out(world, body));
        seat(world, person, vehicle, place);
        world.trigger(Boarded { person, vehicle });
        world.flush();
    } else if let (Some(id), Some((at, _))) = (world.id_of(vehicle), locate(world, vehicle)) {
        get_out(world, person);
        walk_up_to(world, person, at, world.resource::<FieldRules>().escapee_speed);
        world.entity_mut(person).insert(Approaching(id));
    }
    Ok(())
}

/// Puts someone who is in a vehicle on the ground at its right-hand side, or at its left if a wall is there.
pub fn get_out(world: &mut World, person: Entity) {
    let Some(&SeatedIn(vehicle)) = world.get(person) else { return };
    if let (Some((at, heading)), Some(chassis)) =
        (locate(world, vehicle), world.get::<Chassis>(vehicle))
    {
        let aside = heading.perp() * (chassis.spec.width / 2.0 + DOOR_CLEARANCE_M);
        let mut sides =
            [1.0, -1.0].map(|side| at + Vec3::new(aside.x, 0.0, aside.y) * side).into_iter();
        let spot = sides.find(|&spot| !world.resource::<Space>().is_wall_between(at, spot));
        unseat(world, person, spot.unwrap_or(at) + Vec3::Y, heading);
    }
}

fn is_in_reach(world: &World, person: Entity, vehicle: Entity) -> bool {
    let away = locate(world, person).and_then(|(at, _)| hull_distance(world, vehicle, at));
    away.is_some_and(|away| away <= world.resource::<FieldRules>().boarding_reach)
}

fn approach_vehicles(
    world: &mut World,
    people: &mut QueryState<(&StableId, Entity, &Approaching)>,
) {
    let all = people
        .iter(world)
        .in_order_of(|it| it.0)
        .map(|(_, person, goal)| (person, world.entity_of(goal.0)));
    for (person, vehicle) in all.collect::<Vec<_>>() {
        let Some(vehicle) = vehicle.filter(|_| is_active(world, person)) else {
            halt(world, person);
            continue;
        };
        let outcome = if is_in_reach(world, person, vehicle) {
            board(world, person, vehicle)
        } else if world.get::<Walking>(person).is_none() {
            Err(Reason::OutOfReach.because(format!(
                "{} found no way to {}",
                world.label_of(person),
                world.label_of(vehicle)
            )))
        } else if world.now().0.is_multiple_of(RETHINK_TICKS) {
            board(world, person, vehicle)
        } else {
            Ok(())
        };
        if let Err(Refusal { reason, detail, .. }) = outcome {
            halt(world, person);
            let who = Some(world.label_of(person).to_owned());
            world.record(Event::ActionRefused { action: "Board", who, reason, detail });
        }
    }
}

/// The ground just behind a vehicle, and the way that the vehicle faces.
pub fn tailgate(world: &World, vehicle: Entity) -> (Vec3, Vec2) {
    let (at, heading) = locate(world, vehicle).unwrap_or_default();
    let behind = world.get::<Chassis>(vehicle).map_or(0.0, |it| it.spec.length / 2.0 + 0.6);
    (at - Vec3::new(heading.x, 0.0, heading.y) * behind, heading)
}

/// Puts soldiers on the ground behind their vehicle, in two files. Each remembers his seat.
pub fn climb_down(world: &mut World, soldiers: &[Entity], vehicle: Entity) {
    let (behind, heading) = tailgate(world, vehicle);
    for (place, &man) in soldiers.iter().enumerate() {
        let Some(&own) = world.get::<Seat>(man) else { continue };
        let offset =
            heading.perp() * ((place % 2) as f32 - 0.5) - heading * 0.6 * (place / 2) as f32;
        unseat(world, man, behind + Vec3::new(offset.x, 1.0, offset.y), -heading);
        world.entity_mut(man).insert(Dismounted(own));
    }
}

/// Whether a soldier is near enough to his vehicle to climb in.
pub fn is_at_tailgate(world: &World, man: Entity, vehicle: Entity) -> bool {
    let away = locate(world, man).and_then(|(at, _)| hull_distance(world, vehicle, at));
    away.is_some_and(|away| away <= TAILGATE_M)
}
