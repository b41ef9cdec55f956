//! Lets a system ask how vehicles stand with their orders.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::AddView;
use dragnet_driving::{Activity, Course, Driver, InColumn, Intent};
use dragnet_forces::{CrewOf, Dismounted, Forces, Roster, is_at_large};
use glam::Vec3;

use crate::layout::RoutePoint;
use crate::order::{
    Carries, Closures, Detour, Journey, OrderOf, Orders, Stand, Strict, VehicleOrder,
};

const LONGEST_QUEUE: usize = 24;
/// A queue is getting on if someone in it has moved within this.
const MOVING_S: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.add_view::<Journeys>();
}

type Way<'a> = (&'a Course, Option<&'a Journey>, Option<&'a Detour>);

#[derive(SystemParam)]
pub struct Journeys<'w, 's> {
    pub roster: Roster<'w, 's>,
    orders:
        Query<'w, 's, (Entity, &'static VehicleOrder, &'static OrderOf, Option<&'static Stand>)>,
    journeys: Query<'w, 's, (&'static Journey, &'static Orders, Has<Strict>)>,
    carried: Query<'w, 's, &'static Carries>,
    drivers: Query<'w, 's, (Entity, &'static Driver)>,
    columns: Query<'w, 's, &'static InColumn>,
    ways: Query<'w, 's, Way<'static>>,
    closures: Query<'w, 's, &'static Closures>,
}

impl Journeys<'_, '_> {
    pub fn order(&self, order: Entity) -> Option<&VehicleOrder> {
        self.orders.get(order).ok().map(|found| found.1)
    }

    /// From the lead back.
    pub fn orders_of(&self, journey: Entity) -> impl Iterator<Item = (Entity, &VehicleOrder)> {
        let own = self.journeys.get(journey).into_iter().flat_map(|found| found.1.iter());
        self.orders.iter_many(own).map(|found| (found.0, found.1))
    }

    pub fn open_orders_of(&self, journey: Entity) -> impl Iterator<Item = (Entity, &VehicleOrder)> {
        self.orders_of(journey).filter(|(_, order)| !order.state.has_ended())
    }

    pub fn is_under_way(&self, journey: Entity) -> bool {
        self.open_orders_of(journey).next().is_some()
    }

    /// The order that a vehicle has now.
    pub fn order_for(&self, vehicle: Entity) -> Option<(Entity, &VehicleOrder)> {
        let entity = self.carried.get(vehicle).ok()?.iter().next()?;
        Some((entity, self.order(entity)?))
    }

    /// The order of a crew's vehicle.
    pub fn order_of_crew(&self, group: Entity) -> Option<(Entity, &VehicleOrder)> {
        self.order_for(self.roster.read::<CrewOf>(group)?.0)
    }

    pub fn journey_of(&self, order: Entity) -> Option<(Entity, &Journey)> {
        let &OrderOf(entity) = self.orders.get(order).ok()?.2;
        Some((entity, self.journeys.get(entity).ok()?.0))
    }

    pub fn is_strict(&self, order: Entity) -> bool {
        self.orders.get(order).is_ok_and(|it| self.journeys.get(it.2.0).is_ok_and(|it| it.2))
    }

    pub fn driver(&self, vehicle: Entity) -> Option<&Driver> {
        self.drivers.get(vehicle).ok().map(|found| found.1)
    }

    /// Each with his vehicle, in no particular order.
    pub fn drivers(&self) -> impl Iterator<Item = (Entity, &Driver)> {
        self.drivers.iter()
    }

    pub fn is_parked(&self, vehicle: Entity) -> bool {
        self.driver(vehicle).is_some_and(|driver| driver.activity() == Activity::Parked)
    }

    pub fn course_of(&self, vehicle: Entity) -> Option<&Course> {
        Some(self.ways.get(self.column_of(vehicle)?).ok()?.0)
    }

    pub fn stand_of(&self, vehicle: Entity) -> Option<Stand> {
        self.orders.get(self.order_for(vehicle)?.0).ok()?.3.copied()
    }

    /// The metres that it has yet to drive, while its order is open.
    pub fn metres_left(&self, vehicle: Entity) -> Option<f32> {
        let (_, order) = self.order_for(vehicle).filter(|it| !it.1.state.has_ended())?;
        Some(order.park_at - self.driver(vehicle)?.progress())
    }

    /// What a vehicle waits on, what that waits on, and so on.
    pub fn queue_before(&self, vehicle: Entity) -> impl Iterator<Item = Entity> {
        let cause = |&waiting: &Entity| self.roster.find(self.driver(waiting)?.activity().cause()?);
        std::iter::successors(Some(vehicle), cause).skip(1).take(LONGEST_QUEUE)
    }

    /// Whether the road is being cleared for one of a party's vehicles, or it waits for other traffic that is getting on.
    pub fn waits_its_turn(&self, party: &[Entity]) -> bool {
        let is_clearing = |it: Entity| self.driver(it).is_some_and(Driver::is_clearing_the_way);
        let is_getting_on = |it: Entity| {
            let is_moving = self.driver(it).is_some_and(|driver| {
                matches!(driver.intent(), Intent::Drive { .. }) && driver.stood() < MOVING_S
            });
            !party.contains(&it) && self.metres_left(it).is_some() && (is_moving || is_clearing(it))
        };
        party.iter().any(|&it| is_clearing(it) || self.queue_before(it).any(is_getting_on))
    }

    pub(crate) fn column_of(&self, vehicle: Entity) -> Option<Entity> {
        self.columns.get(vehicle).ok().map(|link| link.0)
    }

    /// The course that a vehicle drives on its journey, and the route on it. `None` once it has been
    /// driven off by someone else.
    pub(crate) fn way_of(&self, vehicle: Entity) -> Option<(&Course, &[RoutePoint])> {
        let (course, journey, detour) = self.ways.get(self.column_of(vehicle)?).ok()?;
        Some((course, journey.map(|it| &it.route).or(detour.map(|it| &it.route))?))
    }

    pub(crate) fn closures_of(&self, vehicle: Entity) -> &[Vec3] {
        self.closures.get(vehicle).map_or(&[], |known| &known.0)
    }

    pub(crate) fn detour_of(&self, vehicle: Entity) -> Option<&Detour> {
        self.ways.get(self.column_of(vehicle)?).ok()?.2
    }

    /// A strict journey leaves nobody behind. On any other, a vehicle may drive to fetch him.
    pub(crate) fn waits_for_crew(&self, entity: Entity, order: &VehicleOrder) -> bool {
        let is_out = |it| self.roster.has::<Dismounted>(it) && is_at_large(&self.roster, it);
        self.is_strict(entity) && order.crew_in(&self.roster).any(is_out)
    }
}
