//! One thought of a driver on his way: he follows the course, or deals with trouble.

use glam::Vec2;

use super::state::{
    BACKING_M, CLEAR_M, LEADER_CLEAR_M, Mode, Recovery, SETTLING_M, SETTLING_S, Scene,
};
use crate::cab::{Cab, Decision, THOUGHT_S};
use crate::following::{PARKED_WITHIN_M, follow_course};
use crate::hazard::ROOMY_GAP_M;
use crate::manoeuvre::back_up;
use crate::pedals::CREEP_SPEED;
use crate::taking_turns::{in_the_way_of_a_manoeuvre, passing_close};
use crate::traffic::Seen;
use crate::{Activity, Barrier, Intent};

/// The seconds of pulling without moving that mean it is stuck.
const STUCK_S: f32 = 5.0;
/// How long a driver waits for the way to clear, before he plans and before he drops a plan.
const PATIENCE_S: f32 = 1.5;
const MID_MANOEUVRE_PATIENCE_S: f32 = 4.0;
const QUEUE_PATIENCE_S: f32 = 15.0;
const CORNERED_S: f32 = 30.0;
/// Only a driver who is this slow makes way behind another.
const JOINING_SPEED: f32 = 5.0;
/// The sine of the angle away from the course beyond which a vehicle may be running wide.
const DIVERGING: f32 = 0.04;
/// A stranded vehicle goes on trying, unless its up axis leans to less than this, where it would roll over.
const TEETERING: f32 = 0.9;

impl Recovery {
    /// One thought. Any manoeuvre that it starts is named in `news`.
    pub fn think(&mut self, scene: &Scene, news: &mut Option<&'static str>) -> Decision {
        let cab = scene.cab;
        self.keep_time(cab);
        if self.is_stranded() && cab.motion.up().y < TEETERING {
            return Decision::stand(Activity::Recovering, 0.0);
        }
        if let Some((left, activity)) = scene.outlook.room_owed.filter(|_| cab.alignment() > 0.0)
            && !matches!(self.mode, Mode::Backing { left: more, .. } if more >= left / 2.0)
            && !self.is_cornered()
            && !matches!(self.mode, Mode::Pushing(_) | Mode::MakingWay(_))
        {
            if !self.is_backing() {
                self.switch(Mode::Following);
            }
            self.mode = Mode::Backing { left, activity };
        }

        if self.is_following() && cab.speed().abs() < JOINING_SPEED && cab.alignment() > 0.0 {
            self.join_those_making_way(scene);
        }
        let decision = match self.go_on_planning(scene, news) {
            Some(activity) => Decision::stand(activity, cab.steer),
            None => self.carry_on(scene).unwrap_or_else(|| self.follow(scene, news)),
        };
        self.pulled = match decision.pull {
            None => 0.0,
            Some(_) => self.pulled + THOUGHT_S,
        };
        if let Some(gear) = decision.pull
            && std::mem::replace(&mut self.gear, gear) != gear
            && gear < 0.0
        {
            *news = Some("back_up");
        }
        decision
    }

    fn count_blockage(&mut self, decision: Decision, cab: &Cab) {
        let is_blocked = matches!(decision.activity, Activity::BlockedBy(_))
            && decision.pull.is_none()
            && cab.speed().abs() < CREEP_SPEED;
        self.blocked = if is_blocked { self.blocked + THOUGHT_S } else { 0.0 };
    }

    /// Goes on with any backing or manoeuvre. `None` once there is none.
    pub(super) fn carry_on(&mut self, scene: &Scene) -> Option<Decision> {
        let Scene { cab, near, park_at, outlook, .. } = *scene;
        let lane = if outlook.is_pulling_in && outlook.single_file.is_some() {
            outlook.shift
        } else {
            0.0
        };
        // A queue behind him takes a while to make room.
        let is_in_queue =
            self.is_backing() && outlook.single_file.is_some() && is_followed(cab, near);
        let patience = if is_in_queue { QUEUE_PATIENCE_S } else { MID_MANOEUVRE_PATIENCE_S };
        let (is_stuck, is_held_up) = (self.pulled > STUCK_S, self.blocked > patience);
        let decision = match &mut self.mode {
            Mode::Following => return None,
            &mut Mode::Pushing(shove) => self.push(shove, scene),
            &mut Mode::MakingWay(wait) => self.make_way(wait, scene),
            Mode::Backing { activity, .. } if is_stuck || is_held_up => {
                let is_yielding = matches!(activity, Activity::YieldingTo(_));
                self.cornered = if is_yielding { CORNERED_S } else { 0.0 };
                if is_stuck {
                    self.note_stuck(cab, -1.0);
                }
                None
            }
            Mode::Backing { left, activity } => {
                *left += cab.speed() * THOUGHT_S;
                let is_there = cab.alignment() < 0.0 && cab.progress >= park_at;
                (*left > 0.0 && !is_there).then(|| back_up(cab, near, (lane, *left), *activity))
            }
            Mode::Manoeuvring { .. } if is_stuck => return Some(self.back_out(cab)),
            Mode::Manoeuvring { .. } if is_held_up => {
                self.failures += 1;
                None
            }
            Mode::Manoeuvring { manoeuvre, activity } => {
                let decision = manoeuvre.drive(cab, near, *activity);
                if manoeuvre.is_done() {
                    self.failures = 0;
                }
                decision
            }
        };
        match decision {
            Some(decision) => self.count_blockage(decision, cab),
            None => self.switch(Mode::Following),
        }
        decision
    }

