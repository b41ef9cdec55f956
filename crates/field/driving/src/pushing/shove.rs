//! One run at a derelict. The pusher's crew ease its brake and turn its wheels, so that it rolls to the side.

use dragnet_core::StableId;
use dragnet_map::OTHER_LEVEL_M;
use dragnet_physics::Controls;
use serde::{Deserialize, Serialize};

use super::Derelict;
use super::line::{is_deflected, lane_to_swing, shift_behind, within_edges};
use super::rolling::lock_for;
use super::room::{has_lane, resting_place};
use crate::cab::{Cab, Decision, THOUGHT_S};
use crate::footprint::Footprint;
use crate::manoeuvre::back_up;
use crate::pedals::{CREEP_SPEED, closing, work_pedals};
use crate::proximity::{Steering, restraint};
use crate::steering::lead_by_front;
use crate::traffic::Seen;
use crate::{Activity, Barrier, guard};

/// It drags like wrecked running gear, and so does not run away downhill.
pub(crate) const PUSHED_BRAKE: f32 = 0.7;
/// The speed at which the two meet: on the first run, and once a steady push has not been enough.
const MEETING_SPEEDS: (f32, f32) = (1.2, 3.0);
const PUSHING_SPEED: f32 = 1.8;
/// The throttle for each metre a second that is lacking.
const THROTTLE_GAIN: f32 = 2.0;
const TOUCHING_M: f32 = 0.3;
/// How far along it he aims, once the two touch.
const LEAD_M: f32 = 3.3;
/// How far ahead of the derelict its way must be free of bodies.
const FREE_M: f32 = 2.0;
/// He gives up this far past the place that he meant to leave it.
const OVERRUN_M: f32 = 12.0;
/// How far he pushes one that seemed to leave a lane, and the room that he likes to have to spare.
const LEAST_PUSH_M: f32 = 5.0;
const SPARE_M: f32 = 0.6;
/// He backs to this far from it, to pull out or to take another run.
const RUN_UP_M: f32 = 9.0;
/// How far he may back the way he came, if he is wedged, and for how long he backs in all.
const STRAIGHT_BACK_M: f32 = 1.2;
const BACKING_S: f32 = 25.0;
/// The metres more that he backs for each that he has to move across the road.
const LINING_UP: f32 = 1.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shove {
    pub target: StableId,
    /// Where its wheels are turned.
    pub steer: f32,
    /// The progress of the place to leave it, and its side, 1 for the right or −1.
    pub to: f32,
    side: f32,
    /// The progress that it must be pushed to, even if there seems to be a lane before then.
    at_least: f32,
    /// The shift that the pusher holds, to swing it round. Otherwise he keeps behind its near end.
    lane: Option<f32>,
    meeting_speed: f32,
    /// Once the run is over: the metres that he has backed, and the seconds that it has taken.
    backed: Option<(f32, f32)>,
}

impl Shove {
    /// `None` where no push would open the road.
    pub fn plan(cab: &Cab, derelict: &Derelict, near: &[&Seen], is_first: bool) -> Option<Self> {
        let (to, side) = resting_place(cab, derelict, near)?;
        // A lane that he has found no way into is no lane.
        let least = if has_lane(cab, derelict, near, 0.0) { LEAST_PUSH_M } else { -LEAST_PUSH_M };
        Some(Self {
            target: derelict.seen.id,
            steer: 0.0,
            to,
            side,
            at_least: derelict.progress + least,
            lane: lane_to_swing(cab, derelict),
            meeting_speed: if is_first { MEETING_SPEEDS.0 } else { MEETING_SPEEDS.1 },
            backed: None,
        })
    }

    /// Another run, unless the road is open.
    pub fn again(&self, cab: &Cab, near: &[&Seen]) -> Option<Self> {
        let derelict = self.derelict(cab, near).filter(|it| !has_lane(cab, it, near, 0.0))?;
        Self::plan(cab, &derelict, near, false)
    }

    /// Whether he has swung it out of his way, and left it behind.
    pub fn is_through(&self, cab: &Cab, near: &[&Seen]) -> bool {
        let tail = cab.progress - cab.half().x;
        self.derelict(cab, near).is_none_or(|it| it.progress + it.extent.x < tail)
    }

    pub fn backing_off(self) -> Self {
        Self { backed: Some((0.0, 0.0)), ..self }
    }

    pub fn is_backing(&self) -> bool {
        self.backed.is_some()
    }

