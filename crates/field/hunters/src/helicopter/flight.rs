//! Moves a search helicopter, by bounded acceleration and clear of the ground, and burns its fuel.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, InOrder, RegisterState, Sense, StableId, TICK_S, Ticks};
use dragnet_forces::{Aircraft, Destroy};
use dragnet_map::Map;
use dragnet_physics::{Condition, Ground};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::rules::FlightRules;
use crate::schedule::HuntSystems;

/// In metres a second, each second: along the ground, and up or down.
const ACCELERATION: f32 = 4.0;
const GRAVITY: f32 = 9.81;
const CLIMB_SPEED: f32 = 10.0;
/// It flies this high over the ground below, and at least that high over the ground ahead.
const HEIGHT_M: (f32, f32) = (75.0, 60.0);
/// It makes no headway while it is lower than this over either.
const LEAST_HEIGHT_M: f32 = 35.0;
/// It looks as far ahead as it needs to stop, and this much more, at points that far apart.
const MARGIN_M: f32 = 30.0;
const STEP_M: f32 = 15.0;
const CIRCLE_M: f32 = 60.0;
const CIRCLING_SPEED: f32 = 12.0;
/// It comes down once it is within this of its spot, and touches at that speed.
const OVER_IT_M: f32 = 3.0;
const TOUCHING_SPEED: f32 = 1.0;
const CRASHING_SPEED: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Flight>("flight").add_systems(Sense, fly.in_set(HuntSystems::Fly));
}

/// Beside an [`Aircraft`] that a crew flies.
#[derive(Component, Serialize, Deserialize)]
pub struct Flight {
    pub(super) pilot: StableId,
    pub(super) base: Vec3,
    velocity: Vec3,
    /// In seconds.
    pub(super) fuel: f32,
    /// It does nothing else until its tanks are full.
    pub(super) needs_fuel: bool,
    pub(super) is_airborne: bool,
    pub(super) course: Course,
    /// When it last got to a point of its order, and that point until it has finished there.
    pub(super) reached: Option<(Option<Vec2>, Ticks)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Course {
    /// Over a point, without slowing for it.
    Through(Vec2),
    Round(Vec2),
    LandAt(Vec2),
    /// Nobody is flying it.
    Fall,
}

impl Flight {
    pub(super) fn new(pilot: StableId, base: Vec3, fuel: f32) -> Self {
        let (velocity, course) = (Vec3::ZERO, Course::LandAt(base.xz()));
        Self {
            pilot,
            base,
            velocity,
            fuel,
            needs_fuel: false,
            is_airborne: false,
            course,
            reached: None,
        }
    }

    pub fn is_sound(&self) -> bool {
        self.velocity.length() <= 1000.0 && self.fuel.is_finite()
    }

    /// Where it could stop, if it slowed now.
    pub(super) fn stops_at(&self, at: Vec3) -> Vec2 {
        at.xz() + self.velocity.xz() * self.velocity.xz().length() / ACCELERATION / 2.0
    }

