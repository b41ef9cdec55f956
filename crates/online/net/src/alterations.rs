//! Tells each client how gates, gaps and obstacles stand, as far as he knows.
//!
//! Replicon could only show an entity as it is, or hide it. A player keeps what he last noticed.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::connected_client::{NetworkId, NetworkIdMap};
use bevy_replicon_renet::RenetServer;
use dragnet_view::{Alterations, BarrierStatus, PlacedObstacle};

use crate::pacing::has_room;
use crate::peer::Admitted;
use crate::protocol::{AlterationNews, ReliableChannels};

/// What a client has been sent.
#[derive(Component, Default)]
pub(crate) struct Told(pub Arc<Alterations>);

/// What this client has been sent.
#[derive(Resource, Default)]
pub(crate) struct Received(Alterations);

/// A client who is behind is told with a later frame.
pub(crate) fn tell_clients(
    In(known): In<Vec<(u64, Arc<Alterations>)>>,
    ids: Res<NetworkIdMap>,
    mut clients: Query<&mut Told, With<Admitted>>,
    (server, channels): (Res<RenetServer>, Res<ReliableChannels>),
    mut news: MessageWriter<ToClients<AlterationNews>>,
) {
    for (id, known) in known.into_iter().map(|(id, known)| (NetworkId::new(id), known)) {
        if let Some(&client) = ids.get(&id)
            && let Ok(mut told) = clients.get_mut(client)
            && !Arc::ptr_eq(&told.0, &known)
            && has_room(&server, &id, channels.alterations)
        {
            let message = AlterationNews(told.0.changes_to(&known));
            if !message.0.is_empty() {
                news.write(ToClients { targets: SendTargets::Single(client.into()), message });
            }
            told.0 = known;
        }
    }
}

pub(crate) fn take_alterations(
    mut news: MessageReader<AlterationNews>,
    mut received: ResMut<Received>,
    mut commands: Commands,
) {
    if !news.is_empty() {
        news.read().flat_map(|it| &it.0).for_each(|it| received.0.apply(it));
        let all = received.0.clone();
        commands.queue(move |world: &mut World| show_alterations(world, all));
    }
}

pub(crate) fn forget_alterations(world: &mut World) {
    world.insert_resource(Received::default());
    show_alterations(world, Alterations::default());
}

/// Sets the resource and the obstacles' entities. One that has moved is a new one.
pub fn show_alterations(world: &mut World, Alterations { barriers, mut obstacles }: Alterations) {
    world.get_resource_or_init::<BarrierStatus>().set_if_neq(barriers);
    let mut gone = Vec::new();
    for (entity, shown) in world.query::<(Entity, &PlacedObstacle)>().iter(world) {
        match obstacles.get(&shown.name) == Some(shown) {
            true => _ = obstacles.remove(&shown.name),
            false => gone.push(entity),
        }
    }
    gone.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    obstacles.into_values().for_each(|obstacle| _ = world.spawn(obstacle));
}
