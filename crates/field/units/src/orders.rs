//! Begins and ends a unit's task: HQ's, its standing order, or one of its own.

use dragnet_core::{GameEvent, Reason, Refusal};
use dragnet_journey::{PullUp, RouteSearches};
use dragnet_movement::Halt;
use dragnet_radio::{SendReport, Topic};
use dragnet_signals::{News, Order, Sweep};

use crate::block::lift_block;
use crate::goal::goal_of;
use crate::idling::idle_point;
use crate::reaction::Reaction;
use crate::task::{Giver, Step, Task};
use crate::travel::start_for_goal;
use crate::turn::Turn;

/// Takes up its standing order again, at the nearest of its points, or else idles.
pub(crate) fn go_back(turn: &mut Turn) {
    let at = turn.party.position().unwrap_or_default();
    let nearest = |order: Order| {
        let away = |index: &usize| order.points()[*index].distance(at);
        let point = (0..order.points().len()).min_by(|a, b| away(a).total_cmp(&away(b)));
        ((order, point.unwrap_or(0)), Giver::StandingOrder)
    };
    let standing = turn.unit.standing_order.clone().map(nearest);
    let next =
        standing.or_else(|| Some(((Order::MoveTo { at: idle_point(turn)? }, 0), Giver::Nobody)));
    if next.is_none_or(|(order, giver)| begin(turn, order, giver).is_err()) {
        stand_down(turn);
    }
    turn.unit.is_tasked = false;
}

/// Makes for one of an order's points, in place of any other task.
pub(crate) fn begin(
    turn: &mut Turn,
    (order, point): (Order, usize),
    giver: Giver,
) -> Result<(), Refusal> {
    let goal = goal_of(turn, &order, point)?;
    drop_task(turn);
    start_for_goal(turn, Task { order, giver, point, goal, step: Step::Walking, drives: 0 });
    Ok(())
}

/// It stops where it is, and rests.
pub(crate) fn stand_down(turn: &mut Turn) {
    drop_task(turn);
    if turn.task.is_some() {
        turn.intents.extend(turn.party.drivable.iter().map(|&vehicle| PullUp(vehicle)));
        turn.intents.extend(turn.party.on_foot.iter().map(|&man| Halt(man)));
    }
    turn.unit.rests_until = turn.now + turn.rules.idle_pause.ticks();
}

fn drop_task(turn: &mut Turn) {
    turn.intents.remove::<(Task, Reaction, RouteSearches)>(turn.entity);
    if let Some(&Task { step: Step::Blocking(gate), goal, .. }) = turn.task {
        lift_block(turn, goal, gate);
    }
}

/// A search is reported to HQ. A standing order that found no way is refused, late.
pub(crate) fn end_task(
    Turn { entity, unit, party, rules, now, intents, .. }: &mut Turn,
    task: &Task,
    was_reached: bool,
) {
    intents.remove::<Task>(*entity);
    let rest = if task.giver == Giver::Hq { rules.return_time } else { rules.idle_pause };
    unit.rests_until = *now + rest.ticks();
    let at = task.given_point();
    match task.giver {
        Giver::Hq => {
            let sweep = Sweep { command: unit.command, at, time: *now, was_reached };
            unit.swept = Some(sweep);
            intents.extend(
                party.speaker().map(|it| SendReport::of(it, Topic::OtherNews, News::Swept(sweep))),
            );
        }
        Giver::StandingOrder => {
            unit.standing_order = None;
            if let Some(from) = party.position().filter(|_| !was_reached) {
                let (name, x, z, left) = (&unit.name, at.x + 0.0, at.y + 0.0, from.distance(at));
                let lack = if party.on_foot.is_empty() {
                    "; it has no riders to walk the rest"
                } else {
                    ""
                };
                let detail = format!(
                    "{name} found no way to ({x:.0}, {z:.0}), and stopped {left:.0} m from it{lack}"
                );
                let (action, who) = ("Order".into(), Some(name.clone()));
                intents.push(GameEvent::ActionRefused {
                    action,
                    who,
                    reason: Reason::NoPath,
                    detail,
                });
            }
        }
        Giver::Nobody => {}
    }
}
