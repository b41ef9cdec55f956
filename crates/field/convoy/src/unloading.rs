//! Unloads an ammunition truck that has arrived at a base, one item at a time.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, Directory, GameEvent, InOrder, OrderSystems, RegisterState, StableId, Tick,
};
use dragnet_forces::{
    Bases, BeginInsertion, CargoRules, Forces, Insertion, InsertionSettled, Places, Roster, Stock,
    count_in, is_serving, locate,
};
use dragnet_journey::{Arrived, Journeys, VehicleOrder};
use dragnet_physics::Condition;
use dragnet_view::CargoStatus;
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::cargo::Cargo;
use crate::convoy::Convoy;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unloading>("unloading").add_observer(count_item);
    app.add_observer(note_arrival).add_observer(begin);
    app.add_systems(Tick, unload.in_set(OrderSystems::Unload));
}

/// On a convoy, from its truck's arrival until the truck is empty or nobody is left to carry.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Unloading {
    stock: StableId,
    is_carrying: bool,
}

#[derive(Event)]
struct BeginUnloading {
    convoy: Entity,
    stock: Entity,
}

fn cargo_truck<'a>(
    journeys: &'a Journeys,
    (entity, convoy): (Entity, &Convoy),
) -> Option<(Entity, &'a VehicleOrder)> {
    journeys.orders_of(entity).nth(convoy.cargo_truck?)
}

fn note_arrival(
    arrived: On<Arrived>,
    (journeys, convoys): (Journeys, Query<(Entity, &Convoy)>),
    (bases, rules): (Bases, Res<CargoRules>),
    mut commands: Commands,
) {
    if let Some(Ok(convoy)) = journeys.journey_of(arrived.0).map(|it| convoys.get(it.0))
        && let Some((_, order)) = cargo_truck(&journeys, convoy).filter(|its| its.0 == arrived.0)
        && let Some((at, _)) =
            order.vehicle_in(&journeys.roster).and_then(|it| locate(&journeys.roster, it))
        && let Some(stock) =
            bases.places.base_at(at.xz(), &rules).and_then(|it| bases.stock_of(it, &mut commands))
    {
        commands.trigger(BeginUnloading { convoy: convoy.0, stock });
    }
}

fn begin(intent: On<BeginUnloading>, ids: Query<&StableId>, mut commands: Commands) {
    if let Ok(&stock) = ids.get(intent.stock) {
        commands.entity(intent.convoy).insert(Unloading { stock, is_carrying: false });
    }
}

fn unload(
    mut convoys: Populated<(&StableId, Entity, &Convoy, &mut Unloading, &Cargo)>,
    (journeys, stocks): (Journeys, Query<&Stock>),
    (places, rules, clock): (Res<Places>, Res<CargoRules>, Res<Clock>),
    mut commands: Commands,
) {
    let idle =
        convoys.iter_mut().filter(|(.., it, cargo)| !it.is_carrying && cargo.status.pending == 0);
    for (&owner, entity, convoy, mut unloading, cargo) in idle.in_order_of(|it| it.0) {
        let truck = cargo_truck(&journeys, (entity, convoy));
        if let Some((from, item)) =
            truck.and_then(|it| next_item(&journeys.roster, (convoy, it.1), (&places, &rules)))
        {
            let (into, due) = (unloading.stock, clock.now() + rules.insertion_time.ticks());
            commands.trigger(BeginInsertion(Insertion { into, item, from, owner, due }));
            unloading.is_carrying = true;
            continue;
        }
        commands.entity(entity).remove::<Unloading>();
        if let Some(Ok(Stock { base, .. })) =
            journeys.roster.find(unloading.stock).map(|it| stocks.get(it))
        {
            let CargoStatus { rifles_unloaded: rifles, magazines_unloaded: magazines, .. } =
                cargo.status;
            commands.trigger(GameEvent::CargoUnloaded {
                source: convoy.source.clone(),
                base: base.clone(),
                rifles,
                magazines,
            });
        }
    }
}

/// While the truck is whole and at the base, and one of its crew is fit to carry.
fn next_item(
    roster: &Roster,
    (convoy, order): (&Convoy, &VehicleOrder),
    (places, rules): (&Places, &CargoRules),
) -> Option<(Option<StableId>, String)> {
    let truck =
        order.vehicle_in(roster).filter(|&it| roster.read(it) != Some(&Condition::Destroyed))?;
    places.base_at(locate(roster, truck)?.0.xz(), rules)?;
    order.crew_in(roster).find(|&person| is_serving(roster, person))?;
    let faction = roster.catalog().factions.get(&convoy.faction)?;
    let item = [&faction.magazine, &faction.rifle]
        .into_iter()
        .find(|item| count_in(roster, truck, item) > 0)?;
    Some((order.vehicle, item.clone()))
}

fn count_item(
    settled: On<InsertionSettled>,
    mut convoys: Query<(&mut Unloading, &mut Cargo)>,
    directory: Res<Directory>,
) {
    let owner =
        directory.entity(settled.insertion.owner).filter(|_| settled.insertion.from.is_some());
    let Some((mut unloading, mut cargo)) = owner.and_then(|owner| convoys.get_mut(owner).ok())
    else {
        return;
    };
    unloading.is_carrying = false;
    match (settled.completed, settled.insertion.item == cargo.rifle) {
        (false, _) => {}
        (true, true) => cargo.status.rifles_unloaded += 1,
        (true, false) => cargo.status.magazines_unloaded += 1,
    }
}
