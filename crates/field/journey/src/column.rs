//! The vehicles that drive one course together, and how they are moved to another.

use bevy_ecs::prelude::*;
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::Forces;
use dragnet_physics::{Chassis, Condition};

use crate::journeys::Journeys;
use crate::order::VehicleOrder;
use crate::waypoint::Relocate;

/// A vehicle that goes along, and its order.
pub(crate) struct Member {
    pub(crate) order: Entity,
    pub(crate) vehicle: Entity,
    pub(crate) progress: f32,
    pub(crate) length: f32,
}

impl Member {
    pub fn join(&self, column: Entity, (progress, park_at): (f32, f32), commands: &mut Commands) {
        let mut vehicle = commands.entity(self.vehicle);
        vehicle
            .insert(InColumn(column))
            .entry::<Driver>()
            .and_modify(move |mut it| it.change_course(progress));
        commands
            .entity(self.order)
            .entry::<VehicleOrder>()
            .and_modify(move |mut it| it.park_at = park_at);
        commands.trigger(Relocate(self.order));
    }
}

/// Those on one vehicle's course, up to some progress, who can come and have open orders. From the front back.
pub(crate) fn members(journeys: &Journeys, first: Entity, front: f32) -> Option<Vec<Member>> {
    let (roster, column) = (&journeys.roster, journeys.column_of(first)?);
    let open = journeys.open_orders_of(journeys.journey_of(journeys.order_for(first)?.0)?.0);
    let mut members: Vec<Member> = open
        .filter_map(|(entity, order)| {
            let vehicle = order.vehicle_in(roster)?;
            let driver = journeys.driver(vehicle)?;
            let can_come = vehicle == first
                || (!driver.is_stranded() && roster.read(vehicle) == Some(&Condition::Sound));
            (can_come && driver.progress() <= front && journeys.column_of(vehicle)? == column)
                .then_some(Member {
                    order: entity,
                    vehicle,
                    progress: driver.progress(),
                    length: roster.read::<Chassis>(vehicle)?.spec.length,
                })
        })
        .collect();
    members.sort_by(|a, b| b.progress.total_cmp(&a.progress));
    Some(members)
}
