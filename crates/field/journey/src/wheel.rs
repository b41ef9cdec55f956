//! Tells each driver what his order is, and puts a new one at the wheel when he dies.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, OrderSystems, RegisterState, StableId, Tick, Ticks};
use dragnet_driving::{Driver, Intent};
use dragnet_forces::{
    Forces, ManningGun, Roster, Seat, TakeSeat, can_drive, carrier_of, driver_of, driver_seat,
    occupant,
};
use dragnet_physics::Motion;
use dragnet_view::OrderState;
use serde::{Deserialize, Serialize};

use crate::changes::Changes;
use crate::journeys::Journeys;
use crate::order::{OrderFor, VehicleOrder};
use crate::release::is_drivable;
use crate::rules::ConvoyRules;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Takeover>("takeover").add_observer(take_over);
    app.init_resource::<Driverless>().add_systems(Tick, brief_drivers.in_set(OrderSystems::Brief));
}

/// On a vehicle whose driver is being replaced: when the new one is at the wheel.
#[derive(Component, Serialize, Deserialize)]
struct Takeover(Ticks);

/// The orders whose vehicles had no driver at the last briefing. Like [`Changes`], it is no state.
#[derive(Resource, Default)]
struct Driverless(Vec<Entity>);

/// The relief and the dead driver change places, so that nobody leaves the vehicle.
#[derive(Event)]
struct TakeOver {
    vehicle: Entity,
    relief: Entity,
}

/// What a driver's briefing depends on.
#[derive(Clone, Copy)]
struct Situation {
    has_driver: bool,
    is_rolling: bool,
    waits_for_crew: bool,
}

fn intent_of(
    order: &VehicleOrder,
    Situation { has_driver, is_rolling, waits_for_crew }: Situation,
) -> Intent {
    match order.state {
        OrderState::Seating | OrderState::Arrived => Intent::Wait,
        OrderState::Held => Intent::Halt,
        _ if !has_driver && is_rolling => Intent::Coast,
        OrderState::Released(_) => Intent::Leave,
        OrderState::Moving if waits_for_crew => Intent::Halt,
        OrderState::Moving if has_driver => Intent::Drive { park_at: order.park_at },
        _ => Intent::Wait,
    }
}

fn brief_drivers(
    orders: Query<(&StableId, Entity, Ref<VehicleOrder>, &OrderFor)>,
    mut sides: ParamSet<(Journeys, Query<&mut Driver>)>,
    (mut changes, mut driverless): (ResMut<Changes>, ResMut<Driverless>),
    mut commands: Commands,
) {
    let is_all_due = std::mem::take(&mut changes.to_brief);
    let changed = orders.iter().filter(|found| is_all_due || found.2.is_changed());
    let mut due: Vec<_> = changed.chain(orders.iter_many(driverless.0.drain(..))).collect();
    if due.is_empty() {
        return;
    }
    due.sort_by_key(|found| *found.0);
    due.dedup_by_key(|found| found.1);
    let (journeys, mut briefs) = (sides.p0(), Vec::new());
    let roster = &journeys.roster;
    for (_, entity, order, &OrderFor(vehicle)) in due {
        // An escapee may have driven a released vehicle out of its column.
        let Some((course, _)) = journeys.way_of(vehicle) else { continue };
        let has_driver = driver_of(roster, vehicle).is_some_and(|person| can_drive(roster, person));
        let is_rolling = roster.read::<Motion>(vehicle).is_some_and(|motion| !motion.is_at_rest());
        let waits_for_crew = journeys.waits_for_crew(entity, &order);
        briefs.push((
            vehicle,
            match journeys.stand_of(vehicle) {
                Some(stand) if has_driver && is_drivable(roster, &order) => {
                    stand.intent(course, order.park_at)
                }
                _ => intent_of(&order, Situation { has_driver, is_rolling, waits_for_crew }),
            },
        ));
        driverless.0.extend((!has_driver).then_some(entity));
        let can_relieve = |&it: &Entity| can_drive(roster, it) && carrier_of(roster, it) == vehicle;
        if !has_driver
            && !is_rolling
            && matches!(order.state, OrderState::Moving | OrderState::Held)
            && let Some(relief) = order.crew_in(roster).find(can_relieve)
        {
            commands.trigger(TakeOver { vehicle, relief });
        }
    }
    let mut drivers = sides.p1();
    for (vehicle, intent) in briefs {
        drivers.get_mut(vehicle).into_iter().for_each(|mut driver| driver.tell(intent));
    }
}

fn take_over(
    intent: On<TakeOver>,
    (roster, begun): (Roster, Query<&Takeover>),
    (rules, clock): (Res<ConvoyRules>, Res<Clock>),
    mut commands: Commands,
) {
    let TakeOver { vehicle, relief } = *intent;
    let due = begun.get(vehicle).map_or(clock.now() + rules.takeover_time.ticks(), |it| it.0);
    if due <= clock.now()
        && let Some((seat, &own)) = driver_seat(&roster, vehicle).zip(roster.read::<Seat>(relief))
    {
        if let Some(body) = occupant(&roster, vehicle, seat) {
            commands.entity(body).insert(own);
        }
        commands.trigger(TakeSeat { person: relief, vehicle, seat });
        commands.entity(relief).remove::<ManningGun>();
        commands.entity(vehicle).remove::<Takeover>();
    } else {
        commands.entity(vehicle).insert(Takeover(due));
    }
}

#[cfg(test)]
mod tests {
    use dragnet_core::Reason;

    use super::*;

    const FIT: Situation = Situation { has_driver: true, is_rolling: true, waits_for_crew: false };

    fn told(state: OrderState, situation: Situation) -> Intent {
        intent_of(&VehicleOrder { state, ..VehicleOrder::new("truck".into(), 90.0) }, situation)
    }

    #[test]
    fn a_vehicle_drives_only_on_a_moving_order_with_its_crew_aboard() {
        assert_eq!(told(OrderState::Moving, FIT), Intent::Drive { park_at: 90.0 });
        assert_eq!(
            told(OrderState::Moving, Situation { waits_for_crew: true, ..FIT }),
            Intent::Halt
        );
        assert_eq!(told(OrderState::Held, FIT), Intent::Halt);
        assert_eq!(told(OrderState::Released(Reason::Stopped), FIT), Intent::Leave);
    }

    #[test]
    fn with_no_driver_it_coasts_to_a_stand_and_then_waits() {
        let unmanned = Situation { has_driver: false, ..FIT };
        assert_eq!(told(OrderState::Moving, unmanned), Intent::Coast);
        assert_eq!(
            told(OrderState::Moving, Situation { is_rolling: false, ..unmanned }),
            Intent::Wait
        );
    }
}
