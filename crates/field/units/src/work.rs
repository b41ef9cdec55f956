//! What a unit does once it has travelled.

use std::f32::consts::TAU;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Intents, Seconds};
use dragnet_forces::OnFoot;
use dragnet_movement::Face;
use dragnet_signals::Order;
use glam::Vec2;

use crate::block::keep_block;
use crate::manner::{Manner, Work};
use crate::roadside::ClearTheRoad;
use crate::task::{Gate, Giver, Step, Task};
use crate::turn::Turn;

/// A patrol stops for this long at each point of its loop.
const LOOP_PAUSE: Seconds = Seconds(2.0);
/// It stays for this long where it found its way shut.
const BLOCKED_PAUSE: Seconds = Seconds(30.0);
/// Watchers share out this much of the horizon between them.
const WATCHED_RAD: f32 = 1.0;
/// From nearer than this to an area's middle, it lies all round them.
const WITHIN_AREA_M: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(face_all_round);
}

/// Each man takes his own share of the horizon.
#[derive(Event)]
struct FaceAllRound(Vec<Entity>);

#[derive(Debug, PartialEq)]
pub(crate) enum Outcome {
    Busy(Step),
    NextPoint,
    /// The task is over, and whether the unit got to its goal.
    Ended(bool),
}

/// For a unit that is as near to its goal as it can get.
pub(crate) fn arrive(turn: &mut Turn, task: &Task) -> Outcome {
    let (work, is_there) = (Manner::of(&task.order).work, turn.party.is_at(task.goal));
    // A patrol goes on round its loop, and tries this point again when its turn comes.
    if !is_there && work == Work::GoOn && task.giver == Giver::StandingOrder {
        let at = task.given_point();
        turn.intents.push(GameEvent::UnitBlocked { who: turn.unit.name.clone(), x: at.x, z: at.y });
        return Outcome::Busy(Step::Working { until: turn.now + BLOCKED_PAUSE.ticks() });
    }
    // A search is made from as near as there is a way.
    if task.giver == Giver::Nobody || (!is_there && work != Work::Search) {
        return Outcome::Ended(is_there);
    }
    // These two begin short of their point.
    if is_there && !matches!(task.order, Order::Comb { .. } | Order::Illuminate { .. }) {
        let at = task.given_point();
        turn.intents.push(GameEvent::UnitArrived { who: turn.unit.name.clone(), x: at.x, z: at.y });
    }
    if turn.party.vehicles.is_empty() && work != Work::Block {
        return Outcome::Busy(begin_work(turn, task));
    }
    turn.intents.push(ClearTheRoad { men: turn.party.on_foot.clone(), near: task.goal });
    Outcome::Busy(Step::Spreading)
}

pub(crate) fn keep_working(turn: &mut Turn, task: &Task) -> Outcome {
    match (task.step, Manner::of(&task.order).work) {
        (Step::Spreading, _) if !turn.party.is_walking() => Outcome::Busy(begin_work(turn, task)),
        (Step::Blocking(gate), _) => {
            Outcome::Busy(Step::Blocking(keep_block(turn, task.goal, gate)))
        }
        (Step::Working { until }, work) if until <= turn.now => match work {
            Work::GoOn => Outcome::NextPoint,
            _ => Outcome::Ended(
                work == Work::Custom || turn.party.flies() || turn.party.is_at(task.goal),
            ),
        },
        (step, _) => Outcome::Busy(step),
    }
}

fn begin_work(Turn { party, terrain, now, intents, .. }: &mut Turn, task: &Task) -> Step {
    let work = Manner::of(&task.order).work;
    match work {
        Work::Face(area) if area.distance(task.goal) > WITHIN_AREA_M => {
            face(&party.on_foot, area, intents)
        }
        _ => intents.push(FaceAllRound(party.on_foot.clone())),
    }
    match work {
        Work::Block => Step::Blocking(Gate::Open { until: *now }),
        Work::Search => Step::Working { until: *now + terrain.field.search_time.ticks() },
        Work::GoOn => Step::Working { until: *now + LOOP_PAUSE.ticks() },
        Work::Stay | Work::Guard | Work::Face(_) | Work::Custom => Step::UNTIL_TOLD,
    }
}

pub(crate) fn face(men: &[Entity], towards: Vec2, intents: &mut Intents) {
    for (place, &person) in men.iter().enumerate() {
        let aside = WATCHED_RAD * ((place as f32 + 0.5) / men.len() as f32 - 0.5);
        intents.push(Face { person, towards, aside });
    }
}

fn face_all_round(intent: On<FaceAllRound>, mut bodies: Query<&mut OnFoot>) {
    let FaceAllRound(men) = &*intent;
    let Some(Ok(&OnFoot { heading, .. })) = men.first().map(|&first| bodies.get(first)) else {
        return;
    };
    for (place, &man) in men.iter().enumerate() {
        if let Ok(mut body) = bodies.get_mut(man) {
            body.heading = Vec2::from_angle(TAU * place as f32 / men.len() as f32).rotate(heading);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn watchers_share_the_view_out_evenly() {
        let (men, mut intents) =
            ([1, 2, 3, 4].map(|it| Entity::from_raw_u32(it).unwrap()), Intents::default());
        face(&men, Vec2::X, &mut intents);
        let turns: Vec<f32> = intents.of::<Face>().map(|it| it.aside).collect();
        assert_eq!(turns, [-0.375, -0.125, 0.125, 0.375]);
    }
}