    /// The velocity that the pilot would like.
    fn wanted(&self, at: Vec3, map: &Map, top_speed: f32) -> Vec3 {
        let approach = |to: Vec2| {
            let away = to.distance(at.xz());
            (to - at.xz()).normalize_or_zero()
                * (ACCELERATION * away).sqrt().min(away / 2.0).min(top_speed)
        };
        let level = match self.course {
            Course::Through(to) => (to - at.xz()).normalize_or_zero() * top_speed,
            Course::Round(centre) => {
                let out = (at.xz() - centre).normalize_or(Vec2::X);
                let nearness = (3.0 - at.xz().distance(centre) / CIRCLE_M).clamp(0.0, 1.0);
                (approach(centre + out * CIRCLE_M) + out.perp() * CIRCLING_SPEED * nearness)
                    .clamp_length_max(top_speed)
            }
            Course::LandAt(to) if to.distance(at.xz()) <= OVER_IT_M => {
                let sinking =
                    (TOUCHING_SPEED + (at.y - floor(map, at.xz())) / 4.0).min(CLIMB_SPEED);
                return approach(to).extend(-sinking).xzy();
            }
            Course::LandAt(to) => approach(to),
            Course::Fall => Vec2::ZERO,
        };
        let reach = MARGIN_M + self.stops_at(at).distance(at.xz());
        let ways = [level, self.velocity.xz()].map(Vec2::normalize_or_zero);
        let points = ways
            .into_iter()
            .flat_map(|way| (0..=(reach / STEP_M) as u8).map(move |it| way * f32::from(it)));
        let highest =
            points.map(|it| rough_floor(map, at.xz() + it * STEP_M)).fold(f32::MIN, f32::max);
        let height = (rough_floor(map, at.xz()) + HEIGHT_M.0).max(highest + HEIGHT_M.1);
        let headway = ((at.y - highest - LEAST_HEIGHT_M) / (HEIGHT_M.1 - LEAST_HEIGHT_M - 5.0))
            .clamp(0.0, 1.0);
        (level * headway).extend((height - at.y).clamp(-CLIMB_SPEED, CLIMB_SPEED)).xzy()
    }
}

fn rough_floor(map: &Map, at: Vec2) -> f32 {
    map.terrain().height(at).max(map.terrain().water_level(at).unwrap_or(f32::MIN))
}

/// The ground, the road or the water.
fn floor(map: &Map, at: Vec2) -> f32 {
    map.on_top(at).y.max(map.terrain().water_level(at).unwrap_or(f32::MIN))
}

fn fly(
    mut all: Populated<(&StableId, Entity, &mut Aircraft, &mut Flight, &Condition)>,
    (ground, rules): (Res<Ground>, Res<FlightRules>),
    mut commands: Commands,
) {
    for (_, hull, mut aircraft, mut flight, &condition) in all.iter_mut().in_order_of(|it| it.0) {
        let (map, at, who) = (&*ground.0, aircraft.at, || aircraft.name.clone());
        if !flight.is_airborne {
            if matches!(flight.course, Course::LandAt(_) | Course::Fall) {
                continue;
            }
            flight.is_airborne = true;
            commands.trigger(GameEvent::AircraftTookOff { who: who() });
        }
        let is_falling = flight.course == Course::Fall || condition == Condition::Destroyed;
        let change = match is_falling {
            true => Vec3::NEG_Y * GRAVITY * TICK_S,
            false => {
                let (lack, most) =
                    (flight.wanted(at, map, rules.speed) - flight.velocity, ACCELERATION * TICK_S);
                lack.xz().clamp_length_max(most).extend(lack.y.clamp(-most, most)).xzy()
            }
        };
        flight.velocity += change;
        flight.fuel = (flight.fuel - TICK_S).max(0.0);
        let mut next = at + flight.velocity * TICK_S;
        let is_low = next.y - rough_floor(map, next.xz()) < LEAST_HEIGHT_M;
        if let Some(floor) = is_low.then(|| floor(map, next.xz())).filter(|&it| next.y <= it) {
            let is_wet = map.terrain().water_level(next.xz()).is_some_and(|it| it >= floor);
            commands.trigger(GameEvent::AircraftLanded { who: who(), x: next.x, z: next.z });
            if is_wet || flight.velocity.length() >= CRASHING_SPEED {
                commands.trigger(Destroy(hull));
            }
            (next.y, flight.velocity, flight.is_airborne) = (floor, Vec3::ZERO, false);
            flight.course = if is_falling { Course::Fall } else { Course::LandAt(next.xz()) };
        }
        let turn = (flight.velocity.xz() * TICK_S * 0.2).clamp_length_max(0.03);
        aircraft.heading = (aircraft.heading + turn).normalize_or(aircraft.heading);
        (aircraft.at, aircraft.speed) = (next, flight.velocity.length());
        aircraft.odometer += next.distance(at);
        aircraft.is_running = flight.is_airborne && !is_falling;
    }
}
