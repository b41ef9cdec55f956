//! Has a manoeuvre planned, and decides what to do if there is none.

use std::task::Poll;

use super::state::{
    BACKING_M, DeadEnd, LEADER_CLEAR_M, Mode, Planning, Purpose, Recovery, SETTLING_M, SETTLING_S,
    Scene,
};
use crate::manoeuvre::{Impasse, Planner};
use crate::traffic::Seen;
use crate::{Activity, Barrier};

/// How long he leaves between plans: for what may move, and at a dead end.
const RETRY_S: f32 = 4.0;
const DEAD_END_RETRY_S: f32 = 30.0;
/// How far he reverses along a road that is too narrow to turn in, before he looks again.
const SEEKING_ROOM_M: f32 = 12.0;
/// Oncoming traffic that has come too near is blamed for this many plans that fail.
const CROWDED_PLANS: u32 = 4;

impl Recovery {
    /// Returns what the driver is then doing.
    pub(super) fn plan(
        &mut self,
        scene: &Scene,
        (activity, barrier): (Activity, Barrier),
        news: &mut Option<&'static str>,
    ) -> Activity {
        let Scene { cab, near, park_at, column, .. } = *scene;
        self.note_trouble(cab);
        let is_nearly_there = park_at - cab.progress < SETTLING_M.0;
        let will_move = near.iter().any(|other| {
            barrier == Barrier::Body(other.id)
                && (other.is_person
                    || other.place.is_some_and(|place| place.activity != Activity::Parked))
        });
        // A way round would take him past his place, and past the column that is parked beyond it.
        if activity == Activity::Passing && is_nearly_there {
            self.is_settled = !will_move || self.stood > SETTLING_S;
            self.rest = RETRY_S;
            return if self.is_settled { Activity::Parked } else { Activity::BlockedBy(barrier) };
        }
        // Those ahead in the column will drive on, and are never overtaken.
        let is_ahead = |other: &Seen| {
            other.under_way().is_some_and(|place| {
                Some(place.column) == column && place.progress > cab.progress + LEADER_CLEAR_M
            })
        };
        let in_the_way: Vec<&Seen> =
            near.iter().copied().filter(|other| !is_ahead(other)).collect();
        let planner = Planner::rejoin(cab, &in_the_way, &self.stuck_at, self.failures >= 2);
        self.begin_planning(planner, Purpose::Rejoin { activity, barrier, will_move });
        self.go_on_planning(scene, news).unwrap_or(activity)
    }

    pub(super) fn begin_planning(&mut self, planner: Planner, purpose: Purpose) {
        self.planning = Some(Box::new(Planning { planner, purpose }));
    }

    /// Returns what the driver is then doing, or `None` if he was not planning.
    pub(super) fn go_on_planning(
        &mut self,
        scene: &Scene,
        news: &mut Option<&'static str>,
    ) -> Option<Activity> {
        let Planning { planner, purpose } = &mut **self.planning.as_mut()?;
        let (outcome, purpose) = (planner.advance(scene.cab), *purpose);
        if outcome.is_ready() {
            self.planning = None;
        }
        let Purpose::Rejoin { activity, barrier, will_move } = purpose else {
            if let Poll::Ready(Ok(manoeuvre)) = outcome {
                self.switch(Mode::Manoeuvring { manoeuvre, activity: Activity::Blocking });
            }
            return Some(Activity::Blocking);
        };
        Some(match (outcome, activity) {
            (Poll::Pending, Activity::Passing) => Activity::BlockedBy(barrier),
            (Poll::Pending, _) => activity,
            (Poll::Ready(Ok(manoeuvre)), _) => {
                *news = Some(match activity {
                    Activity::TurningRound => "turn_round",
                    Activity::Passing => "go_round",
                    _ => "realign",
                });
                self.switch(Mode::Manoeuvring { manoeuvre, activity });
                activity
            }
            (Poll::Ready(Err(_)), Activity::TurningRound) => {
                self.rest = RETRY_S;
                self.switch(Mode::Backing { left: SEEKING_ROOM_M, activity });
                activity
            }
            (Poll::Ready(Err(impasse)), _) => {
                self.failures += 1;
                let is_crowded = self.failures <= CROWDED_PLANS && is_exit_taken(scene);
                let will_move = will_move || is_crowded;
                if will_move || impasse.closed_at.is_none() || !self.begin_clearing(scene, news) {
                    self.face(impasse, barrier, will_move);
                }
                Activity::BlockedBy(barrier)
            }
        })
    }

    fn face(&mut self, Impasse { closed_at }: Impasse, barrier: Barrier, will_move: bool) {
        // One who has stuck tries another place to start from after every other failure.
        let backs = self.failures == 1 || (!self.stuck_at.is_empty() && self.failures % 2 == 1);
        match (will_move, backs, closed_at) {
            (true, ..) => self.rest = RETRY_S,
            (_, true, _) | (.., None) => {
                self.switch(Mode::Backing { left: BACKING_M, activity: Activity::Recovering })
            }
            (.., Some(progress)) => {
                self.rest = DEAD_END_RETRY_S;
                self.dead_end = Some(DeadEnd { progress, barrier, has_retreated: false });
            }
        }
    }
}

/// Whether someone who comes the other way stands where the driver would pull in again.
fn is_exit_taken(&Scene { cab, near, outlook, .. }: &Scene) -> bool {
    let mut under_way = near.iter().filter(|other| other.under_way().is_some());
    outlook.single_file.is_some_and(|stretch| {
        under_way.any(|other| stretch.room_owed((cab.course, cab.progress), other).is_some())
    })
}
