//! Checks a delivered hold or resume again, and carries it out.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, SimWorld};
use dragnet_forces::{DRIVER_SEAT, Group, Record, Seat, find_group, kind_of};
use dragnet_signals::{Command, CrewAddress, Directive, Duty, Evidence};

use crate::order::{Carries, OrderOf, Orders};
use crate::release::{change_of_crew, intrusion};
use crate::{Convoy, ConvoyRules, Order, OrderState, Pool, Tactics, waypoint};

/// `group` is the crew that heard it. A refusal leaves the present order as it is.
pub fn execute(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let (Directive::Hold { crew, on, .. } | Directive::Resume { crew, on }) = &command.directive
    else {
        return Err(Reason::Misaddressed);
    };
    let (entity, order) = order_of(world, group)
        .filter(|(entity, _)| {
            find_group(world, &command.to) == Some(group)
                && address(world, *entity, group).as_ref() == Some(crew)
        })
        .ok_or(Reason::Misaddressed)?;
    command.check_currency(order.last_command, world.now())?;
    let verdict = judge(world, (entity, order), command, (crew, *on));
    let (who, index) = (order.name.clone(), order.route_index);
    let Some(mut order) = world.get_mut::<Order>(entity) else { return verdict };
    order.last_command = command.id;
    verdict?;
    if matches!(command.directive, Directive::Resume { .. }) {
        order.held_on = None;
        if waypoint::send_on(world, entity) {
            world.record(Event::VehicleResumed { who, index });
        }
    } else if order.held_on.replace(*on).is_none() {
        order.state = OrderState::Held;
        waypoint::take_away(world, entity);
        world.record(Event::VehicleHeld { who, index });
    }
    Ok(())
}

fn judge(
    world: &World,
    (entity, order): (Entity, &Order),
    command: &Command,
    (crew, on): (&CrewAddress, Evidence),
) -> Result<(), Reason> {
    let is_hold = matches!(command.directive, Directive::Hold { .. });
    let faults = [
        (!world.resource::<Pool>().is_spent(&crew.source), Reason::BadReceipt),
        (!matches!(order.state, OrderState::Moving | OrderState::Held), Reason::Unable),
        (!is_original(world, entity, order), Reason::CrewRegrouped),
        (
            is_hold
                && world.now() - on.time > world.resource::<ConvoyRules>().evidence_time.ticks(),
            Reason::StaleEvidence,
        ),
        (!is_hold && order.held_on != Some(on), Reason::WrongEvidence),
    ];
    faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
}

/// What a crew's status says of its order; `None` for a group that is no crew.
pub fn crew_duty(world: &World, group: Entity) -> Option<Duty> {
    let (entity, order) = order_of(world, group)?;
    let is_original = change_of_crew(world, order).is_none();
    Some(Duty::Crew {
        address: address(world, entity, group)?,
        is_original,
        dismounts: !infantry_of(world, group).is_empty(),
        order: order.as_reported(),
    })
}

/// Those of a crew who get out on a hold: all who were given neither the wheel nor a gun, if the
/// convoy's tactics say so and there are enough for two teams.
pub fn infantry_of(world: &World, group: Entity) -> Vec<Entity> {
    let listed = || {
        let (entity, order) = order_of(world, group)?;
        let tactics = world.get::<Convoy>(world.get::<OrderOf>(entity)?.0)?.tactics;
        let seats = &kind_of(world, order.vehicle_in(world)?)
            .filter(|_| tactics == Tactics::Dismount)?
            .seats;
        let posts = order
            .crew
            .iter()
            .filter(|(_, Seat(seat))| !seats[*seat].gun && seats[*seat].name != DRIVER_SEAT);
        Some(posts.filter_map(|post| world.entity_of(post.0)).collect::<Vec<_>>())
    };
    listed().filter(|infantry| infantry.len() >= 2).unwrap_or_default()
}

pub fn order_of(world: &World, group: Entity) -> Option<(Entity, &Order)> {
    let vehicle = world.labelled(&world.get::<Group>(group)?.name)?;
    let entity = world.related::<Carries>(vehicle).next()?;
    Some((entity, world.get::<Order>(entity).filter(|order| order.group == world.id_of(group))?))
}

/// By the group's ledger record, and the order's place in its convoy.
fn address(world: &World, order: Entity, group: Entity) -> Option<CrewAddress> {
    let Record::Convoy { source } = &world.get::<Group>(group)?.record else { return None };
    let index =
        world.related::<Orders>(world.get::<OrderOf>(order)?.0).position(|other| other == order)?;
    Some(CrewAddress { source: source.clone(), index })
}

fn is_original(world: &World, entity: Entity, order: &Order) -> bool {
    change_of_crew(world, order).is_none()
        && world.get::<OrderOf>(entity).is_some_and(|convoy| intrusion(world, convoy.0).is_none())
}