    /// `None` at the end of the run, and again once he has backed off.
    pub fn drive(&mut self, cab: &Cab, near: &[&Seen]) -> Option<Decision> {
        let others: Vec<&Seen> = near.iter().copied().filter(|it| it.id != self.target).collect();
        let derelict = self.derelict(cab, near);
        let Some((backed, seconds)) = &mut self.backed else {
            return self.push(cab, &derelict?, &others);
        };
        (*backed, *seconds) = (*backed - cab.speed() * THOUGHT_S, *seconds + THOUGHT_S);
        if *seconds > BACKING_S {
            return None;
        }
        let derelict = derelict?;
        let shift = shift_behind(cab, &derelict, lane_to_swing(cab, &derelict));
        let lining_up = (shift - cab.offset()).abs().min(RUN_UP_M / 2.0) * LINING_UP;
        let left = RUN_UP_M + lining_up - derelict.gap(cab);
        let (activity, is_leaving) = (Activity::Pushing(self.target), *backed < STRAIGHT_BACK_M);
        let decision = back_up(cab, near, (shift, left), activity);
        let is_wedged = is_leaving && decision.activity != activity;
        (left > 0.0)
            .then(|| if is_wedged { back_straight(cab, &others, activity) } else { decision })
    }

    fn derelict<'a>(&self, cab: &Cab, near: &[&'a Seen<'a>]) -> Option<Derelict<'a>> {
        Derelict::measure(cab, near.iter().find(|it| it.id == self.target)?)
    }

    fn push(&mut self, cab: &Cab, derelict: &Derelict, others: &[&Seen]) -> Option<Decision> {
        // While he is at it, he makes room for wider vehicles than his own.
        let spare = if derelict.progress < self.to + LEAST_PUSH_M { SPARE_M } else { 0.0 };
        let is_alongside = self.lane.is_some() && derelict.gap(cab) < -cab.half().x;
        let is_open = !is_alongside
            && derelict.progress > self.at_least
            && has_lane(cab, derelict, others, spare);
        let is_touching = cab.footprint(cab.stance()).gap(&derelict.seen.footprint) < TOUCHING_M;
        // His nose goes the way that its near end rolls, or friction would hold that back and swing it round.
        let lead = if is_touching && self.lane.is_none() { LEAD_M * derelict.axis.y } else { 0.0 };
        let shift = within_edges(cab, shift_behind(cab, derelict, self.lane) + lead);
        let wanted = lead_by_front(cab, (cab.stance(), cab.progress), shift);
        let is_safe =
            |&lock: &f32| guard::ground_in_manoeuvre(cab, lock, (1.0, RUN_UP_M)).is_none();
        let safe = [wanted, wanted / 2.0, wanted / 4.0].into_iter().find(is_safe);
        let steer = safe.unwrap_or(wanted);
        if is_open
            || derelict.progress > self.to + OVERRUN_M
            || (is_touching && is_deflected(cab))
            || safe.is_none()
        {
            return None;
        }
        self.steer = if self.lane.is_some() { 0.0 } else { lock_for(cab, derelict, self.side) };
        let beside = restraint(cab, others, Steering::Following(shift));
        let beside = beside.filter(|it| it.speed < cab.speed().max(CREEP_SPEED) / 2.0);
        if let Some(barrier) = beside.map(|it| it.barrier).or(in_its_way(cab, derelict, others)) {
            return Some(Decision::stand(Activity::BlockedBy(barrier), steer));
        }
        let pedals = match is_touching {
            true => {
                let throttle = (THROTTLE_GAIN * (PUSHING_SPEED - cab.speed())).clamp(0.0, 1.0);
                let brake = (cab.speed() - MEETING_SPEEDS.1).clamp(0.0, 1.0);
                Controls { throttle, brake, steer }
            }
            false => {
                let wanted =
                    self.meeting_speed.max((derelict.gap(cab) / 2.0).min(MEETING_SPEEDS.1));
                work_pedals(closing(wanted, cab.speed()).min(cab.rules.acceleration), false, cab)
            }
        };
        let controls = Controls { steer, ..pedals };
        Some(Decision { controls, activity: Activity::Pushing(self.target), pull: Some(1.0) })
    }
}

/// With the derelict on one side and a wall on the other, the usual care would not let him move at all.
fn back_straight(cab: &Cab, others: &[&Seen], activity: Activity) -> Decision {
    match restraint(cab, others, Steering::Held { lock: 0.0, gear: -1.0 }) {
        Some(it) if it.speed == 0.0 => Decision::stand(Activity::BlockedBy(it.barrier), 0.0),
        _ => {
            let controls = work_pedals(closing(MEETING_SPEEDS.0, -cab.speed()), true, cab);
            Decision { controls, activity, pull: Some(-1.0) }
        }
    }
}

/// A person or a vehicle that the derelict would be pushed into.
fn in_its_way(cab: &Cab, derelict: &Derelict, others: &[&Seen]) -> Option<Barrier> {
    let (hull, along) = (derelict.seen.footprint, cab.course.line().heading_at(derelict.progress));
    let moved = Footprint { centre: hull.centre + along * FREE_M, ..hull };
    let is_hit = |it: &&&Seen| {
        moved.gap(&it.footprint) < hull.gap(&it.footprint).min(TOUCHING_M)
            && (it.at.y - derelict.seen.at.y).abs() < OTHER_LEVEL_M
    };
    others.iter().find(is_hit).map(|it| Barrier::Body(it.id))
}
