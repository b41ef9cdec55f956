//! Gives a unit its task: HQ's, its standing order, or one of its own.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, Refusal, SimWorld};
use dragnet_journey::{RouteSearches, pull_up};
use dragnet_movement::halt;
use dragnet_physics::Ground;
use dragnet_radio::{Topic, send_report};
use dragnet_signals::{Command, Directive, News, Order, Sweep};

use crate::block::lift_block;
use crate::idling::idle_point;
use crate::manner::goal_of;
use crate::party::Party;
use crate::reaction::Reaction;
use crate::reporting::{answer, speaker_of};
use crate::rules::UnitRules;
use crate::spawn::end_convoy_duty;
use crate::split::split;
use crate::task::{Giver, Step, Task};
use crate::travel::start_for_goal;
use crate::unit::{Unit, unit_of};

/// Replaces its standing order, and whatever it is doing. `None` sets it free.
pub fn give_order(world: &mut World, entity: Entity, order: Option<Order>) -> Result<(), Refusal> {
    let party =
        Party::of(world, entity).ok_or_else(|| Reason::Removed.because("the unit is gone"))?;
    if party.people.is_empty() {
        return Err(
            Reason::Unable.because(format!("nobody of {} is left to take it", party.name(world)))
        );
    }
    order.iter().try_for_each(|order| check_points(world, order))?;
    end_convoy_duty(world, entity)?;
    let Some(mut unit) = world.get_mut::<Unit>(entity) else { return Ok(()) };
    unit.standing_order.clone_from(&order);
    match order {
        Some(order) => {
            unit.is_tasked = false;
            begin(world, &party, (order, 0), Giver::StandingOrder)?;
        }
        None if unit.is_tasked => {}
        None => stand_down(world, &party),
    }
    // HQ must hear of it, or it would go on counting on the unit.
    if let Some(group) = speaker_of(world, party.groups.iter().copied()) {
        answer(world, group);
    }
    Ok(())
}

fn check_points(world: &World, order: &Order) -> Result<(), Refusal> {
    let Ground(map) = world.resource();
    for point in 0..order.points().len() {
        let at = goal_of(world, order, point)?;
        if map.is_under_water(map.on_top(at)) {
            let (x, z) = (at.x + 0.0, at.y + 0.0);
            return Err(Reason::BadGround.because(format!("({x:.0}, {z:.0}) is under water")));
        }
    }
    Ok(())
}

/// `group` is the one whose radio it came by. A refusal leaves the present task as it is.
pub fn take_command(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let is_for =
        |(_, unit): &(Entity, &Unit)| unit.name == command.to && !unit.stays && !unit.is_convoy;
    let (entity, unit) = unit_of(world, group).filter(is_for).ok_or(Reason::Misaddressed)?;
    command.check_currency(unit.command, world.now())?;
    let (party, was_tasked) = (Party::of(world, entity).ok_or(Reason::Unable)?, unit.is_tasked);
    match &command.directive {
        Directive::Order(order) => {
            let is_on_it = |task: &Task| {
                task.giver == Giver::Hq
                    && task.order == *order
                    && (order.needs_renewing() || !matches!(task.step, Step::Working { .. }))
            };
            if !world.get::<Task>(entity).is_some_and(is_on_it) {
                begin(world, &party, (order.clone(), 0), Giver::Hq).map_err(|it| it.reason)?;
            }
        }
        Directive::Return if was_tasked => go_back(world, &party),
        Directive::Return => {}
        Directive::Split { keeps } => {
            split(world, &party, *keeps)?;
            regroup_at_work(world, &party);
        }
        Directive::Hold { .. } | Directive::Resume { .. } => return Err(Reason::Misaddressed),
    }
    let is_tasked = match command.directive {
        Directive::Split { .. } => was_tasked,
        _ => command.directive != Directive::Return,
    };
    let lapses = world.now() + world.resource::<UnitRules>().return_time.ticks();
    if let Some(mut unit) = world.get_mut::<Unit>(entity) {
        (unit.command, unit.is_tasked) = (command.id, is_tasked);
        if matches!(&command.directive, Directive::Order(order) if order.needs_renewing()) {
            unit.rests_until = lapses;
        }
    }
    Ok(())
}

