//! A journey, and the vehicles' orders and waypoints that it is made of.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, StableId, Ticks};
use dragnet_forces::{Forces, Seat, SeatedIn, is_active};
use dragnet_signals::{CommandId, CrewOrder, Evidence};
use dragnet_view::OrderState;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::layout::RoutePoint;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Journey>("journey").register_state::<VehicleOrder>("order");
    app.register_state::<Strict>("strict").register_state::<Stand>("stand");
    app.register_state::<Closures>("closures").register_state::<Detour>("detour");
    app.register_state::<Waypoint>("waypoint").register_link::<WaypointOf>("waypoint_of");
    app.register_link::<OrderOf>("order_of").register_link::<OrderFor>("order_for");
}

/// One drive along a route. Nothing in it changes once it has begun.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Journey {
    pub route: Vec<RoutePoint>,
    pub destination: Vec2,
}

/// On a journey that must be made as it was planned. Its vehicles keep to public roads, leave nobody
/// behind, go on trying where the way is closed, and arrive only within the parking radius. Whoever
/// began it releases its orders, which are kept once they have ended.
#[derive(Component, Serialize, Deserialize)]
pub struct Strict;

#[derive(Component)]
#[relationship(relationship_target = Orders)]
pub struct OrderOf(pub Entity);

/// From the lead back.
#[derive(Component)]
#[relationship_target(relationship = OrderOf)]
pub struct Orders(Vec<Entity>);

/// Links an order to its vehicle, while there is one.
#[derive(Component)]
#[relationship(relationship_target = Carries)]
pub struct OrderFor(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = OrderFor)]
pub struct Carries(Vec<Entity>);

/// One vehicle's part of the task. It is an entity of its own, so it outlasts the vehicle and
/// exists for one that was never created.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct VehicleOrder {
    pub name: String,
    pub vehicle: Option<StableId>,
    pub group: Option<StableId>,
    /// The original crew, each with the seat that he was given.
    pub crew: Vec<(StableId, Seat)>,
    pub state: OrderState,
    pub route_index: usize,
    /// The progress along the course of its parking place.
    pub park_at: f32,
    pub held_on: Option<Evidence>,
    pub last_command: CommandId,
}

impl VehicleOrder {
    /// One that has no vehicle or crew yet.
    pub fn new(name: String, park_at: f32) -> Self {
        Self {
            name,
            vehicle: None,
            group: None,
            crew: Vec::new(),
            state: OrderState::Seating,
            route_index: 0,
            park_at,
            held_on: None,
            last_command: CommandId::default(),
        }
    }

    /// In the words of a status report.
    pub fn as_reported(&self) -> CrewOrder {
        match (self.state, self.held_on) {
            (OrderState::Seating, _) => CrewOrder::Seating,
            (OrderState::Held, Some(evidence)) => CrewOrder::Held(evidence),
            (OrderState::Moving | OrderState::Held, _) => CrewOrder::Moving,
            _ => CrewOrder::Finished,
        }
    }

    pub fn vehicle_in(&self, forces: &impl Forces) -> Option<Entity> {
        forces.find(self.vehicle?)
    }

    pub fn crew_in(&self, forces: &impl Forces) -> impl Iterator<Item = Entity> {
        self.crew.iter().filter_map(|&(person, _)| forces.find(person))
    }

    /// How many of the crew are alive, free and in the seats that they were given.
    pub fn in_own_seats(&self, forces: &impl Forces) -> usize {
        let vehicle = self.vehicle_in(forces);
        let sits = |person: Entity, seat: &Seat| {
            is_active(forces, person)
                && forces.read(person) == Some(seat)
                && forces.read::<SeatedIn>(person).map(|seated| seated.0) == vehicle
        };
        self.crew
            .iter()
            .filter(|(id, seat)| forces.find(*id).is_some_and(|p| sits(p, seat)))
            .count()
    }
}

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Waypoint {
    pub point: RoutePoint,
    /// Whether it is the vehicle's parking place.
    pub is_last: bool,
    /// How long this leg has taken.
    pub leg_time: Ticks,
}

/// Links a waypoint to its vehicle.
#[derive(Component)]
#[relationship(relationship_target = Waypoints)]
pub struct WaypointOf(pub Entity);

/// A list, not a single link, so that a second waypoint would show instead of hiding the first.
#[derive(Component)]
#[relationship_target(relationship = WaypointOf, linked_spawn)]
pub struct Waypoints(Vec<Entity>);

/// On an order that has ended.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
pub enum Stand {
    Across,
    /// Back in its lane, so that traffic can pass.
    Open,
}

/// On a vehicle, until its unit has another goal.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct Closures(pub(crate) Vec<Vec3>);

/// Beside the course of vehicles that have left their journey's.
#[derive(Component, Debug, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// The journey's route, point for point, as it lies on this course.
    pub(crate) route: Vec<RoutePoint>,
    /// Where these vehicles have found the road closed.
    pub(crate) closures: Vec<Vec3>,
}
