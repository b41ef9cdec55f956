//! Checks a delivered hold or resume again, and carries it out.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, GameEvent, Intents, Log, Reason};
use dragnet_journey::{ConvoyRules, Hold, SendOn, VehicleOrder};
use dragnet_signals::{Command, CommandId, Directive, Evidence};
use dragnet_view::OrderState;

use crate::crews::ConvoyCrews;
use crate::pool::Pool;
use crate::release::{change_of_crew, player_aboard};
use crate::squad::NoteThreat;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(note_command).add_observer(note_resumption);
}

/// An order has been given a command, and is now held on that evidence or none.
#[derive(Event)]
struct NoteCommand {
    order: Entity,
    id: CommandId,
    held_on: Option<Evidence>,
}

#[derive(Event)]
struct NoteResumption(Entity);

/// All that a hold or a resume is judged by.
#[derive(SystemParam)]
pub struct Holds<'w, 's> {
    crews: ConvoyCrews<'w, 's>,
    pool: Res<'w, Pool>,
    rules: Res<'w, ConvoyRules>,
    clock: Res<'w, Clock>,
}

impl Holds<'_, '_> {
    /// `group` is the crew that heard it. A refusal leaves the present order as it is.
    pub fn obey(
        &self,
        group: Entity,
        command: &Command,
        intents: &mut Intents,
    ) -> Result<(), Reason> {
        let (Directive::Hold { crew, on, .. } | Directive::Resume { crew, on }) =
            &command.directive
        else {
            return Err(Reason::Misaddressed);
        };
        let (crews, journeys, now) = (&self.crews, self.crews.journeys(), self.clock.now());
        let is_for = |order| {
            journeys.roster.group(&command.to) == Some(group)
                && crews.address(order, group).as_ref() == Some(crew)
        };
        let (entity, order, _) =
            crews.order_of(group).filter(|it| is_for(it.0)).ok_or(Reason::Misaddressed)?;
        command.check_not_stale(order.last_command, now)?;
        let is_original = change_of_crew(&journeys.roster, order).is_none()
            && journeys
                .journey_of(entity)
                .is_some_and(|it| player_aboard(journeys, it.0).is_none());
        let is_hold = matches!(command.directive, Directive::Hold { .. });
        let verdict = judge(
            order,
            (is_hold, *on),
            Facts {
                is_dispatched: self.pool.is_spent(&crew.source),
                is_original,
                is_fresh: now - on.time <= self.rules.evidence_time.ticks(),
            },
        );
        let held_on = verdict.map_or(order.held_on, |()| is_hold.then_some(*on));
        intents.push(NoteCommand { order: entity, id: command.id, held_on });
        verdict?;
        if !is_hold {
            intents.push(SendOn(entity));
            intents.push(NoteResumption(entity));
        } else if order.held_on.is_none() {
            intents.push(Hold(entity));
            intents
                .push(GameEvent::VehicleHeld { who: order.name.clone(), index: order.route_index });
        }
        if let Directive::Hold { near: Some(threat), .. } = command.directive {
            intents.push(NoteThreat(group, threat));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Facts {
    is_dispatched: bool,
    is_original: bool,
    is_fresh: bool,
}

fn judge(
    order: &VehicleOrder,
    (is_hold, on): (bool, Evidence),
    facts: Facts,
) -> Result<(), Reason> {
    let faults = [
        (!facts.is_dispatched, Reason::BadReceipt),
        (!matches!(order.state, OrderState::Moving | OrderState::Held), Reason::Unable),
        (!facts.is_original, Reason::CrewRegrouped),
        (is_hold && !facts.is_fresh, Reason::StaleEvidence),
        (!is_hold && order.held_on != Some(on), Reason::WrongEvidence),
    ];
    faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
}

fn note_command(intent: On<NoteCommand>, mut orders: Query<&mut VehicleOrder>) {
    if let Ok(mut order) = orders.get_mut(intent.order) {
        (order.last_command, order.held_on) = (intent.id, intent.held_on);
    }
}

/// Its next waypoint may have failed.
fn note_resumption(intent: On<NoteResumption>, orders: Query<&VehicleOrder>, mut log: Log) {
    if let Some(order) = orders.get(intent.0).ok().filter(|it| it.state == OrderState::Moving) {
        log.record(GameEvent::VehicleResumed { who: order.name.clone(), index: order.route_index });
    }
}

#[cfg(test)]
mod tests {
    use dragnet_core::Ticks;

    use super::*;

    const SOUND: Facts = Facts { is_dispatched: true, is_original: true, is_fresh: true };
    const SEEN: Evidence = Evidence { time: Ticks(60), sighting: 7 };

    fn order(state: OrderState, held_on: Option<Evidence>) -> VehicleOrder {
        VehicleOrder { state, held_on, ..VehicleOrder::new("supply/0".into(), 0.0) }
    }

    #[test]
    fn a_hold_needs_a_moving_order_its_own_crew_and_fresh_evidence() {
        let hold = |state, facts| judge(&order(state, None), (true, SEEN), facts);
        assert_eq!(hold(OrderState::Moving, SOUND), Ok(()));
        assert_eq!(hold(OrderState::Seating, SOUND), Err(Reason::Unable));
        assert_eq!(
            hold(OrderState::Moving, Facts { is_original: false, ..SOUND }),
            Err(Reason::CrewRegrouped)
        );
        assert_eq!(
            hold(OrderState::Moving, Facts { is_fresh: false, ..SOUND }),
            Err(Reason::StaleEvidence)
        );
    }

    #[test]
    fn a_resume_must_name_the_evidence_of_the_hold_however_old_that_is() {
        let (held, old) = (order(OrderState::Held, Some(SEEN)), Facts { is_fresh: false, ..SOUND });
        assert_eq!(judge(&held, (false, SEEN), old), Ok(()));
        assert_eq!(
            judge(&held, (false, Evidence { sighting: 8, ..SEEN }), old),
            Err(Reason::WrongEvidence)
        );
    }
}
