//! A person whom a player steers, on foot or at the wheel.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, Reason, Refusal, RegisterState, Sense, SimWorld, TICK_S};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    FieldRules, OnFoot, PlayerControlled, Posture, Roster, SeatedIn, Vehicle, driver_of,
    driver_seat, hull_distance, is_active, locate, seat,
};
use dragnet_physics::{Condition, Controls, Ground, Motion, Odometer, Space};
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::hulls::is_in_hull;
use crate::{Footpaths, board, get_out, halt, stride};

/// The wheel changes hands only below this speed.
const HANDOVER_SPEED: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Steering>("steering").register_state::<HandDriven>("hand_driven");
    app.add_systems(Sense, (walk_freely, work_controls).chain().in_set(FieldSystems::Steer));
}

/// What a player is asking of his body. It lasts until he asks for something else.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Steering {
    /// A direction, whose length is the share of a run.
    pub walk: Vec2,
    pub controls: Controls,
    /// The direction in which he holds the trigger down.
    pub fire: Option<Vec3>,
    /// What he made on foot on the last tick.
    pub speed: f32,
}

/// On a vehicle that a player has driven, and that no driver of ours has since.
#[derive(Component, Serialize, Deserialize)]
pub struct HandDriven;

pub fn steer(
    world: &mut World,
    person: Entity,
    walk: Vec2,
    controls: Controls,
    fire: Option<Vec3>,
) {
    halt(world, person);
    world.entity_mut(person).insert(Steering {
        walk: walk.clamp_length_max(1.0),
        controls,
        fire,
        speed: 0.0,
    });
}

/// Gets into the nearest vehicle in reach. In one already, he takes the wheel and puts its driver out.
pub fn enter(world: &mut World, person: Entity) -> Result<(), Refusal> {
    let Some(&SeatedIn(vehicle)) = world.get(person) else {
        let (at, reach) = (
            locate(world, person).unwrap_or_default().0,
            world.resource::<FieldRules>().boarding_reach,
        );
        let whole = world
            .each::<Vehicle>()
            .filter(|(vehicle, _)| world.get(*vehicle) != Some(&Condition::Destroyed));
        let near = whole.filter_map(|(vehicle, _)| {
            Some((vehicle, hull_distance(world, vehicle, at).filter(|&away| away <= reach)?))
        });
        let nearest = near.min_by(|a, b| a.1.total_cmp(&b.1));
        return board(
            world,
            person,
            nearest
                .ok_or_else(|| {
                    Reason::OutOfReach.because(format!("no vehicle is within {reach} m"))
                })?
                .0,
        );
    };
    let driver = driver_of(world, vehicle);
    if driver.is_some_and(|driver| {
        is_active(world, driver) && world.get::<PlayerControlled>(driver).is_some()
    }) {
        return Err(Reason::Unable.because("a player has the wheel already"));
    }
    let is_slow = world
        .get::<Motion>(vehicle)
        .is_some_and(|motion| motion.velocity.length() < HANDOVER_SPEED);
    let wheel = driver_seat(world, vehicle)
        .filter(|_| is_slow)
        .ok_or_else(|| Reason::Unable.because("the vehicle must stand first"))?;
    driver.into_iter().for_each(|driver| get_out(world, driver));
    seat(world, person, vehicle, wheel);
    Ok(())
}

type Walker<'a> =
    (&'a Life, &'a mut Steering, &'a mut OnFoot, &'a mut Odometer, Option<&'a Posture>);

fn walk_freely(
    mut walkers: Query<Walker>,
    footpaths: Res<Footpaths>,
    ground: Res<Ground>,
    (rules, space): (Res<FieldRules>, Res<Space>),
) {
    for (&life, mut steering, mut stance, mut odometer, posture) in &mut walkers {
        let (from, heading) = (stance.at, steering.walk.normalize_or_zero());
        let step = |along: Vec2| {
            let pace = Posture::limit(posture, rules.run_speed * along.length(), &rules);
            stride(&ground.0, from, from.xz() + along, pace)
        };
        // He slides along a wall, a hull or a shore that he meets at an angle.
        let ways = [0.0, 0.6, -0.6, 1.2, -1.2]
            .map(|turn| Vec2::from_angle(turn).rotate(steering.walk) * libm::cosf(turn));
        let is_going = life == Life::Active && heading != Vec2::ZERO;
        let next = ways
            .into_iter()
            .filter(|_| is_going)
            .map(step)
            .filter(|to| footpaths.step(from, to.xz()).is_some())
            .find(|&to| !is_in_hull(&space, to) || is_in_hull(&space, from));
        *stance = next.map_or(*stance, |at| OnFoot { at, heading });
        steering.speed = from.distance(stance.at) / TICK_S;
        odometer.0 += f64::from(from.distance(stance.at));
    }
}

fn work_controls(
    riders: Query<(Entity, &Steering, &SeatedIn)>,
    mut left: Query<&mut Controls, With<HandDriven>>,
    roster: Roster,
    mut commands: Commands,
) {
    left.iter_mut().for_each(|mut controls| *controls = Controls::PARKED);
    for (person, steering, &SeatedIn(vehicle)) in &riders {
        if is_active(&roster, person) && driver_of(&roster, vehicle) == Some(person) {
            commands
                .entity(vehicle)
                .remove::<(InColumn, Driver)>()
                .insert((HandDriven, steering.controls));
        }
    }
}
