//! A vehicle that is too light to push a derelict waits at the edge, so that a heavier one can come by.

use super::state::{MakingWay, Mode, Recovery, Scene};
use crate::cab::{Cab, Decision, THOUGHT_S};
use crate::manoeuvre::back_up;
use crate::pushing::is_heavy_enough;
use crate::traffic::{Role, Seen};
use crate::{Activity, Barrier};

/// He backs at least this far to get to the edge, and stands that far from it.
const TO_THE_EDGE_M: f32 = 9.0;
const EDGE_M: f32 = 0.2;
/// He backs by this much at a time from what comes within that of him.
const GIVING_ROOM_M: f32 = 4.0;
const CROWDED_M: f32 = 5.0;
/// How long he waits there for someone to push, and for how long he tries to get there.
const WAITING_S: f32 = 150.0;
const BACKING_S: f32 = 40.0;
/// He does not pull out again with someone this near: standing, and on the move.
const PULLING_OUT_M: (f32, f32) = (1.5, 8.0);
/// He makes way too behind one who does so within this.
const JOINING_M: f32 = 24.0;
/// He also stops backing after pulling this long without moving.
const STALLED_S: f32 = 3.0;

impl Recovery {
    /// Behind one who makes way, a vehicle that is no heavier could do no better.
    pub(super) fn join_those_making_way(&mut self, &Scene { cab, near, .. }: &Scene) {
        let is_example = |other: &&&Seen| {
            other.vehicle.is_some_and(|it| {
                it.role == Role::MakingWay && is_heavy_enough(it.motion.mass, cab.motion.mass)
            }) && other.footprint.heading.dot(cab.stance().heading) > 0.0
                && cab.stance().to_local(other.footprint.centre).x > 2.0 * cab.half().x
                && other.at.distance(cab.motion.position) < JOINING_M
        };
        if let Some(other) = near.iter().find(is_example) {
            self.switch(making_way(other, TO_THE_EDGE_M));
        }
    }

    /// `None` once he is to drive on.
    pub(super) fn make_way(&mut self, mut wait: MakingWay, scene: &Scene) -> Option<Decision> {
        let Scene { cab, near, me, .. } = *scene;
        wait.waited += THOUGHT_S;
        if wait.left < GIVING_ROOM_M / 2.0 && is_crowded(cab, me, near) {
            (wait.left, wait.waited) = (GIVING_ROOM_M, 0.0);
        }
        let is_backing = wait.left > 0.0 && wait.waited < BACKING_S && self.pulled < STALLED_S;
        wait.left = if is_backing { wait.left + cab.speed() * THOUGHT_S } else { 0.0 };
        let is_pushed = near.iter().any(|it| it.place.is_some_and(|it| it.is_pushing));
        if is_pushed {
            wait.waited = wait.waited.min(BACKING_S);
        }
        self.mode = Mode::MakingWay(wait);
        if wait.left > 0.0 {
            let edge = cab.room(cab.progress).1.min(cab.room(cab.progress - TO_THE_EDGE_M).1);
            return Some(back_up(cab, near, (edge - EDGE_M, wait.left), Activity::Recovering));
        }
        let is_needed =
            near.iter().find(|it| it.id == wait.cause.0).is_some_and(|cause| {
                match cause.vehicle.map(|it| it.role) {
                    Some(Role::Derelict) => {
                        is_pushed || cause.footprint.centre.distance(wait.cause.1) < 1.0
                    }
                    role => role == Some(Role::MakingWay),
                }
            });
        if (is_needed && wait.waited < WAITING_S) || is_being_passed(cab, near) {
            return Some(Decision::stand(Activity::BlockedBy(Barrier::Body(wait.cause.0)), 0.0));
        }
        self.failures = 0;
        None
    }
}

/// He is to back at least some metres.
pub(super) fn making_way(cause: &Seen, metres: f32) -> Mode {
    let left = metres.max(TO_THE_EDGE_M);
    Mode::MakingWay(MakingWay { cause: (cause.id, cause.footprint.centre), left, waited: 0.0 })
}

/// Whether the derelict is being pushed towards him, or the vehicle ahead is backing onto him.
fn is_crowded(cab: &Cab, me: &Seen, near: &[&Seen]) -> bool {
    near.iter().any(|other| {
        let ahead = cab.stance().to_local(other.footprint.centre);
        let is_close = ahead.x > 0.0
            && ahead.y.abs() < cab.half().y + other.footprint.half.y
            && me.footprint.gap(&other.footprint) < CROWDED_M;
        other.place.is_some_and(|it| {
            (it.is_pushing && it.room_owed_by(me).is_some()) || (it.is_backing && is_close)
        })
    })
}

fn is_being_passed(cab: &Cab, near: &[&Seen]) -> bool {
    let here = cab.footprint(cab.stance());
    near.iter().filter(|it| it.under_way().is_some()).any(|other| {
        let is_still = other.is_standing() && !other.is_manoeuvring();
        here.gap(&other.footprint) < if is_still { PULLING_OUT_M.0 } else { PULLING_OUT_M.1 }
    })
}
