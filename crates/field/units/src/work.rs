//! What a unit does once it has travelled.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Rounded, Seconds, SimWorld, Ticks};
use dragnet_forces::{FieldRules, OnFoot};
use glam::{Vec2, Vec3Swizzles};

use crate::block::keep_block;
use crate::manner::{Manner, Work};
use crate::party::Party;
use crate::riders::clear_the_road;
use crate::task::{Gate, Giver, Step, Task};

/// A patrol stops for this long at each point of its loop.
const LOOP_PAUSE: Seconds = Seconds(2.0);
/// Watchers share out this much of the horizon between them.
const WATCHED_RAD: f32 = 1.0;
/// From nearer than this to an area's middle, it lies all round them.
const WITHIN_AREA_M: f32 = 40.0;

pub(crate) enum Outcome {
    Busy(Step),
    NextPoint,
    /// The task is over, and whether the unit got to its goal.
    Ended(bool),
}

/// For a unit that is as near to its goal as it can get.
pub(crate) fn arrive(world: &mut World, party: &Party, task: &Task) -> Outcome {
    let (work, is_there) = (Manner::of(&task.order).work, party.is_at(world, task.goal));
    // A search is made from as near as there is a way.
    if task.giver == Giver::Nobody || (!is_there && work != Work::Search) {
        return Outcome::Ended(is_there);
    }
    if is_there {
        let at = task.given_point();
        world.record(Event::UnitArrived {
            who: party.name(world),
            x: Rounded(at.x),
            z: Rounded(at.y),
        });
    }
    if party.vehicles.is_empty() && work != Work::Block {
        return Outcome::Busy(begin_work(world, party, task));
    }
    clear_the_road(world, party, task.goal);
    Outcome::Busy(Step::Spreading)
}

pub(crate) fn keep_working(world: &mut World, party: &Party, task: &Task) -> Outcome {
    match (task.step, Manner::of(&task.order).work) {
        (Step::Spreading, _) if !party.is_walking(world) => {
            Outcome::Busy(begin_work(world, party, task))
        }
        (Step::Blocking(gate), _) => {
            Outcome::Busy(Step::Blocking(keep_block(world, party, task.goal, gate)))
        }
        (Step::Working { until }, Work::GoOn) if until <= world.now() => Outcome::NextPoint,
        (Step::Working { until }, _) if until <= world.now() => {
            Outcome::Ended(party.is_at(world, task.goal))
        }
        (step, _) => Outcome::Busy(step),
    }
}

fn begin_work(world: &mut World, party: &Party, task: &Task) -> Step {
    let (work, men, now) = (Manner::of(&task.order).work, party.on_foot(world), world.now());
    match work {
        Work::Face(area) if area.distance(task.goal) > WITHIN_AREA_M => face(world, &men, area),
        _ => face_all_round(world, &men),
    }
    match work {
        Work::Block => Step::Blocking(Gate::Open { until: now }),
        Work::Search => {
            Step::Working { until: now + world.resource::<FieldRules>().search_time.ticks() }
        }
        Work::GoOn => Step::Working { until: now + LOOP_PAUSE.ticks() },
        Work::Stay | Work::Guard | Work::Face(_) => Step::Working { until: Ticks(u64::MAX) },
    }
}

pub(crate) fn face(world: &mut World, men: &[Entity], area: Vec2) {
    for (place, &man) in men.iter().enumerate() {
        let turn = WATCHED_RAD * ((place as f32 + 0.5) / men.len() as f32 - 0.5);
        if let Some(mut stance) = world.get_mut::<OnFoot>(man) {
            let towards = (area - stance.at.xz()).normalize_or(stance.heading);
            stance.heading = Vec2::from_angle(turn).rotate(towards);
        }
    }
}

/// Each member takes his own share of the horizon.
fn face_all_round(world: &mut World, members: &[Entity]) {
    let Some(first) =
        members.first().and_then(|&first| world.get::<OnFoot>(first)).map(|stance| stance.heading)
    else {
        return;
    };
    for (place, &member) in members.iter().enumerate() {
        if let Some(mut stance) = world.get_mut::<OnFoot>(member) {
            stance.heading =
                Vec2::from_angle(std::f32::consts::TAU * place as f32 / members.len() as f32)
                    .rotate(first);
        }
    }
}
