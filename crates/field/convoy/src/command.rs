//! Checks a delivered hold or resume again, and carries it out.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, SimWorld};
use dragnet_forces::find_group;
use dragnet_journey::{
    ConvoyRules, OrderOf, VehicleOrder, address, change_of_crew, convoy_order_of, player_aboard,
    send_on, take_away,
};
use dragnet_signals::{Command, CrewAddress, Directive, Evidence};
use dragnet_view::OrderState;

use crate::Pool;
use crate::dismount::note_threat;

/// `group` is the crew that heard it. A refusal leaves the present order as it is.
pub fn hold_or_resume(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    execute(world, group, command)?;
    if let Directive::Hold { near: Some(threat), .. } = command.directive {
        note_threat(world, group, threat);
    }
    Ok(())
}

fn execute(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let (Directive::Hold { crew, on, .. } | Directive::Resume { crew, on }) = &command.directive
    else {
        return Err(Reason::Misaddressed);
    };
    let (entity, order) = convoy_order_of(world, group)
        .filter(|(entity, _)| {
            find_group(world, &command.to) == Some(group)
                && address(world, *entity, group).as_ref() == Some(crew)
        })
        .ok_or(Reason::Misaddressed)?;
    command.check_currency(order.last_command, world.now())?;
    let verdict = judge(world, (entity, order), command, (crew, *on));
    let (who, index) = (order.name.clone(), order.route_index);
    let Some(mut order) = world.get_mut::<VehicleOrder>(entity) else { return verdict };
    order.last_command = command.id;
    verdict?;
    if matches!(command.directive, Directive::Resume { .. }) {
        order.held_on = None;
        if send_on(world, entity) {
            world.record(Event::VehicleResumed { who, index });
        }
    } else if order.held_on.replace(*on).is_none() {
        order.state = OrderState::Held;
        take_away(world, entity);
        world.record(Event::VehicleHeld { who, index });
    }
    Ok(())
}

fn judge(
    world: &World,
    (entity, order): (Entity, &VehicleOrder),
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

fn is_original(world: &World, entity: Entity, order: &VehicleOrder) -> bool {
    change_of_crew(world, order).is_none()
        && world
            .get::<OrderOf>(entity)
            .is_some_and(|convoy| player_aboard(world, convoy.0).is_none())
}
