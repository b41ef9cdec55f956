//! What takes an order away: a lost vehicle, a broken crew, a player, or a Stop.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    InOrder, OrderSystems, Reason, Refusal, RegisterState, SimWorld, StableId, Tick,
};
use dragnet_forces::{
    MemberOf, Members, Occupants, PlayerControlled, Removed, can_drive, is_active,
};
use dragnet_physics::{Condition, Motion};
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::changes::Changes;
use crate::order::is_convoys;
use crate::{Journey, VehicleOrder, end_order, orders_of};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Armed>("armed");
    app.add_systems(Tick, review_orders.in_set(OrderSystems::Review));
}

/// On an order whose vehicle's damage and removal are watched for.
#[derive(Component, Serialize, Deserialize)]
pub struct Armed;

pub fn release_all(world: &mut World, convoy: Entity, cause: &Refusal) {
    for order in orders_of(world, convoy).map(|(entity, _)| entity).collect::<Vec<_>>() {
        end_order(world, order, Err(cause.clone()));
    }
}

pub fn is_under_way(world: &World, convoy: Entity) -> bool {
    orders_of(world, convoy).any(|(_, order)| !order.state.has_ended())
}

fn review_orders(world: &mut World, convoys: &mut QueryState<(&StableId, Entity), With<Journey>>) {
    if !std::mem::take(&mut world.resource_mut::<Changes>().to_review) {
        return;
    }
    let mut releases = Vec::new();
    for (_, convoy) in
        convoys.iter(world).filter(|found| is_under_way(world, found.1)).in_order_of(|it| it.0)
    {
        let player_aboard = player_aboard(world, convoy);
        for (entity, order) in
            orders_of(world, convoy).filter(|(_, order)| !order.state.has_ended())
        {
            let own_cause = || world.get::<Armed>(entity).and_then(|_| unfitness_of(world, order));
            let cause = match is_convoys(world, entity) {
                true => player_aboard.clone().or_else(own_cause),
                false => (!is_drivable(world, order))
                    .then(|| Reason::Unable.because("it cannot be driven")),
            };
            releases.extend(cause.map(|cause| (entity, cause)));
        }
    }
    for (order, cause) in releases {
        end_order(world, order, Err(cause));
    }
}

/// Whether a unit can send a vehicle anywhere: it is sound, no player is in it, and one of its own
/// who is aboard can drive.
pub fn is_drivable(world: &World, order: &VehicleOrder) -> bool {
    let Some(vehicle) = order.vehicle_in(world) else { return false };
    let aboard = || world.related::<Occupants>(vehicle);
    let is_player = |it| world.get::<PlayerControlled>(it).is_some() && is_active(world, it);
    let is_own = |it| world.id_of(it).is_some_and(|id| order.crew.iter().any(|post| post.0 == id));
    world.get(vehicle) == Some(&Condition::Sound)
        && world.get::<Motion>(vehicle).is_some_and(|motion| !motion.is_overturned())
        && !aboard().any(is_player)
        && aboard().any(|it| is_own(it) && can_drive(world, it))
}

/// A player in any of a convoy's vehicles or crews, which ends the whole task.
pub fn player_aboard(world: &World, convoy: Entity) -> Option<Refusal> {
    let is_player = |person: &Entity| world.get::<PlayerControlled>(*person).is_some();
    orders_of(world, convoy).find_map(|(_, order)| {
        if let Some(person) = order.crew_in(world).find(is_player) {
            return Some(
                Reason::PlayerTookOver
                    .because(format!("a player took over {}", world.label_of(person))),
            );
        }
        let person = world.related::<Occupants>(order.vehicle_in(world)?).find(is_player)?;
        Some(Reason::PlayerEntered.because(format!(
            "{} got into {}",
            world.label_of(person),
            order.name
        )))
    })
}

/// Why one vehicle and its crew can no longer carry an order out.
pub fn unfitness_of(world: &World, order: &VehicleOrder) -> Option<Refusal> {
    let Some(vehicle) = order.vehicle_in(world).filter(|&it| world.get::<Removed>(it).is_none())
    else {
        return Some(Reason::Removed.because("the vehicle is no longer in the world"));
    };
    if world.get(vehicle) == Some(&Condition::Destroyed) {
        return Some(Reason::Destroyed.because("the vehicle was destroyed"));
    }
    if let Some(person) =
        order.crew_in(world).find(|&person| world.get(person) == Some(&Life::Captured))
    {
        return Some(
            Reason::CrewCaptured.because(format!("{} was captured", world.label_of(person))),
        );
    }
    if let Some(change) = change_of_crew(world, order) {
        return Some(Reason::CrewRegrouped.because(change));
    }
    let has_driver = order.crew_in(world).any(|person| can_drive(world, person));
    (!has_driver).then(|| Reason::CrewDead.because("no original crew member who can drive is left"))
}

/// How the group differs from the one that was dispatched. A death is no difference.
pub fn change_of_crew(world: &World, order: &VehicleOrder) -> Option<String> {
    let group = world.entity_of(order.group?)?;
    let has_left =
        |person: &Entity| world.get::<MemberOf>(*person).is_none_or(|member| member.0 != group);
    if let Some(person) = order.crew_in(world).find(has_left) {
        return Some(format!("{} was moved to another group", world.label_of(person)));
    }
    let is_outsider =
        |person: &Entity| order.crew.iter().all(|post| Some(post.0) != world.id_of(*person));
    let outsider = world.related::<Members>(group).find(is_outsider)?;
    Some(format!("{} joined the crew", world.label_of(outsider)))
}
