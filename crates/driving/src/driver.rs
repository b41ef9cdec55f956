//! One driver's decision each tick.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, StableId, Tick, TickSystems, Workers};
use dragnet_physics::{Chassis, Condition, Controls, Motion};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::pedals::{closing, work_pedals};
use crate::recovery::{BACKING_SPEED, Recovery};
use crate::spacing::{follow, wait_for_follower};
use crate::steering::{aim, steer_towards};
use crate::traffic::{Outlook, Seen, Traffic};
use crate::{Course, DrivingRules, InColumn};

/// A vehicle slower than this is at rest.
pub const REST_SPEED: f32 = 0.1;
/// Followers may go this much faster than the cruise speed, to close up.
const CATCH_UP: f32 = 1.15;
/// A driver reads the course's speed this far ahead, which makes up for his own lag.
const ANTICIPATION_S: f32 = 0.7;
/// The slowest that a driver means to go. Far from the origin, much less would be lost to rounding.
const CREEP_SPEED: f32 = 0.5;
const PARKED_WITHIN_M: f32 = 0.3;
/// Stopping on an order is this many times as sharp as slowing for a bend.
const FIRM_STOP: f32 = 1.6;
/// With nobody at the wheel, engine and gearbox slow a vehicle by this much.
const COASTING_DECELERATION: f32 = 0.8;
/// Well off his line, a driver slows to this until he is back on it.
const OFF_LINE_SPEED: f32 = 3.0;
const OFF_LINE_M: f32 = 1.5;
/// How far progress is looked for either side of where it was, so another leg is never mistaken for this one.
const TRACKING_M: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Driver>("driver");
    app.add_systems(Tick, drive.in_set(TickSystems::Driving));
}

/// What a driver has been told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Intent {
    /// Follow the course, and park at this progress.
    Drive { park_at: f32 },
    /// Stand, and keep the place in the column: those behind wait.
    Wait,
    /// Like `Wait`, in the face of danger: those behind leave room to pull out.
    Halt,
    /// Nobody is at the wheel for now: those behind wait.
    Coast,
    /// Stand for good: those behind go round.
    Leave,
}

/// What a driver is doing, or why he stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Driving,
    KeepingDistance(StableId),
    WaitingForFollower(StableId),
    Passing,
    BlockedBy(StableId),
    Recovering,
    Parked,
    Standing,
}

impl Activity {
    /// The vehicle that holds this one back.
    pub fn cause(self) -> Option<StableId> {
        match self {
            Self::KeepingDistance(other)
            | Self::WaitingForFollower(other)
            | Self::BlockedBy(other) => Some(other),
            _ => None,
        }
    }
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Driver {
    pub intent: Intent,
    progress: f32,
    activity: Activity,
    recovery: Recovery,
}

/// What a driver has before him.
struct Cab<'a> {
    course: &'a Course,
    chassis: &'a Chassis,
    motion: &'a Motion,
    rules: &'a DrivingRules,
}

impl Driver {
    pub fn new(progress: f32) -> Self {
        Self {
            intent: Intent::Wait,
            progress,
            activity: Activity::Standing,
            recovery: Recovery::FRESH,
        }
    }

