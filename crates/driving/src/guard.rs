//! The last look before a vehicle moves: how far its own hull can go along the arc that it steers.

use dragnet_map::OTHER_LEVEL_M;
use glam::Vec2;

use crate::Barrier;
use crate::cab::Cab;
use crate::footing::{footing, scenery_at};
use crate::footprint::{Footprint, Stance};
use crate::traffic::{STANDING_SPEED, Seen};

const SWEEP_S: f32 = 1.2;
const STEP_M: f32 = 0.4;
const TOUCHING_M: f32 = 0.12;
const BRAKING: f32 = 1.5;
pub(crate) const HARD_STOP: f32 = 4.0;
/// How far ahead the ground is looked at, and how much more than a planned way's it may strain a vehicle.
const GROUND_AHEAD_M: (f32, f32) = (1.2, 5.0);
const TOLERATED_STRAIN: f32 = 1.5;
/// The room that a manoeuvre keeps from scenery, since a hull leans and slips.
const SCENERY_M: f32 = 0.16;

/// The fastest that it may go so as to stop short of a body, and that body. `gear` is 1 or −1.
pub(crate) fn limit(cab: &Cab, near: &[&Seen], steer: f32, gear: f32) -> Option<(f32, Barrier)> {
    let (from, speed) = (cab.stance(), cab.speed().abs());
    let (here, curvature) = (cab.footprint(from), steer * cab.chassis.max_curvature);
    let reach = 1.5 + speed * speed / (2.0 * BRAKING);
    let is_near = |other: &&&Seen| {
        let draws_away = other.velocity.dot(from.heading) * gear > speed.max(STANDING_SPEED);
        let radius = reach + here.half.length() + swept(other).half.length() * 2.0;
        other.footprint.centre.distance_squared(here.centre) < radius * radius
            && (other.at.y - cab.motion.position.y).abs() < OTHER_LEVEL_M
            && !draws_away
    };
    let free_run = |other: &&Seen| {
        // A move that opens a gap is allowed however small the gap is.
        let taken = swept(other);
        let least = match other.is_walking() {
            // But not from under someone who is walking through the place where the vehicle stands.
            true => TOUCHING_M,
            false => TOUCHING_M.min(here.gap(&taken) - 0.01),
        };
        let touches = |step: &u16| {
            let there = cab.footprint(from.advance(curvature, gear * STEP_M * f32::from(step + 1)));
            there.gap(&taken) < least
        };
        (0..(reach / STEP_M) as u16).find(touches).map(|steps| (steps, other.id))
    };
    let (steps, id) = near.iter().filter(is_near).filter_map(free_run).min()?;
    Some(((BRAKING * STEP_M * f32::from(steps)).sqrt(), Barrier::Body(id)))
}

/// A body, with the ground that it will cover before its own driver could stop it.
fn swept(other: &Seen) -> Footprint {
    let Footprint { centre, heading, half } = other.footprint;
    let half_way = other.velocity.dot(heading) * SWEEP_S / 2.0;
    Footprint {
        centre: centre + heading * half_way,
        heading,
        half: half + Vec2::X * half_way.abs(),
    }
}

/// Scenery or bad ground just ahead, for a vehicle that is off its lane.
pub(crate) fn ground_ahead(cab: &Cab, steer: f32, gear: f32) -> Option<Barrier> {
    let stopping = cab.speed() * cab.speed() / HARD_STOP;
    ground_at(cab, steer, (gear * (GROUND_AHEAD_M.0 + stopping).min(GROUND_AHEAD_M.1), 0.0))
}

/// The same for a manoeuvre, which was planned close to things and has `left` metres to go in this gear.
pub(crate) fn ground_in_manoeuvre(
    cab: &Cab,
    steer: f32,
    (gear, left): (f32, f32),
) -> Option<Barrier> {
    let stopping = STEP_M / 2.0 + cab.speed() * cab.speed() / (2.0 * HARD_STOP);
    let margin = margin_to_keep(cab, cab.stance(), cab.motion.position.y)?;
    ground_at(cab, steer, (gear * stopping.min(left + STEP_M / 2.0), margin))
}

/// The room that a move from a stance must keep from scenery. From nearer than one margin, it need
/// only keep the next smaller one, and in touch with scenery it need keep none.
pub(crate) fn margin_to_keep(cab: &Cab, stance: Stance, height: f32) -> Option<f32> {
    let is_clear = |&margin: &f32| scenery_at(cab, stance, height, margin).is_none();
    [SCENERY_M, SCENERY_M / 2.0, 0.0].into_iter().find(is_clear)
}

fn ground_at(cab: &Cab, steer: f32, (metres, margin): (f32, f32)) -> Option<Barrier> {
    let (from, height) = (cab.stance(), cab.motion.position.y);
    let there = from.advance(steer * cab.chassis.max_curvature, metres);
    let Ok(now) = footing(cab, from, height) else { return None };
    match footing(cab, there, height) {
        Err(barrier) => Some(barrier),
        Ok(then) if then.strain > TOLERATED_STRAIN.max(now.strain) => Some(Barrier::SteepGround),
        Ok(then) => scenery_at(cab, there, then.height, margin),
    }
}
