//! People on foot among vehicles: drivers are shown where they are, and a hull that hits one hurts him.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, RegisterState, Rounded, Sense, SimWorld, StableId, Ticks};
use dragnet_driving::{Pedestrian, Pedestrians};
use dragnet_forces::{Life, OnFoot, kill};
use dragnet_physics::{Motion, Obstacle, Space, UprightBox};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{FieldSystems, Steering, Walking};

/// No hull is short or fast enough to pass over someone in this many ticks.
const CHECK_TICKS: u64 = 6;
const BODY: Vec3 = Vec3::new(0.2, 0.9, 0.2);
/// A walker lets a vehicle go by that is within this much of the ground before him.
const LOOKING_OUT_M: f32 = 0.8;
const MOVING_SPEED: f32 = 0.5;
const DEADLY_SPEED: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Struck>("struck");
    app.add_systems(Sense, (meet_vehicles, list_pedestrians).chain().in_set(FieldSystems::Cross));
}

/// On someone whom a moving hull is touching, so that it counts as one impact.
#[derive(Component, Serialize, Deserialize)]
struct Struck;

type Person<'a> = (&'a StableId, &'a Life, &'a OnFoot, Option<&'a Walking>, Option<&'a Steering>);

fn list_pedestrians(people: Query<Person>, mut pedestrians: ResMut<Pedestrians>) {
    let living = people.iter().filter(|person| *person.1 != Life::Dead);
    pedestrians.0.clear();
    pedestrians.0.extend(living.map(|(&id, _, stance, walking, steering)| {
        let speed = walking.map(|it| it.speed).or(steering.map(|it| it.speed)).unwrap_or(0.0);
        Pedestrian { id, at: stance.at, velocity: stance.heading * speed }
    }));
}

fn meet_vehicles(world: &mut World, people: &mut QueryState<(&StableId, Entity, &Life, &OnFoot)>) {
    let now = world.now();
    if !now.0.is_multiple_of(CHECK_TICKS) {
        return;
    }
    let living = people.iter(world).sort::<&StableId>().filter(|person| *person.2 != Life::Dead);
    for (person, stance) in living.map(|found| (found.1, *found.3)).collect::<Vec<_>>() {
        let heading = stance.heading;
        let before_him = stance.at + Vec3::new(heading.x, 0.0, heading.y) * LOOKING_OUT_M;
        let wide = Vec3::new(LOOKING_OUT_M, 0.0, LOOKING_OUT_M) + BODY;
        let near = moving_hull_in(world, before_him, heading, wide);
        match near.and_then(|_| moving_hull_in(world, stance.at, heading, BODY)) {
            Some((vehicle, speed)) => strike(world, person, vehicle, speed),
            None if world.get::<Struck>(person).is_some() => {
                world.entity_mut(person).remove::<Struck>();
            }
            None => {}
        }
        if let Some(mut walking) = world.get_mut::<Walking>(person).filter(|_| near.is_some()) {
            walking.wait_until(now + Ticks(CHECK_TICKS + 1));
        }
    }
}

fn moving_hull_in(
    world: &World,
    at: Vec3,
    heading: Vec2,
    half_size: Vec3,
) -> Option<(Entity, f32)> {
    let solid = UprightBox { centre: at + Vec3::Y * half_size.y, heading, half_size };
    let Obstacle::Vehicle(id) = world.resource::<Space>().obstacle_in(&solid)? else { return None };
    let vehicle = world.entity_of(id)?;
    let speed = world.get::<Motion>(vehicle)?.velocity.length();
    (speed > MOVING_SPEED).then_some((vehicle, speed))
}

fn strike(world: &mut World, person: Entity, vehicle: Entity, speed: f32) {
    if world.get::<Struck>(person).is_some() {
        return;
    }
    world.entity_mut(person).insert(Struck);
    let [who, with] = [vehicle, person].map(|entity| world.label_of(entity).to_owned());
    world.record(Event::VehicleCollided { who, with, speed: Rounded(speed) });
    if speed > DEADLY_SPEED {
        kill(world, person);
    }
}
