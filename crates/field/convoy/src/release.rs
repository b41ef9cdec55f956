//! What takes a convoy's order away: a lost vehicle, a broken crew, or a player.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    InOrder, OrderSystems, Reason, Refusal, RegisterState, StableId, Tick, TickSystems,
};
use dragnet_forces::{
    Forces, MemberOf, PlayerControlled, Removed, Roster, can_drive, members_of, occupants_of,
};
use dragnet_journey::{EndOrder, Journeys, VehicleOrder, is_review_due};
use dragnet_physics::Condition;
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::convoy::Convoy;

pub(super) fn plugin(app: &mut App) {
    let system =
        review_orders.run_if(is_review_due).after(OrderSystems::Admit).before(OrderSystems::Review);
    app.register_state::<Admitted>("armed").add_systems(Tick, system.in_set(TickSystems::Orders));
}

/// On an order whose vehicle's damage and removal are watched for.
#[derive(Component, Serialize, Deserialize)]
pub struct Admitted;

fn review_orders(
    convoys: Query<(&StableId, Entity), With<Convoy>>,
    admitted: Query<(), With<Admitted>>,
    journeys: Journeys,
    mut commands: Commands,
) {
    for (_, convoy) in
        convoys.iter().filter(|it| journeys.is_under_way(it.1)).in_order_of(|it| it.0)
    {
        let player_aboard = player_aboard(&journeys, convoy);
        for (entity, order) in journeys.open_orders_of(convoy) {
            let own_cause =
                || admitted.contains(entity).then(|| unfitness_of(&journeys.roster, order))?;
            if let Some(cause) = player_aboard.clone().or_else(own_cause) {
                commands.trigger(EndOrder(entity, Err(cause)));
            }
        }
    }
}

/// A player in any of a convoy's vehicles or crews, which ends the whole task.
pub(crate) fn player_aboard(journeys: &Journeys, convoy: Entity) -> Option<Refusal> {
    let roster = &journeys.roster;
    let is_player = |person: &Entity| roster.read::<PlayerControlled>(*person).is_some();
    journeys.orders_of(convoy).find_map(|(_, order)| {
        if let Some(person) = order.crew_in(roster).find(is_player) {
            return Some(
                Reason::PlayerTookOver
                    .because(format!("a player took over {}", roster.name(person))),
            );
        }
        let person = occupants_of(roster, order.vehicle_in(roster)?).find(is_player)?;
        Some(Reason::PlayerEntered.because(format!(
            "{} got into {}",
            roster.name(person),
            order.name
        )))
    })
}

/// Why one vehicle and its crew can no longer carry an order out.
pub(crate) fn unfitness_of(roster: &Roster, order: &VehicleOrder) -> Option<Refusal> {
    let Some(vehicle) = order.vehicle_in(roster).filter(|&it| !roster.has::<Removed>(it)) else {
        return Some(Reason::Removed.because("the vehicle is no longer in the world"));
    };
    if roster.read(vehicle) == Some(&Condition::Destroyed) {
        return Some(Reason::Destroyed.because("the vehicle was destroyed"));
    }
    if let Some(person) =
        order.crew_in(roster).find(|&person| roster.read(person) == Some(&Life::Captured))
    {
        return Some(Reason::CrewCaptured.because(format!("{} was captured", roster.name(person))));
    }
    if let Some(change) = change_of_crew(roster, order) {
        return Some(Reason::CrewRegrouped.because(change));
    }
    let has_driver = order.crew_in(roster).any(|person| can_drive(roster, person));
    (!has_driver).then(|| Reason::CrewDead.because("no original crew member who can drive is left"))
}

/// How the group differs from the one that was dispatched. A death is no difference.
pub(crate) fn change_of_crew(roster: &Roster, order: &VehicleOrder) -> Option<String> {
    let group = roster.find(order.group?)?;
    let has_left =
        |person: &Entity| roster.read::<MemberOf>(*person).is_none_or(|member| member.0 != group);
    if let Some(person) = order.crew_in(roster).find(has_left) {
        return Some(format!("{} was moved to another group", roster.name(person)));
    }
    let is_outsider =
        |person: &Entity| order.crew.iter().all(|post| Some(post.0) != roster.id(*person));
    let outsider = members_of(roster, group).find(is_outsider)?;
    Some(format!("{} joined the crew", roster.name(outsider)))
}
