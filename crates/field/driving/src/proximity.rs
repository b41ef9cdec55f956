//! The last look before a vehicle moves: how far its hull can go before it touches another body.

use dragnet_map::OTHER_LEVEL_M;
use dragnet_physics::STEERING_TIME_S;

use crate::Barrier;
use crate::cab::Cab;
use crate::footprint::{Footprint, Stance};
use crate::pedals::{CREEP_SPEED, closing};
use crate::steering::pursue_from;
use crate::traffic::{STANDING_SPEED, Seen};

/// Another body is given the ground that it covers in these times, before its own driver could stop it.
const SWEEP_S: [f32; 3] = [0.0, 0.6, 1.2];
const STEP_M: f32 = 0.25;
const LOOK_M: f32 = 1.5;
const TOUCHING_M: f32 = 0.18;
/// Within this of touching, a gap may not shrink at all.
const LAST_GAP_M: f32 = 0.08;
/// The speed past a body with no room to spare, and what each metre of room adds.
const BRUSHING_SPEED: (f32, f32) = (0.9, 9.0);
const BRAKING: f32 = 1.5;
pub(crate) const HARD_STOP: f32 = 4.0;
/// Above the first speed a driver looks only at what is slower than the second. Above the third
/// he trusts his outlook.
const WARY_SPEEDS: (f32, f32, f32) = (5.0, 3.0, 9.0);

/// How a driver means to steer.
#[derive(Clone, Copy)]
pub(crate) enum Steering {
    /// Forwards along his course, at some shift.
    Following(f32),
    /// At one lock, in a gear of 1 or −1.
    Held { lock: f32, gear: f32 },
}

/// What holds a vehicle back.
#[derive(Clone, Copy)]
pub(crate) struct Restraint {
    /// Zero where it must not move.
    pub speed: f32,
    /// The metres that it can go before it touches.
    free_run: f32,
    pub barrier: Barrier,
}

impl Restraint {
    pub fn acceleration(&self, speed: f32) -> f32 {
        let needed = speed * speed / (2.0 * self.free_run.max(0.01));
        match self.speed > 0.0 {
            true if needed < BRAKING => closing(self.speed, speed),
            true => closing(self.speed, speed).min(-1.5 * needed),
            false => -2.0 * HARD_STOP,
        }
    }
}

pub(crate) fn restraint(cab: &Cab, near: &[&Seen], steering: Steering) -> Option<Restraint> {
    let gear = if let Steering::Held { gear, .. } = steering { gear } else { 1.0 };
    let (here, speed) = (cab.footprint(cab.stance()), cab.speed().abs());
    let reach = LOOK_M + speed * speed / (2.0 * BRAKING);
    let is_near = |other: &&&Seen| {
        let pace = other.velocity.length();
        let radius = reach + here.half.length() + other.footprint.half.length() + pace * SWEEP_S[2];
        let draws_away = other.velocity.dot(here.heading) * gear > speed.max(STANDING_SPEED);
        (speed < WARY_SPEEDS.0 || (pace < WARY_SPEEDS.1 && speed < WARY_SPEEDS.2))
            && other.footprint.centre.distance_squared(here.centre) < radius * radius
            && (other.at.y - cab.motion.position.y).abs() < OTHER_LEVEL_M + reach / 8.0
            && !(draws_away && here.gap(&other.footprint) > LOOK_M)
    };
    let mut way = Vec::new();
    let judge = |other: &&Seen| {
        if way.is_empty() {
            way = way_ahead(cab, steering, reach);
        }
        let times = &SWEEP_S[..if other.velocity.length() > 0.1 { SWEEP_S.len() } else { 1 }];
        let limits = times.iter().map(|&seconds| limit(here, &way, other, seconds));
        limits.min_by(|a, b| a.speed.total_cmp(&b.speed))
    };
    let tightest = near.iter().filter(is_near).filter_map(judge);
    tightest.min_by(|a, b| a.speed.total_cmp(&b.speed)).filter(|it| it.speed < WARY_SPEEDS.2)
}

/// Where the hull will be after each step. The steering takes time to turn.
fn way_ahead(cab: &Cab, steering: Steering, reach: f32) -> Vec<Footprint> {
    let (mut stance, speed) = (cab.stance(), cab.speed().abs());
    let (mut lock, turn) = (cab.steer, STEP_M / speed.max(CREEP_SPEED / 4.0) / STEERING_TIME_S);
    let advance = |step: u16| {
        let (wanted, gear) = match steering {
            Steering::Held { lock, gear } => (lock, gear),
            Steering::Following(shift) => {
                (pursue_from(cab, (stance, cab.progress + f32::from(step) * STEP_M), shift), 1.0)
            }
        };
        lock += (wanted - lock).clamp(-turn, turn);
        stance = stance.advance(lock * cab.chassis.max_curvature, gear * STEP_M);
        cab.footprint(stance)
    };
    (0..(reach / STEP_M) as u16).map(advance).collect()
}

/// For one body, as it will stand some seconds on.
fn limit(here: Footprint, way: &[Footprint], other: &Seen, seconds: f32) -> Restraint {
    let Footprint { centre, heading, half } = other.footprint;
    let metres = other.velocity.dot(heading) * seconds;
    let then = Stance { at: centre, heading }.advance(other.curvature, metres);
    let taken = Footprint { centre: then.at, heading: then.heading, half };
    // A move that keeps a gap open is allowed however small the gap is.
    let least = match here.gap(&taken) {
        // But not from under someone who is walking through the place where the vehicle stands.
        _ if other.is_walking() => TOUCHING_M,
        gap => TOUCHING_M.min(gap - if gap > LAST_GAP_M { 0.02 } else { 0.001 }),
    };
    let mut tightest =
        Restraint { speed: f32::MAX, free_run: f32::MAX, barrier: Barrier::Body(other.id) };
    for (step, hull) in (0_u16..).zip(way) {
        let (gap, run) = (hull.gap(&taken), f32::from(step) * STEP_M);
        if gap < least {
            let speed = (BRAKING * (run - STEP_M).max(0.0)).sqrt().min(tightest.speed);
            return Restraint { speed, free_run: run, ..tightest };
        }
        let brushing = BRUSHING_SPEED.0 + BRUSHING_SPEED.1 * (gap - TOUCHING_M).max(0.0);
        tightest.speed = tightest.speed.min((brushing * brushing + 2.0 * BRAKING * run).sqrt());
    }
    tightest
}