    pub fn progress(&self) -> f32 {
        self.progress
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    fn decide(&mut self, cab: &Cab, me: &Seen, traffic: &Traffic) -> Controls {
        let Cab { course, chassis, motion, rules } = *cab;
        let speed = motion.forward_speed();
        let is_driving = matches!(self.intent, Intent::Drive { .. });
        if !is_driving && speed.abs() < CREEP_SPEED {
            self.activity = Activity::Standing;
            return Controls::PARKED;
        }
        let line = course.line();
        let offset =
            line.heading_at(self.progress).perp_dot(me.at.xz() - line.point_at(self.progress));
        let outlook = traffic.outlook(me, (course, self.progress, offset), rules);
        let aim = aim(course, (self.progress, outlook.shift), chassis, motion);
        let steer = steer_towards(aim, chassis);
        let (acceleration, activity) = self.pace(cab, &outlook, offset);
        self.activity = activity;

        let cannot_go = acceleration > 0.3
            || (outlook.is_boxed_in && matches!(activity, Activity::BlockedBy(_)));
        let is_stuck = is_driving && speed.abs() < CREEP_SPEED / 2.0 && cannot_go;
        if self.recovery.update(is_stuck, is_driving && outlook.has_room_behind, speed) {
            self.activity = Activity::Recovering;
            let controls =
                work_pedals(closing(BACKING_SPEED, -speed).min(1.0), true, chassis, motion);
            // Opposite lock swings the nose on towards where it has to go.
            return Controls {
                steer: -steer * if outlook.is_boxed_in { 0.15 } else { 1.0 },
                ..controls
            };
        }
        if speed < CREEP_SPEED && acceleration < if speed < REST_SPEED { 0.3 } else { 0.0 } {
            return Controls { steer, ..Controls::PARKED };
        }
        Controls { steer, ..work_pedals(acceleration, false, chassis, motion) }
    }

    /// The acceleration that every limit allows, and which limit rules.
    fn pace(
        &self,
        &Cab { course, motion, rules, .. }: &Cab,
        outlook: &Outlook,
        offset: f32,
    ) -> (f32, Activity) {
        let speed = motion.forward_speed();
        let read_at = self.progress + ANTICIPATION_S * speed.max(0.0);
        let cruise = rules.cruise_speed * if outlook.leader.is_some() { CATCH_UP } else { 1.0 };
        let mut limit =
            cruise.min(course.mark(read_at).speed).min(course.mark(self.progress).speed);
        if (offset - outlook.shift).abs() > OFF_LINE_M && offset.abs() > OFF_LINE_M {
            limit = limit.min(OFF_LINE_SPEED);
        }
        let gently = |wanted: f32| {
            closing(wanted, speed).clamp(-2.0 * rules.deceleration, rules.acceleration)
        };
        let moving = if outlook.shift == 0.0 { Activity::Driving } else { Activity::Passing };
        let told = match self.intent {
            Intent::Drive { park_at } if park_at - self.progress < PARKED_WITHIN_M => {
                (-FIRM_STOP * rules.deceleration, Activity::Parked)
            }
            Intent::Drive { park_at } => {
                let approach = (rules.deceleration * (park_at - read_at).max(0.0))
                    .sqrt()
                    .max(1.5 * CREEP_SPEED);
                (gently(limit.min(approach).min(outlook.speed_limit)), moving)
            }
            Intent::Coast => (-COASTING_DECELERATION, Activity::Standing),
            Intent::Wait | Intent::Halt | Intent::Leave => {
                (-FIRM_STOP * rules.deceleration, Activity::Standing)
            }
        };
        let others = [
            outlook
                .leader
                .map(|(id, ahead)| (follow(speed, ahead, rules), Activity::KeepingDistance(id))),
            outlook
                .obstruction
                .map(|(id, ahead)| (follow(speed, ahead, rules), Activity::BlockedBy(id))),
            outlook.follower_gap.map(|(id, gap)| {
                (gently(wait_for_follower(gap, cruise, rules)), Activity::WaitingForFollower(id))
            }),
        ];
        others
            .into_iter()
            .flatten()
            .fold(told, |least, other| if other.0 < least.0 { other } else { least })
    }
}

type Visible<'a> = (&'a StableId, &'a Chassis, &'a Motion, &'a Condition);
type Driven<'a> = (&'a InColumn, &'a mut Driver);

fn drive(
    mut vehicles: Query<(Visible, Option<Driven>, &mut Controls)>,
    courses: Query<&Course>,
    rules: Res<DrivingRules>,
    workers: Res<Workers>,
) {
    let (mut all, mut work) = (Vec::new(), Vec::new());
    for ((&id, chassis, motion, &condition), driver, controls) in &mut vehicles {
        let mut seen = Seen {
            id,
            at: motion.position,
            heading: motion.heading(),
            velocity: motion.velocity.xz(),
            half: Vec2::new(chassis.spec.length, chassis.spec.width) / 2.0,
            place: None,
            is_failing: false,
        };
        if let Some((&InColumn(column), mut driver)) = driver
            && let Ok(course) = courses.get(column)
        {
            let near = driver.progress - TRACKING_M..driver.progress + TRACKING_M;
            driver.progress = course.line().project_within(seen.at.xz(), near).along;
            let has_left = driver.intent == Intent::Leave || condition != Condition::Sound;
            seen.is_failing = has_left || matches!(driver.intent, Intent::Coast | Intent::Halt);
            // It is followed until it has stopped, and only then gone round.
            if !has_left || motion.velocity.length() > CREEP_SPEED {
                seen.place = Some((column, driver.progress));
            }
            work.push((seen, Cab { course, chassis, motion, rules: &rules }, driver, controls));
        }
        all.push(seen);
    }
    let traffic = Traffic::new(all);
    workers.for_each(&mut work, |(me, cab, driver, controls)| {
        **controls = match me.place {
            Some(_) => driver.decide(cab, me, &traffic),
            None => Controls::PARKED,
        };
    });
}
