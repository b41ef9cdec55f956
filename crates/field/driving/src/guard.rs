//! The last look at the ground and the scenery, before a vehicle that is off its lane moves.

use crate::Barrier;
use crate::cab::Cab;
use crate::footing::{Footing, exact_footing, footing, scenery_at};
use crate::footprint::Stance;
use crate::proximity::HARD_STOP;

const STEP_M: f32 = 0.4;
/// How far ahead the ground is looked at, and how much more than a planned way's it may strain a vehicle.
const GROUND_AHEAD_M: (f32, f32) = (1.2, 5.0);
const TOLERATED_STRAIN: f32 = 1.5;
const BRINK_SPEED: f32 = 1.0;
/// The room that a manoeuvre keeps from scenery, since a hull leans and slips.
const SCENERY_M: f32 = 0.16;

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
    // Water beside a deck is a brink like any other.
    let or_brink = |stance| match footing(cab, stance, height) {
        Err(Barrier::Water) => exact_footing(cab, stance, height)
            .map(|it| (Footing { strain: f32::MAX, ..it }, Barrier::Water)),
        other => other.map(|it| (it, Barrier::SteepGround)),
    };
    let Ok((now, _)) = or_brink(from) else { return None };
    let (then, brink) = match or_brink(there) {
        Ok(then) => then,
        Err(barrier) => return Some(barrier),
    };
    if then.strain > TOLERATED_STRAIN
        && let [Ok(wheels_now), Ok(wheels_then)] =
            [from, there].map(|stance| exact_footing(cab, stance, height))
    {
        // He may creep along a brink with every wheel on the pavement, but never over it.
        let beyond = there.advance(steer * cab.chassis.max_curvature, STEP_M.copysign(metres));
        let is_paved = |it: Footing| it.unpaved == 0.0 && it.strain <= 1.0;
        let is_sound = cab.speed().abs() < BRINK_SPEED
            && is_paved(wheels_then)
            && exact_footing(cab, beyond, height).is_ok_and(is_paved);
        let is_worse = then.strain > now.strain || wheels_then.strain > wheels_now.strain.max(1.0);
        if is_worse && !is_sound {
            return Some(brink);
        }
    }
    scenery_at(cab, there, then.height, margin)
}
