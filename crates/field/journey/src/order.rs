//! A journey, and the vehicles' orders that it is made of.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, Refusal, RegisterState, SimWorld, StableId};
use dragnet_driving::Driver;
use dragnet_forces::{Seat, SeatedIn, is_active};
use dragnet_signals::{CommandId, CrewOrder, Evidence};
use dragnet_view::OrderState;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{RoutePoint, take_away};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Journey>("journey").register_state::<VehicleOrder>("order");
    app.register_link::<OrderOf>("order_of").register_link::<OrderFor>("order_for");
}

/// One drive along a route. Nothing in it changes once it has begun.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Journey {
    /// The source ID, if it is a convoy's task.
    pub convoy: Option<String>,
    pub tactics: Tactics,
    pub route: Vec<RoutePoint>,
    pub destination: Vec2,
}

/// What a convoy's crews do when they are told to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tactics {
    /// They stay in their vehicles.
    #[default]
    MountedCover,
    /// The troop truck's infantry get out in two teams: one covers, and the other flanks.
    Dismount,
}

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

    pub fn state(&self) -> OrderState {
        self.state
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

    pub fn route_index(&self) -> usize {
        self.route_index
    }

    pub fn vehicle_in(&self, world: &World) -> Option<Entity> {
        world.entity_of(self.vehicle?)
    }

    pub fn crew_in(&self, world: &World) -> impl Iterator<Item = Entity> {
        self.crew.iter().filter_map(|&(person, _)| world.entity_of(person))
    }

    /// How many of the crew are alive, free and in the seats that they were given.
    pub fn in_own_seats(&self, world: &World) -> usize {
        let vehicle = self.vehicle_in(world);
        let sits = |person: Entity, seat: &Seat| {
            is_active(world, person)
                && world.get(person) == Some(seat)
                && world.get::<SeatedIn>(person).map(|seated| seated.0) == vehicle
        };
        self.crew
            .iter()
            .filter(|(id, seat)| world.entity_of(*id).is_some_and(|p| sits(p, seat)))
            .count()
    }
}

pub fn orders_of(world: &World, convoy: Entity) -> impl Iterator<Item = (Entity, &VehicleOrder)> {
    world.related::<Orders>(convoy).filter_map(|entity| Some((entity, world.get(entity)?)))
}

/// The order that a vehicle has now.
pub fn order_for(world: &World, vehicle: Entity) -> Option<(Entity, &VehicleOrder)> {
    let entity = world.related::<Carries>(vehicle).next()?;
    Some((entity, world.get(entity)?))
}

/// Whether an order is part of a convoy's task. Only those are written to the journal.
pub fn is_convoys(world: &World, order: Entity) -> bool {
    let journey = world.get::<OrderOf>(order).and_then(|of| world.get::<Journey>(of.0));
    journey.is_some_and(|journey| journey.convoy.is_some())
}

pub fn crew_counts(world: &World, convoy: Entity) -> Vec<usize> {
    orders_of(world, convoy).map(|(_, order)| order.in_own_seats(world)).collect()
}

/// Ends an order that is still open: it arrived, or is released. The last one ends the task.
pub fn end_order(world: &mut World, entity: Entity, outcome: Result<(), Refusal>) {
    let Some(mut order) =
        world.get_mut::<VehicleOrder>(entity).filter(|order| !order.state.has_ended())
    else {
        return;
    };
    let who = order.name.clone();
    let (state, event) = match outcome {
        Ok(()) => (OrderState::Arrived, Event::VehicleArrived { who }),
        Err(Refusal { reason, detail, .. }) => {
            (OrderState::Released(reason), Event::VehicleReleased { who, reason, detail })
        }
    };
    order.state = state;
    take_away(world, entity);
    if is_convoys(world, entity) {
        world.record(event);
    }
    if let Some(event) = world.get::<OrderOf>(entity).and_then(|convoy| ending(world, convoy.0)) {
        world.record(event);
    }
}

fn ending(world: &World, convoy: Entity) -> Option<Event> {
    let states: Vec<OrderState> = orders_of(world, convoy).map(|(_, order)| order.state).collect();
    let arrived = states.iter().filter(|&&state| state == OrderState::Arrived).count();
    let source = world.get::<Journey>(convoy)?.convoy.as_ref()?;
    states.iter().all(|state| state.has_ended()).then(|| Event::ConvoyEnded {
        source: source.clone(),
        arrived,
        released: states.len() - arrived,
        crew: crew_counts(world, convoy),
    })
}

/// The metres that it has yet to drive, while its order is open.
pub fn metres_left(world: &World, vehicle: Entity) -> Option<f32> {
    let (_, order) = order_for(world, vehicle).filter(|it| !it.1.state.has_ended())?;
    Some(order.park_at - world.get::<Driver>(vehicle)?.progress())
}
