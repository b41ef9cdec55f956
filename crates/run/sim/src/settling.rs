//! Whether every unit is done travelling, and every convoy has ended or is rightly held. It is judged
//! from the true world and not by HQ.

use bevy_ecs::prelude::*;
use dragnet_convoy::{Convoy, ConvoyCrews};
use dragnet_core::{Seconds, SimWorld, Ticks, WithParams};
use dragnet_journey::{Journeys, VehicleOrder, describe};
use dragnet_radio::{Coverage, Jamming};
use dragnet_signals::CrewOrder;
use dragnet_units::count_detained_units;

use crate::rules::Rules;
use crate::setup::Setup;

/// The time that a status and the order in answer may spend waiting for a busy radio.
const QUEUEING: Seconds = Seconds(30.0);

/// The longest that a vehicle which HQ can hear stays held on one sighting.
pub fn longest_hold(rules: &Rules) -> Ticks {
    rules.hold.contact_time.ticks() + rules.field.status_interval.ticks() + QUEUEING.ticks()
}

/// How many orders are open, if each is held for a reason or waits behind one that is. The error is the first that is not.
pub(crate) fn count_justified_holds(world: &World) -> Result<usize, String> {
    let detained = count_detained_units(world)?;
    world.view::<Journeys, _>(|journeys| {
        let orders = world.each::<Convoy>().flat_map(|convoy| journeys.open_orders_of(convoy.0));
        let open: Vec<&VehicleOrder> = orders.map(|found| found.1).collect();
        let held: Vec<Entity> = open
            .iter()
            .filter(|it| has_cause(world, it))
            .filter_map(|it| it.vehicle_in(world))
            .collect();
        for order in &open {
            let vehicle =
                order.vehicle_in(world).ok_or_else(|| format!("{} has no vehicle", order.name))?;
            let is_queueing = order.as_reported() == CrewOrder::Moving
                && journeys.queue_before(vehicle).any(|it| held.contains(&it));
            if !held.contains(&vehicle) && !is_queueing {
                return Err(format!("{} is {}", order.name, describe(journeys, vehicle)));
            }
        }
        Ok(open.len() + detained)
    })
}

/// It is held on a recent sighting, or no word can pass between it and HQ.
fn has_cause(world: &World, order: &VehicleOrder) -> bool {
    let CrewOrder::Held(evidence) = order.as_reported() else { return false };
    let status =
        world.view::<ConvoyCrews, _>(|crews| crews.status_of(world.entity_of(order.group?)?));
    world.now() - evidence.time <= longest_hold(&world.resource::<Setup>().rules)
        || status.is_none_or(|it| {
            !world.resource::<Coverage>().reaches(it.at, world.resource::<Jamming>().0)
        })
}
