//! Drives along the course, at the pace that the tightest of all limits allows.

use dragnet_physics::{Controls, REST_SPEED};
use glam::Vec2;

use crate::bumps::CRAWL_SPEED;
use crate::cab::{Cab, Decision};
use crate::footing::{footing, scenery_at};
use crate::outlook::Outlook;
use crate::pedals::{CREEP_SPEED, closing, work_pedals};
use crate::proximity::{HARD_STOP, Steering, restraint};
use crate::spacing::{Ahead, follow, wait_for_follower};
use crate::steering::pursue;
use crate::traffic::Seen;
use crate::{Activity, Barrier, Intent, guard};

/// Followers may go this much faster than the cruise speed, to close up.
const CATCH_UP: f32 = 1.15;
/// A driver reads the course's speed this far ahead, which makes up for his own lag.
const ANTICIPATION_S: f32 = 0.7;
pub(crate) const PARKED_WITHIN_M: f32 = 0.3;
/// Stopping on an order is this many times as sharp as slowing for a bend.
const FIRM_STOP: f32 = 1.6;
/// With nobody at the wheel, engine and gearbox slow a vehicle by this much.
const COASTING_DECELERATION: f32 = 0.8;
/// Well off his line, a driver slows to this until he is back on it.
const OFF_LINE_SPEED: f32 = 3.0;
const OFF_LINE_M: f32 = 1.5;
/// The cosines between heading and course below which he creeps, and below which he is off his line.
/// Any faster, he would run wide of his turn and over the edge.
const ASKEW: (f32, f32) = (0.85, 0.92);
const ASKEW_SPEED: f32 = 1.5;
/// This far from his lane, he watches the ground and the scenery.
const ASTRAY_M: f32 = 0.9;
/// A driver at rest sets off only for this much acceleration.
const SETTING_OFF: f32 = 0.3;
/// Where a driver looks ahead over open ground, and how far short of a barrier there he stops.
const SCOUTING_M: [f32; 5] = [4.0, 8.0, 12.0, 16.0, 20.0];
const SCOUTED_GAP_M: f32 = 8.0;
/// The steepest side slope that he takes where his route leads over it.
const DARED_ROLL: f32 = 0.36;
/// He minds his tail with scenery this near, and keeps it that far off.
const TAIL_SWING_M: (f32, f32) = (0.8, 0.15);

pub(crate) fn follow_course(
    cab: &Cab,
    intent: Intent,
    outlook: &Outlook,
    near: &[&Seen],
) -> Decision {
    let (speed, steer) = (cab.speed(), clear_of_walls(cab, pursue(cab, outlook.shift)));
    let mut least = own_pace(cab, intent, outlook);
    let mut heed = |acceleration: f32, activity| {
        if acceleration < least.0 && least.1 != Activity::Parked {
            least = (acceleration, activity);
        }
    };
    for &(ahead, activity) in &outlook.stops {
        // What stands beyond the parking place is no matter, nor is there any need to go round it.
        let left =
            if let Intent::Drive { park_at } = intent { park_at - cab.progress } else { f32::MAX };
        let is_beyond = ahead.speed.abs() < REST_SPEED && ahead.gap > left + 1.0;
        if !is_beyond {
            heed(follow(speed, ahead, cab.rules), activity);
        }
    }
    if let Some((ahead, barrier)) = scout(cab, outlook.shift) {
        heed(follow(speed, ahead, cab.rules), Activity::BlockedBy(barrier));
    }
    let is_astray = outlook.shift != 0.0 || cab.offset().abs() > ASTRAY_M || cab.alignment() < 0.9;
    let mark = cab.course.mark(cab.progress);
    // He trusts a road, unless it is so uneven that he has to crawl.
    let is_broken = mark.is_road && mark.speed <= CRAWL_SPEED;
    let ground = (is_astray || is_broken).then(|| guard::ground_ahead(cab, steer, 1.0)).flatten();
    if let Some(barrier) = ground {
        heed(-HARD_STOP, Activity::BlockedBy(barrier));
    } else if let Some(restraint) = restraint(cab, near, Steering::Following(outlook.shift)) {
        let leader = outlook.leader.map(|(leader, _)| leader.id);
        let activity = match restraint.barrier {
            Barrier::Body(id) if Some(id) == leader || outlook.is_queueing_behind(id) => {
                Activity::KeepingDistance(id)
            }
            barrier => Activity::BlockedBy(barrier),
        };
        heed(restraint.acceleration(speed), activity);
    }
    let (acceleration, activity) = least;
    if speed < CREEP_SPEED && acceleration < if speed < REST_SPEED { SETTING_OFF } else { 0.0 } {
        return Decision::stand(activity, steer);
    }
    let controls = Controls { steer, ..work_pedals(acceleration, false, cab) };
    Decision { controls, activity, pull: (acceleration > SETTING_OFF).then_some(1.0) }
}