    fn follow(&mut self, scene: &Scene, news: &mut Option<&'static str>) -> Decision {
        let Scene { cab, outlook, near, park_at, .. } = *scene;
        let decision = follow_course(cab, Intent::Drive { park_at }, outlook, near);
        if self.pulled > STUCK_S {
            return self.back_out(cab);
        }
        self.count_blockage(decision, cab);
        let is_slow = cab.speed().abs() < CREEP_SPEED / 2.0;
        let left = park_at - cab.progress;
        let is_parked = |(leader, _): (&Seen, f32)| {
            leader.place.is_some_and(|place| place.activity == Activity::Parked)
        };
        let is_behind_parked = outlook.leader.is_some_and(|leader| {
            is_parked(leader) && decision.activity == Activity::KeepingDistance(leader.0.id)
        });
        // One who has made way is behind those whose places are behind his.
        let is_near_enough = left < SETTLING_M.1 || self.stood > SETTLING_S;
        self.is_settled |= is_slow && decision.pull.is_none() && is_behind_parked && is_near_enough;
        if self.is_settled || left < PARKED_WITHIN_M {
            return Decision { activity: Activity::Parked, pull: None, ..halt(decision, cab) };
        }
        if let Some(other) = passing_close(cab, near, scene.column).filter(|_| is_slow) {
            return Decision::stand(Activity::KeepingDistance(other.id), cab.steer);
        }
        let Some(activity) = self.trouble(cab, decision) else { return decision };
        let is_turning = activity == Activity::TurningRound;
        let room = if is_turning { ROOMY_GAP_M } else { LEADER_CLEAR_M };
        let crowding = outlook.leader.filter(|&leader| leader.1 < room && !is_parked(leader));
        let crowding = crowding
            .map(|(leader, _)| leader)
            .or_else(|| in_the_way_of_a_manoeuvre(cab, near, scene.column));
        let waiting = match (crowding, decision.activity) {
            (_, Activity::YieldingTo(_)) if !is_turning => Some(decision.activity),
            (Some(other), _) => Some(Activity::KeepingDistance(other.id)),
            _ if self.rest > 0.0 && !is_turning => Some(Activity::BlockedBy(barrier_in(decision))),
            _ if self.rest > 0.0 || !is_slow => Some(activity),
            _ => None,
        };
        let activity =
            waiting.unwrap_or_else(|| self.plan(scene, (activity, barrier_in(decision)), news));
        Decision::stand(activity, cab.steer)
    }

    /// What kind of manoeuvre is called for, if any.
    fn trouble(&self, cab: &Cab, decision: Decision) -> Option<Activity> {
        let (left, right) = cab.room(cab.progress);
        let offset = cab.offset();
        let is_running_wide = !(left - 0.3..=right + 0.3).contains(&offset)
            && decision.controls.steer * offset.signum() <= -1.0
            && cab.on_course(cab.progress, 0.0).heading.perp_dot(cab.motion.heading())
                * offset.signum()
                > DIVERGING;
        let is_near = |spot: &Vec2| spot.distance(cab.stance().at) < CLEAR_M;
        let has_stuck_ahead =
            self.stuck_at.iter().any(|spot| is_near(spot) && cab.stance().to_local(*spot).x > 0.0);
        if cab.alignment() < 0.0 {
            Some(Activity::TurningRound)
        } else if has_stuck_ahead {
            Some(Activity::Recovering)
        } else if self.blocked > PATIENCE_S || (self.blocked > 0.0 && self.is_thwarted()) {
            Some(Activity::Passing)
        } else {
            ((is_running_wide || cab.alignment() < 0.5) && self.failures < 2)
                .then_some(Activity::Recovering)
        }
    }

    fn back_out(&mut self, cab: &Cab) -> Decision {
        self.note_stuck(cab, self.gear);
        self.switch(Mode::Backing { left: BACKING_M, activity: Activity::Recovering });
        Decision::stand(Activity::Recovering, 0.0)
    }
}

/// Whether someone who is under way is close behind.
fn is_followed(cab: &Cab, near: &[&Seen]) -> bool {
    let here = cab.footprint(cab.stance());
    near.iter().filter(|it| it.under_way().is_some()).any(|it| {
        here.gap(&it.footprint) < ROOMY_GAP_M && cab.stance().to_local(it.footprint.centre).x < 0.0
    })
}

/// With nothing else in the way, it is the ground that has stopped a vehicle.
fn barrier_in(decision: Decision) -> Barrier {
    match decision.activity {
        Activity::BlockedBy(barrier) => barrier,
        _ => Barrier::SteepGround,
    }
}

/// Lets a vehicle that is still rolling to its stop go on braking gently.
fn halt(decision: Decision, cab: &Cab) -> Decision {
    match decision.activity == Activity::Parked && cab.speed() > 0.0 {
        true => decision,
        false => Decision::stand(Activity::Parked, cab.steer),
    }
}
