//! Takes the orders that come from outside the tick: a script's, and those that HQ's radio has delivered.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld, WithParams};
use dragnet_map::Water;
use dragnet_signals::{AlertLevel, Command, Directive, Order};
use glam::Vec2;

use crate::assignment::{EndAssignment, check_can_go};
use crate::goal::goal_of;
use crate::orders::{begin, go_back, stand_down};
use crate::reporting::ReportStatus;
use crate::split::split;
use crate::task::{Giver, Step, Task};
use crate::turn::{Turn, Turns};
use crate::unit::{Assigned, Unit, unit_of};

/// HQ has told a group to fire a flare as it goes.
#[derive(Event)]
pub struct FlareOrdered {
    pub group: Entity,
    pub at: Vec2,
}

/// Replaces its standing order, and whatever it is doing. `None` sets it free.
pub fn give_order(world: &mut World, entity: Entity, order: Option<Order>) -> Result<(), Refusal> {
    let is_assigned = world.get::<Assigned>(entity).is_some();
    let given = world.with::<Turns, _>(|turns, _| {
        turns.take(entity, |turn| {
            let name = &turn.unit.name;
            if turn.party.people.is_empty() {
                return Err(Reason::Unable.because(format!("nobody of {name} is left to take it")));
            }
            order.iter().try_for_each(|order| check_points(turn, order))?;
            if is_assigned {
                check_can_go(&turn.party.scene.journeys, entity, name)?;
                turn.intents.push(EndAssignment(entity));
            }
            take_standing_order(turn, order)
        })
    });
    given.unwrap_or_else(|| Err(Reason::Removed.because("the unit is gone")))
}

/// Has a unit wait at its post, and HQ leave it there below some alert level.
pub fn hold_in_reserve(
    world: &mut World,
    entity: Entity,
    level: AlertLevel,
) -> Result<(), Refusal> {
    let is_assigned = world.get::<Assigned>(entity).is_some();
    let unit = world.get_mut::<Unit>(entity).filter(|it| !it.stays && !is_assigned);
    let mut unit = unit.ok_or_else(|| Reason::Unable.because("it takes no tasks from HQ"))?;
    (unit.reserve, unit.roams) = (Some(level), false);
    Ok(())
}

fn take_standing_order(turn: &mut Turn, order: Option<Order>) -> Result<(), Refusal> {
    turn.unit.standing_order.clone_from(&order);
    match order {
        Some(order) => {
            turn.unit.is_tasked = false;
            begin(turn, (order, 0), Giver::StandingOrder)?;
        }
        None if turn.unit.is_tasked => {}
        None => stand_down(turn),
    }
    // HQ must hear of it, or it would go on counting on the unit.
    turn.intents.extend(turn.party.speaker().map(ReportStatus));
    Ok(())
}

fn check_points(turn: &Turn, order: &Order) -> Result<(), Refusal> {
    let map = turn.terrain.atlas.land().map;
    for point in 0..order.points().len() {
        let goal = goal_of(turn, order, point)?;
        let at = if let Order::Comb { at } = *order { at } else { goal };
        if !turn.party.flies() && map.water_at(map.on_top(at)) == Water::Deep {
            let (x, z) = (at.x + 0.0, at.y + 0.0);
            return Err(Reason::BadGround.because(format!("({x:.0}, {z:.0}) is under water")));
        }
    }
    Ok(())
}

/// `group` is the one whose radio it came by. A refusal leaves the present task as it is.
pub fn take_command(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let is_for = |&(entity, unit): &(Entity, &Unit)| {
        unit.name == command.to && !unit.stays && world.get::<Assigned>(entity).is_none()
    };
    let (entity, unit) = unit_of(world, group).filter(is_for).ok_or(Reason::Misaddressed)?;
    command.check_not_stale(unit.command, world.now())?;
    if let Directive::Split { keeps } = command.directive {
        split(world, group, keeps)?;
    }
    world
        .with::<Turns, _>(|turns, _| turns.take(entity, |turn| obey(turn, command)))
        .ok_or(Reason::Unable)?
}

fn obey(turn: &mut Turn, command: &Command) -> Result<(), Reason> {
    let is_working = |task: &Task| matches!(task.step, Step::Working { .. });
    match &command.directive {
        Directive::Order(order) => {
            let is_on_it = |task: &Task| {
                task.giver == Giver::Hq
                    && task.order == *order
                    && (order.needs_renewing() || !is_working(task))
            };
            if !turn.task.is_some_and(is_on_it) {
                begin(turn, (order.clone(), 0), Giver::Hq).map_err(|it| it.reason)?;
            }
            if !std::mem::replace(&mut turn.unit.is_tasked, true) && turn.unit.reserve.is_some() {
                turn.intents.push(GameEvent::UnitTurnedOut { who: turn.unit.name.clone() });
            }
            if order.needs_renewing() {
                turn.unit.rests_until = turn.now + turn.rules.return_time.ticks();
            }
        }
        Directive::Return if turn.unit.is_tasked => go_back(turn),
        // Those who are left after a split share the horizon out again.
        Directive::Split { .. } if let Some(task) = turn.task.filter(|task| is_working(task)) => {
            turn.intents.insert(turn.entity, Task { step: Step::Spreading, ..task.clone() });
        }
        Directive::Return | Directive::Split { .. } => {}
        // HQ would take its answer to this for one to an earlier order, which may have been lost.
        &Directive::Flare { at } => {
            turn.intents.extend(turn.party.speaker().map(|group| FlareOrdered { group, at }));
            return Ok(());
        }
        Directive::Hold { .. } | Directive::Resume { .. } | Directive::ChangeChannel => {
            return Err(Reason::Misaddressed);
        }
    }
    turn.unit.command = command.id;
    Ok(())
}
