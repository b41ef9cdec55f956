//! Tells each driver what his order is, and puts a new one at the wheel when he dies.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{OrderSystems, RegisterState, SimWorld, Tick, Ticks};
use dragnet_driving::{Driver, Intent};
use dragnet_forces::{
    Dismounted, ManningGun, Seat, SeatedIn, can_drive, driver_of, driver_seat, is_at_large,
    occupant, seat,
};
use dragnet_physics::Motion;
use dragnet_view::OrderState;
use serde::{Deserialize, Serialize};

use crate::changes::Changes;
use crate::order::{OrderFor, is_convoys};
use crate::release::is_drivable;
use crate::stand::Stand;
use crate::way::way_of;
use crate::{ConvoyRules, VehicleOrder};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Takeover>("takeover");
    app.init_resource::<Driverless>().add_systems(Tick, brief_drivers.in_set(OrderSystems::Brief));
}

/// On a vehicle whose driver is being replaced: when the new one is at the wheel.
#[derive(Component, Serialize, Deserialize)]
struct Takeover(Ticks);

/// The orders whose vehicles had no driver at the last briefing. Like [`Changes`], it is no state.
#[derive(Resource, Default)]
struct Driverless(Vec<Entity>);

/// A convoy's vehicle leaves nobody behind. A unit's may drive to fetch him.
pub(crate) fn waits_for_crew(world: &World, entity: Entity, order: &VehicleOrder) -> bool {
    is_convoys(world, entity)
        && order
            .crew_in(world)
            .any(|person| world.get::<Dismounted>(person).is_some() && is_at_large(world, person))
}

fn brief_drivers(
    world: &mut World,
    orders: &mut QueryState<(Entity, Ref<VehicleOrder>), With<OrderFor>>,
) {
    let is_all_due = std::mem::take(&mut world.resource_mut::<Changes>().to_brief);
    let mut due = std::mem::take(&mut world.resource_mut::<Driverless>().0);
    due.extend(
        orders.iter(world).filter(|found| is_all_due || found.1.is_changed()).map(|found| found.0),
    );
    due.sort_by_cached_key(|&order| world.id_of(order));
    due.dedup();
    let (mut briefs, mut driverless) = (Vec::new(), Vec::new());
    for (entity, order) in
        due.into_iter().filter_map(|it| Some((it, world.get::<VehicleOrder>(it)?)))
    {
        // An escapee may have driven a released vehicle out of its column.
        let way = |of: &OrderFor| Some((of.0, way_of(world, of.0)?.0));
        let Some((vehicle, course)) = world.get(entity).and_then(way) else { continue };
        let has_driver = driver_of(world, vehicle).is_some_and(|person| can_drive(world, person));
        let is_rolling = world.get::<Motion>(vehicle).is_some_and(|motion| !motion.is_at_rest());
        let stand = world.get::<Stand>(entity).filter(|_| has_driver && is_drivable(world, order));
        let intent = match order.state {
            _ if let Some(stand) = stand => stand.intent(course, order.park_at),
            OrderState::Seating | OrderState::Arrived => Intent::Wait,
            OrderState::Held => Intent::Halt,
            _ if !has_driver && is_rolling => Intent::Coast,
            OrderState::Released(_) => Intent::Leave,
            OrderState::Moving if waits_for_crew(world, entity, order) => Intent::Halt,
            OrderState::Moving if has_driver => Intent::Drive { park_at: order.park_at },
            _ => Intent::Wait,
        };
        let needs_relief = !has_driver
            && !is_rolling
            && order.state != OrderState::Seating
            && !order.state.has_ended();
        let is_aboard = |person: Entity| {
            world.get::<SeatedIn>(person).is_some_and(|seated| seated.0 == vehicle)
        };
        let relief = needs_relief
            .then(|| order.crew_in(world).find(|&p| can_drive(world, p) && is_aboard(p)));
        briefs.push((vehicle, intent, relief.flatten()));
        driverless.extend((!has_driver).then_some(entity));
    }
    world.resource_mut::<Driverless>().0 = driverless;
    for (vehicle, intent, relief) in briefs {
        if let Some(mut driver) = world.get_mut::<Driver>(vehicle) {
            driver.tell(intent);
        }
        if let Some(relief) = relief {
            take_over(world, vehicle, relief);
        }
    }
}

/// The relief and the dead driver change places, so that nobody leaves the vehicle.
fn take_over(world: &mut World, vehicle: Entity, relief: Entity) {
    let due = world.now() + world.resource::<ConvoyRules>().takeover_time.ticks();
    let due = world.entity_mut(vehicle).entry().or_insert(Takeover(due)).get().0;
    if let (true, Some(wheel), Some(&own)) =
        (due <= world.now(), driver_seat(world, vehicle), world.get::<Seat>(relief))
    {
        if let Some(body) = occupant(world, vehicle, wheel) {
            world.entity_mut(body).insert(own);
        }
        seat(world, relief, vehicle, wheel);
        world.entity_mut(relief).remove::<ManningGun>();
        world.entity_mut(vehicle).remove::<Takeover>();
    }
}
