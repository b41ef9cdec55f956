//! A person whom a player steers, on foot or at the wheel.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, Reason, Refusal, RegisterState, Sense, SimWorld, TICK_S};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    FieldRules, OnFoot, PlayerControlled, Posture, Roster, SeatedIn, Vehicle, driver_of,
    driver_seat, hull_distance, is_active, locate, seat,
};
use dragnet_map::compass_heading;
use dragnet_physics::{Condition, Controls, Motion, Odometer, Space, UprightBox};
use dragnet_view::{Control, Life, Stance};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::hulls::body_at;
use crate::posing::Posed;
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
    /// With none, he faces the way that he goes.
    pub facing: Option<Vec2>,
    pub controls: Controls,
    /// The direction in which he holds the trigger down.
    pub fire: Option<Vec3>,
    /// What he made on foot on the last tick.
    pub speed: f32,
}

/// On a vehicle that a player has driven, and that no driver of ours has since.
#[derive(Component, Serialize, Deserialize)]
pub struct HandDriven;

impl From<&Control> for Steering {
    fn from(&Control { walk, throttle, brake, steer, fire, facing, .. }: &Control) -> Self {
        Self {
            walk: Vec2::from(walk).clamp_length_max(1.0),
            facing: facing.map(compass_heading),
            controls: Controls { throttle, brake, steer },
            fire: fire.and_then(|aim| Vec3::from(aim).try_normalize()),
            speed: 0.0,
        }
    }
}

pub fn steer(world: &mut World, person: Entity, control: &Control) {
    let (steering, posed) = (Steering::from(control), world.get::<Posed>(person).copied());
    halt(world, person);
    world.entity_mut(person).insert(steering);
    // A host's controller that only pulls the trigger goes on moving him.
    if let Some(posed) = posed.filter(|_| steering.walk == Vec2::ZERO) {
        world.entity_mut(person).insert(posed);
    }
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
        let is_open = |(vehicle, _): &(Entity, f32)| {
            locate(world, *vehicle)
                .is_some_and(|it| !world.resource::<Space>().is_wall_between(at, it.0))
        };
        let near = whole.filter_map(|(vehicle, _)| {
            Some((vehicle, hull_distance(world, vehicle, at).filter(|&away| away <= reach)?))
        });
        let nearest = near.filter(is_open).min_by(|a, b| a.1.total_cmp(&b.1));
        return board(
            world,
            person,
            nearest
                .ok_or_else(|| {
                    Reason::OutOfReach
                        .because(format!("no vehicle is within {reach} m, with no wall between"))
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

impl Footpaths {
    /// Where one tick of a player's steering takes him. His client works out the same.
    pub fn steered_step(
        &self,
        from: OnFoot,
        (steering, stance): (&Steering, Stance),
        rules: &FieldRules,
        is_in_hull: impl Fn(&UprightBox) -> bool,
    ) -> OnFoot {
        let (at, heading) = (from.at, steering.walk.normalize_or_zero());
        let step = |along: Vec2| {
            let pace = rules.limit_pace(stance, rules.run_speed * along.length());
            stride(self.map(), at, at.xz() + along, pace)
        };
        // He slides along a wall, a hull or a shore that he meets at an angle.
        let ways = [0.0, 0.6, -0.6, 1.2, -1.2]
            .map(|turn| Vec2::from_angle(turn).rotate(steering.walk) * libm::cosf(turn));
        let next = ways
            .into_iter()
            .filter(|_| heading != Vec2::ZERO)
            .map(step)
            .filter(|to| self.step(at, to.xz()).is_some())
            .find(|&to| !is_in_hull(&body_at(to)) || is_in_hull(&body_at(at)));
        let to = next.map_or(from, |at| OnFoot { at, heading });
        OnFoot { heading: steering.facing.unwrap_or(to.heading), ..to }
    }
}

type Walker<'a> = (&'a Life, &'a mut Steering, &'a mut OnFoot, &'a mut Odometer);

fn walk_freely(
    mut walkers: Query<(Walker, Option<&Posture>, Option<&Posed>)>,
    (footpaths, clock): (Res<Footpaths>, Res<Clock>),
    (rules, space): (Res<FieldRules>, Res<Space>),
) {
    for ((&life, mut steering, mut place, mut odometer), posture, posed) in &mut walkers {
        let from = place.at;
        if life == Life::Active {
            let input = (&*steering, Posture::wanted_by(posture));
            *place =
                footpaths.steered_step(*place, input, &rules, |it| space.hull_in(it).is_some());
        }
        let posed_speed = posed.and_then(|posed| posed.speed(clock.now()));
        steering.speed = posed_speed.unwrap_or(from.distance(place.at) / TICK_S);
        odometer.0 += f64::from(from.distance(place.at));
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
