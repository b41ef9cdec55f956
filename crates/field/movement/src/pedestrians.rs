//! People on foot among vehicles: drivers are shown where they are, and a hull that hits one hurts him.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, FieldSystems, GameEvent, InOrder, RegisterState, Sense, StableId, Ticks, every,
};
use dragnet_driving::{Pedestrian, Pedestrians};
use dragnet_forces::{Forces, Kill, OnFoot, Roster};
use dragnet_physics::{Motion, Obstacle, Space, UprightBox};
use dragnet_view::Life;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::gaits::Steering;
use crate::hulls::{BODY, CHECK_TICKS, MOVING_SPEED};
use crate::walking::Walking;

/// A walker lets a vehicle go by that is within this much of the ground before him.
const LOOKING_OUT_M: f32 = 0.8;
const DEADLY_SPEED: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Struck>("struck");
    let meet = meet_vehicles.run_if(every(CHECK_TICKS));
    app.add_systems(Sense, (meet, list_pedestrians).chain().in_set(FieldSystems::Cross));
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

type Exposed<'a> = (&'a StableId, Entity, &'a OnFoot, Option<&'a mut Walking>, Has<Struck>);

fn meet_vehicles(
    mut people: Query<Exposed>,
    (roster, space, clock): (Roster, Res<Space>, Res<Clock>),
    mut commands: Commands,
) {
    let moving_hull_in = |at: Vec3, heading, half_size: Vec3| {
        let solid = UprightBox { centre: at + Vec3::Y * half_size.y, heading, half_size };
        let Obstacle::Vehicle(id) = space.obstacle_in(&solid)? else { return None };
        let vehicle = roster.find(id)?;
        let speed = roster.read::<Motion>(vehicle)?.velocity.length();
        (speed > MOVING_SPEED).then_some((vehicle, speed))
    };
    let everyone = people.iter_mut().in_order_of(|it| it.0);
    let living = everyone.filter(|found| roster.read(found.1) != Some(&Life::Dead));
    for (_, person, &OnFoot { at, heading }, walking, is_struck) in living {
        let before_him = at + Vec3::new(heading.x, 0.0, heading.y) * LOOKING_OUT_M;
        let wide = Vec3::new(LOOKING_OUT_M, 0.0, LOOKING_OUT_M) + BODY;
        let near = moving_hull_in(before_him, heading, wide);
        match (near.and_then(|_| moving_hull_in(at, heading, BODY)), is_struck) {
            (Some((vehicle, speed)), false) => {
                commands.entity(person).insert(Struck);
                let [who, with] = [vehicle, person].map(|entity| roster.name(entity).to_owned());
                commands.trigger(GameEvent::VehicleCollided { who, with, speed });
                if speed > DEADLY_SPEED {
                    commands.trigger(Kill(person));
                }
            }
            (None, true) => _ = commands.entity(person).remove::<Struck>(),
            _ => {}
        }
        if let Some(mut walking) = walking.filter(|_| near.is_some()) {
            walking.wait_until(clock.now() + Ticks(CHECK_TICKS + 1));
        }
    }
}
