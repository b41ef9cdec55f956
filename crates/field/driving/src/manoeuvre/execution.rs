//! Drives a planned manoeuvre, arc by arc.

use std::collections::VecDeque;

use dragnet_physics::Controls;
use serde::{Deserialize, Serialize};

use super::arc::{ARC_M, Arc};
use crate::cab::{Cab, Decision};
use crate::footing::scenery_at;
use crate::pedals::{CREEP_SPEED, closing, work_pedals};
use crate::proximity::{Steering, restraint};
use crate::steering::pursue_backwards;
use crate::taking_turns::manoeuvring_first;
use crate::traffic::Seen;
use crate::{Activity, guard};

const TOP_SPEED: f32 = 2.6;
/// The steering lags, so the slower he goes, the closer he keeps to his way. He does this near scenery.
const CAREFUL_SPEED: f32 = 1.3;
const CAREFUL_M: f32 = 0.8;
const BRAKING: f32 = 0.8;
/// The curvature that corrects each metre, and each radian, of error.
const OFFSET_GAIN: f32 = 0.15;
const HEADING_GAIN: f32 = 0.8;
/// Further than this from the planned way, its margins are used up.
const ADRIFT_M: f32 = 0.45;
/// From rest, a driver turns the wheel to within this of the lock that he needs before he moves.
const LOCK_TOLERANCE: f32 = 0.25;
/// The cosine to the course above which he backs by other locks too, and the most that he steers the wrong way.
const SQUARE: f32 = 0.85;
const COUNTER_LOCK: f32 = 0.3;

/// The arcs that are left.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manoeuvre(pub(super) VecDeque<Arc>);

impl Manoeuvre {
    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` once it is over, or the vehicle has drifted from it.
    pub fn drive(&mut self, cab: &Cab, near: &[&Seen], activity: Activity) -> Option<Decision> {
        let stance = cab.stance();
        let done = |arc: &Arc| arc.from.to_local(stance.at).x * arc.gear;
        while done(self.0.front()?) >= ARC_M {
            self.0.pop_front();
        }
        let arc = self.0[0];
        let planned = arc.from.advance(arc.curvature, arc.gear * done(&arc));
        let (offset, turned) =
            (planned.to_local(stance.at).y, planned.heading.perp_dot(stance.heading));
        if offset.abs() > ADRIFT_M {
            return None;
        }
        // The steering lags, so it is turned early for the next arc.
        let is_next_due = ARC_M - done(&arc) < 0.2 * cab.speed().abs();
        let next = self.0.get(1).filter(|next| is_next_due && next.gear == arc.gear);
        let curvature = next.unwrap_or(&arc).curvature
            - OFFSET_GAIN * offset
            - HEADING_GAIN * turned * arc.gear;
        let steer = (curvature / cab.chassis.max_curvature).clamp(-1.0, 1.0);
        let in_gear = self.0.iter().take_while(|other| other.gear == arc.gear).count();
        let left = match in_gear == self.0.len() && activity != Activity::Blocking {
            true => f32::MAX,
            false => in_gear as f32 * ARC_M - done(&arc),
        };
        if let Some(other) = manoeuvring_first(cab, near) {
            return Some(Decision::stand(Activity::KeepingDistance(other.id), steer));
        }
        // The way was clear as planned, but the vehicle is never quite on it.
        Some(match guard::ground_in_manoeuvre(cab, steer, (arc.gear, left)) {
            Some(barrier) => Decision::stand(Activity::BlockedBy(barrier), steer),
            None => creep(cab, near, (steer, arc.gear, left), activity),
        })
    }
}

/// Reverses along the course at some shift, for at most some metres more.
pub(crate) fn back_up(
    cab: &Cab,
    near: &[&Seen],
    (shift, left): (f32, f32),
    activity: Activity,
) -> Decision {
    // It holds its side of the road while anything is beside it.
    let here = cab.footprint(cab.stance());
    let is_beside = near.iter().any(|other| {
        here.gap(&other.footprint) < 2.0
            && here.heading.perp_dot(other.footprint.centre - here.centre).abs() > here.half.y
    });
    let with_lock = |steer: f32| match guard::ground_ahead(cab, steer, -1.0) {
        Some(barrier) => Decision::stand(Activity::BlockedBy(barrier), steer),
        None => creep(cab, near, (steer, -1.0, left), activity),
    };
    let is_free = |it: &Decision| !matches!(it.activity, Activity::BlockedBy(_));
    let wanted = with_lock(pursue_backwards(cab, if is_beside { cab.offset() } else { shift }));
    if is_free(&wanted) || cab.alignment().abs() < SQUARE {
        return wanted;
    }
    // Turning swings the nose out, so beside a wall or a brink he may have to go straighter.
    let steer = wanted.controls.steer;
    let others = [steer / 2.0, 0.0, -steer.signum() * COUNTER_LOCK];
    others.into_iter().map(with_lock).find(is_free).unwrap_or(wanted)
}

fn creep(
    cab: &Cab,
    near: &[&Seen],
    (steer, gear, left): (f32, f32, f32),
    activity: Activity,
) -> Decision {
    let (speed, lag) = (cab.speed() * gear, (steer - cab.steer).abs());
    let guarded = restraint(cab, near, Steering::Held { lock: steer, gear });
    if let Some(restraint) = guarded.filter(|it| it.speed == 0.0) {
        return Decision::stand(Activity::BlockedBy(restraint.barrier), steer);
    }
    if speed < CREEP_SPEED / 2.0 && lag > LOCK_TOLERANCE {
        return Decision::stand(activity, steer);
    }
    let limits = [
        TOP_SPEED * (1.0 - 1.3 * lag),
        (2.0 * BRAKING * (left - 0.7 * speed).max(0.0)).sqrt(),
        guarded.map_or(TOP_SPEED, |guarded| guarded.speed),
        scenery_at(cab, cab.stance(), cab.motion.position.y, CAREFUL_M)
            .map_or(TOP_SPEED, |_| CAREFUL_SPEED),
    ];
    let wanted = limits.into_iter().fold(TOP_SPEED, f32::min).max(1.2 * CREEP_SPEED);
    let acceleration = (1.5 * closing(wanted, speed)).min(cab.rules.acceleration);
    let pedals = work_pedals(acceleration, gear < 0.0, cab);
    Decision { controls: Controls { steer, ..pedals }, activity, pull: Some(gear) }
}
