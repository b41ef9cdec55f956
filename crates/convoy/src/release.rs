//! What takes an order away: a lost vehicle, a broken crew, a player, or a Stop.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld, StableId, Tick};
use dragnet_forces::{Life, MemberOf, Members, Occupants, PlayerControlled, can_drive};
use dragnet_physics::Condition;

use crate::changes::Changes;
use crate::order::{end_order, find_convoy, orders_of};
use crate::{Armed, Convoy, ConvoySystems, Order};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Tick, review_orders.in_set(ConvoySystems::Review));
}

/// Releases every order of a convoy that is still open.
pub fn stop(world: &mut World, source: &str) -> Result<(), Refusal> {
    let convoy = find_convoy(world, source).ok_or_else(|| {
        Reason::UnknownName.because(format!("no convoy {source:?} has been dispatched"))
    })?;
    if !is_under_way(world, convoy) {
        return Err(Reason::Unable.because(format!("convoy {source:?} has ended already")));
    }
    release_all(world, convoy, &Reason::Stopped.because("the convoy was told to stop"));
    Ok(())
}

pub(crate) fn release_all(world: &mut World, convoy: Entity, cause: &Refusal) {
    for order in orders_of(world, convoy).map(|(entity, _)| entity).collect::<Vec<_>>() {
        end_order(world, order, Err(cause.clone()));
    }
}

fn is_under_way(world: &World, convoy: Entity) -> bool {
    orders_of(world, convoy).any(|(_, order)| !order.state.has_ended())
}

fn review_orders(world: &mut World, convoys: &mut QueryState<(&StableId, Entity), With<Convoy>>) {
    if !std::mem::take(&mut world.resource_mut::<Changes>().to_review) {
        return;
    }
    let mut releases = Vec::new();
    for (_, convoy) in
        convoys.iter(world).sort::<&StableId>().filter(|found| is_under_way(world, found.1))
    {
        let intrusion = intrusion(world, convoy);
        for (entity, order) in
            orders_of(world, convoy).filter(|(_, order)| !order.state.has_ended())
        {
            let own_cause = || world.get::<Armed>(entity).and_then(|_| breach(world, order));
            releases.extend(intrusion.clone().or_else(own_cause).map(|cause| (entity, cause)));
        }
    }
    for (order, cause) in releases {
        end_order(world, order, Err(cause));
    }
}

/// A player in any of the six vehicles or crews, which ends the whole task.
pub(crate) fn intrusion(world: &World, convoy: Entity) -> Option<Refusal> {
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
pub(crate) fn breach(world: &World, order: &Order) -> Option<Refusal> {
    let Some(vehicle) = order.vehicle_in(world) else {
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
pub(crate) fn change_of_crew(world: &World, order: &Order) -> Option<String> {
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
