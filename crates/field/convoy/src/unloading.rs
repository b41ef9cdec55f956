//! Unloads an ammunition truck that has arrived at a base, one item at a time.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Directory, Event, OrderSystems, RegisterState, SimWorld, StableId, Tick};
use dragnet_forces::{
    CargoRules, InsertionSettled, Kinds, Stock, base_at, count_in, is_serving, locate,
    request_transfer, stock_of,
};
use dragnet_journey::{Arrived, OrderOf, VehicleOrder, orders_of};
use dragnet_physics::Condition;
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::{Cargo, Convoy};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unloading>("unloading")
        .add_observer(count_item)
        .add_observer(note_arrival);
    app.add_systems(Tick, unload.in_set(OrderSystems::Unload));
}

/// On a convoy, from its truck's arrival until the truck is empty or nobody is left to carry.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Unloading {
    stock: StableId,
    is_carrying: bool,
}

fn note_arrival(arrived: On<Arrived>, mut commands: Commands) {
    let order = arrived.0;
    commands.queue(move |world: &mut World| _ = begin(world, order));
}

fn cargo_truck(world: &World, convoy: Entity) -> Option<(Entity, &VehicleOrder)> {
    orders_of(world, convoy).nth(world.get::<Convoy>(convoy)?.cargo_truck?)
}

fn begin(world: &mut World, order: Entity) -> Option<()> {
    let convoy = world.get::<OrderOf>(order)?.0;
    let (_, truck) = cargo_truck(world, convoy).filter(|its| its.0 == order)?;
    let base = base_at(world, locate(world, truck.vehicle_in(world)?)?.0.xz())?.to_owned();
    let stock = stock_of(world, &base).and_then(|stock| world.id_of(stock))?;
    world.entity_mut(convoy).insert(Unloading { stock, is_carrying: false });
    Some(())
}

fn unload(world: &mut World, convoys: &mut QueryState<(&StableId, Entity, &Unloading, &Cargo)>) {
    let idle =
        convoys.iter(world).filter(|(.., it, cargo)| !it.is_carrying && cargo.status.pending == 0);
    let mut idle: Vec<_> = idle.map(|(&id, convoy, it, _)| (id, convoy, it.stock)).collect();
    idle.sort();
    for (id, convoy, stock) in idle {
        match next_item(world, convoy) {
            Some((truck, item)) => {
                let delay = world.resource::<CargoRules>().insertion_time.ticks();
                request_transfer(world, (truck, stock), id, &item, delay);
                world.entity_mut(convoy).insert(Unloading { stock, is_carrying: true });
            }
            None => {
                world.entity_mut(convoy).remove::<Unloading>();
                unloaded(world, convoy, stock).into_iter().for_each(|event| world.record(event));
            }
        }
    }
}

/// While the truck is whole and at the base, and one of its crew is fit to carry.
fn next_item(world: &World, convoy: Entity) -> Option<(Entity, String)> {
    let (_, order) = cargo_truck(world, convoy)?;
    let truck =
        order.vehicle_in(world).filter(|&it| world.get(it) != Some(&Condition::Destroyed))?;
    base_at(world, locate(world, truck)?.0.xz())?;
    order.crew_in(world).find(|&person| is_serving(world, person))?;
    let faction =
        world.resource::<Kinds>().0.factions.get(&world.get::<Convoy>(convoy)?.faction)?;
    let item = [&faction.magazine, &faction.rifle]
        .into_iter()
        .find(|item| count_in(world, truck, item) > 0)?;
    Some((truck, item.clone()))
}

fn unloaded(world: &World, convoy: Entity, stock: StableId) -> Option<Event> {
    let status = world.get::<Cargo>(convoy)?.status;
    Some(Event::CargoUnloaded {
        source: world.get::<Convoy>(convoy)?.source.clone(),
        base: world.get::<Stock>(world.entity_of(stock)?)?.base.clone(),
        rifles: status.rifles_unloaded,
        magazines: status.magazines_unloaded,
    })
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
