//! The vehicles that drive one course together, and how they are moved to another.

use bevy_ecs::prelude::*;
use dragnet_driving::{Driver, InColumn};
use dragnet_physics::{Chassis, Condition};

use crate::waypoint::relocate;
use crate::{VehicleOrder, orders_of};

/// A vehicle that goes along, and its order.
pub(crate) struct Member {
    pub(crate) order: Entity,
    pub(crate) vehicle: Entity,
    pub(crate) progress: f32,
    pub(crate) length: f32,
}

impl Member {
    pub fn join(
        &self,
        world: &mut World,
        column: Entity,
        progress: f32,
        park_at: f32,
    ) -> Option<()> {
        world.entity_mut(self.vehicle).insert(InColumn(column));
        world.get_mut::<Driver>(self.vehicle)?.change_course(progress);
        world.get_mut::<VehicleOrder>(self.order)?.park_at = park_at;
        relocate(world, self.order);
        Some(())
    }
}

/// Those on one vehicle's course, up to some progress, who can come and have open orders. From the front back.
pub(crate) fn members(
    world: &World,
    convoy: Entity,
    first: Entity,
    front: f32,
) -> Option<Vec<Member>> {
    let column = world.get::<InColumn>(first)?.0;
    let open = orders_of(world, convoy).filter(|(_, order)| !order.state.has_ended());
    let mut members: Vec<Member> = open
        .filter_map(|(entity, order)| {
            let vehicle = order.vehicle_in(world)?;
            let driver = world.get::<Driver>(vehicle)?;
            let can_come = vehicle == first
                || (!driver.is_stranded() && world.get(vehicle) == Some(&Condition::Sound));
            (can_come && driver.progress() <= front && world.get::<InColumn>(vehicle)?.0 == column)
                .then_some(Member {
                    order: entity,
                    vehicle,
                    progress: driver.progress(),
                    length: world.get::<Chassis>(vehicle)?.spec.length,
                })
        })
        .collect();
    members.sort_by(|a, b| b.progress.total_cmp(&a.progress));
    Some(members)
}
