//! A person whom a player steers, on foot or at the wheel.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Sense, TICK_S};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{FieldRules, OnFoot, Posture, Roster, SeatedIn, driver_of, is_active};
use dragnet_map::compass_heading;
use dragnet_physics::{Controls, Odometer, Space, UprightBox};
use dragnet_view::{Control, Life, Stance};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::footpaths::Footpaths;
use crate::gaits::{Halt, Posed, Steering};
use crate::hulls::body_at;
use crate::stepping::{Gates, STEP_M};
use crate::working::{BeginWork, Job};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<HandDriven>("hand_driven").add_observer(steer);
    app.add_systems(
        Sense,
        (walk_freely, let_go_of_controls, work_controls).chain().in_set(FieldSystems::Steer),
    );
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

/// Ends any walk of his own.
#[derive(Event)]
pub struct Steer(pub Entity, pub Steering);

fn steer(intent: On<Steer>, posed: Query<&Posed>, mut commands: Commands) {
    let Steer(person, steering) = *intent;
    commands.trigger(Halt(person));
    commands.entity(person).insert(steering);
    // A host's controller that only pulls the trigger goes on moving him.
    if let Some(&posed) = posed.get(person).ok().filter(|_| steering.walk == Vec2::ZERO) {
        commands.entity(person).insert(posed);
    }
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
            self.stride(at, at.xz() + along, pace)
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

type Walker<'a> = (Entity, &'a Life, &'a mut Steering, &'a mut OnFoot, &'a mut Odometer);

fn walk_freely(
    mut walkers: Query<(Walker, Option<&Posture>, Option<&Posed>)>,
    (footpaths, clock): (Res<Footpaths>, Res<Clock>),
    (rules, space): (Res<FieldRules>, Res<Space>),
    mut commands: Commands,
) {
    for ((person, &life, mut steering, mut place, mut odometer), posture, posed) in &mut walkers {
        let from = place.at;
        if life == Life::Active {
            let input = (&*steering, Posture::wanted_by(posture));
            *place =
                footpaths.steered_step(*place, input, &rules, |it| space.hull_in(it).is_some());
            // He opens a gate by walking into it. To force one he must say so.
            let ahead = place.at.xz() + steering.walk.normalize_or_zero() * STEP_M;
            let mut met = footpaths
                .blocks_at(Gates::Shut, place.at)
                .filter(|it| it.plan.is_crossed_by(place.at.xz(), ahead));
            if let Some(job @ Job::Open(_)) = met.next().map(|it| Job::on(&footpaths, it)) {
                commands.trigger(BeginWork(person, job));
            }
        }
        let posed_speed = posed.and_then(|posed| posed.speed(clock.now()));
        steering.speed = posed_speed.unwrap_or(from.distance(place.at) / TICK_S);
        odometer.0 += f64::from(from.distance(place.at));
    }
}

fn let_go_of_controls(mut vehicles: Query<&mut Controls, With<HandDriven>>) {
    vehicles.iter_mut().for_each(|mut controls| *controls = Controls::PARKED);
}

fn work_controls(
    riders: Populated<(Entity, &Steering, &SeatedIn)>,
    roster: Roster,
    mut commands: Commands,
) {
    for (person, steering, &SeatedIn(vehicle)) in riders.iter() {
        if is_active(&roster, person) && driver_of(&roster, vehicle) == Some(person) {
            commands
                .entity(vehicle)
                .remove::<(InColumn, Driver)>()
                .insert((HandDriven, steering.controls));
        }
    }
}