/// Those who are left after a split share the horizon out again.
fn regroup_at_work(world: &mut World, party: &Party) {
    let task = world.get_mut::<Task>(party.unit);
    if let Some(mut task) = task.filter(|task| matches!(task.step, Step::Working { .. })) {
        task.step = Step::Spreading;
    }
}

/// Takes up its standing order again, at the nearest of its points, or else idles.
pub(crate) fn go_back(world: &mut World, party: &Party) {
    let Some(unit) = world.get::<Unit>(party.unit).cloned() else { return };
    let at = party.position(world).unwrap_or_default();
    let nearest = |order: Order| {
        let away = |index: &usize| order.points()[*index].distance(at);
        let point = (0..order.points().len()).min_by(|a, b| away(a).total_cmp(&away(b)));
        ((order, point.unwrap_or(0)), Giver::StandingOrder)
    };
    let idle =
        || Some(((Order::MoveTo { at: idle_point(world, party, &unit)? }, 0), Giver::Nobody));
    let next = unit.standing_order.clone().map(nearest).or_else(idle);
    if next.is_none_or(|(order, giver)| begin(world, party, order, giver).is_err()) {
        stand_down(world, party);
    }
    if let Some(mut unit) = world.get_mut::<Unit>(party.unit) {
        unit.is_tasked = false;
    }
}

/// Makes for one of an order's points, in place of any other task.
pub(crate) fn begin(
    world: &mut World,
    party: &Party,
    (order, point): (Order, usize),
    giver: Giver,
) -> Result<(), Refusal> {
    let goal = goal_of(world, &order, point)?;
    drop_task(world, party);
    let mut task = Task { order, giver, point, goal, step: Step::Walking, drives: 0 };
    start_for_goal(world, party, &mut task);
    world.entity_mut(party.unit).insert(task);
    Ok(())
}

/// It stops where it is, and rests.
fn stand_down(world: &mut World, party: &Party) {
    if drop_task(world, party).is_some() {
        party.drivable.iter().for_each(|&vehicle| pull_up(world, vehicle));
        party.on_foot(world).into_iter().for_each(|man| halt(world, man));
    }
    let until = world.now() + world.resource::<UnitRules>().idle_pause.ticks();
    if let Some(mut unit) = world.get_mut::<Unit>(party.unit) {
        unit.rests_until = until;
    }
}

fn drop_task(world: &mut World, party: &Party) -> Option<Task> {
    let task = world.entity_mut(party.unit).remove::<(Reaction, RouteSearches)>().take::<Task>()?;
    if let Step::Blocking(gate) = task.step {
        lift_block(world, party, task.goal, gate);
    }
    Some(task)
}

/// A search is reported to HQ. A standing order that found no way is refused, late.
pub(crate) fn end_task(world: &mut World, party: &Party, task: &Task, was_reached: bool) {
    let (now, rules, at) = (world.now(), *world.resource::<UnitRules>(), task.given_point());
    world.entity_mut(party.unit).remove::<Task>();
    let Some(mut unit) = world.get_mut::<Unit>(party.unit) else { return };
    let rest = if task.giver == Giver::Hq { rules.return_time } else { rules.idle_pause };
    unit.rests_until = now + rest.ticks();
    match task.giver {
        Giver::Hq => {
            let sweep = Sweep { command: unit.command, at, time: now, was_reached };
            unit.swept = Some(sweep);
            if let Some(group) = speaker_of(world, party.groups.iter().copied()) {
                send_report(world, group, Topic::OtherNews, Some(News::Swept(sweep)), None);
            }
        }
        Giver::StandingOrder => {
            unit.standing_order = None;
            if let Some(from) = party.position(world).filter(|_| !was_reached) {
                let detail = format!(
                    "{} found no way to ({:.0}, {:.0}), and stopped {:.0} m from it{}",
                    party.name(world),
                    at.x + 0.0,
                    at.y + 0.0,
                    from.distance(at),
                    if party.on_foot(world).is_empty() {
                        "; it has no riders to walk the rest"
                    } else {
                        ""
                    }
                );
                world.record(Event::ActionRefused {
                    action: "Order",
                    who: Some(party.name(world)),
                    reason: Reason::NoPath,
                    detail,
                });
            }
        }
        Giver::Nobody => {}
    }
}