/// The acceleration that the order, the course and the vehicle behind call for.
fn own_pace(cab: &Cab, intent: Intent, outlook: &Outlook) -> (f32, Activity) {
    let Cab { course, rules, progress, .. } = *cab;
    let park_at = match intent {
        Intent::Drive { park_at } if park_at - progress >= PARKED_WITHIN_M => park_at,
        Intent::Drive { .. } => return (-FIRM_STOP * rules.deceleration, Activity::Parked),
        Intent::Coast => return (-COASTING_DECELERATION, Activity::Standing),
        _ => return (-FIRM_STOP * rules.deceleration, Activity::Standing),
    };
    let (speed, offset) = (cab.speed(), cab.offset());
    let read_at = progress + ANTICIPATION_S * speed.max(0.0);
    let cruise = rules.cruise_speed * if outlook.leader.is_some() { CATCH_UP } else { 1.0 };
    let is_off_line = (offset - outlook.shift).abs() > OFF_LINE_M && offset.abs() > OFF_LINE_M;
    let (left, right) = cab.room(progress);
    let is_off_road = course.mark(progress).is_road
        && !outlook.is_over_verge
        && (left - offset).max(offset - right) > OFF_LINE_M;
    let limits = [
        course.mark(read_at).speed,
        course.mark(progress).speed,
        outlook.speed_limit,
        (rules.deceleration * (park_at - read_at).max(0.0)).sqrt().max(1.5 * CREEP_SPEED),
        if is_off_line || outlook.is_over_verge || cab.alignment() < ASKEW.1 {
            OFF_LINE_SPEED
        } else {
            cruise
        },
        if cab.alignment() < ASKEW.0 || is_off_road { ASKEW_SPEED } else { cruise },
    ];
    let limit = limits.into_iter().fold(cruise, f32::min);
    let waiting = outlook.follower.map(|(id, gap)| (wait_for_follower(gap, cruise, rules), id));
    let (wanted, activity) = match waiting {
        Some((slower, id)) if slower < limit => (slower, Activity::WaitingForFollower(id)),
        _ if outlook.shift == 0.0 || outlook.is_pulling_in => (limit, Activity::Driving),
        _ => (limit, Activity::Passing),
    };
    (closing(wanted, speed).clamp(-2.0 * rules.deceleration, rules.acceleration), activity)
}

/// Steering away from a wall swings the tail towards it, so there he turns back into his lane more gently.
fn clear_of_walls(cab: &Cab, steer: f32) -> f32 {
    let (stance, height) = (cab.stance(), cab.motion.position.y);
    let is_turning_in = cab.offset().abs() > ASTRAY_M && steer * cab.offset() < 0.0;
    if !is_turning_in || scenery_at(cab, stance, height, TAIL_SWING_M.0).is_none() {
        return steer;
    }
    let is_clear = |lock: &f32| {
        [1.0, 2.0, 3.0, 4.0].into_iter().all(|metres| {
            let there = stance.advance(lock * cab.chassis.max_curvature, metres);
            scenery_at(cab, there, height, TAIL_SWING_M.1).is_none()
        })
    };
    [steer, steer / 2.0, steer / 4.0].into_iter().find(is_clear).unwrap_or(steer)
}

/// What bars the way over open ground. Roads are kept clear, so there he need not look.
fn scout(cab: &Cab, shift: f32) -> Option<(Ahead, Barrier)> {
    let dared = Vec2::new(cab.rules.steepest_slope, DARED_ROLL);
    SCOUTING_M.into_iter().find_map(|gap| {
        let progress = cab.progress + gap;
        let mark = cab.course.mark(progress);
        if mark.is_road || progress > cab.course.line().length() {
            return None;
        }
        let stance = cab.on_course(progress, shift);
        let barrier = match footing(cab, stance, mark.height) {
            Err(barrier) => barrier,
            Ok(footing) if footing.slope.abs().cmpgt(dared).any() => Barrier::SteepGround,
            Ok(footing) => scenery_at(cab, stance, footing.height, 0.2)?,
        };
        Some((Ahead { gap, speed: 0.0, standing_gap: SCOUTED_GAP_M }, barrier))
    })
}
