//! Copies frames into the replicated world, and shows each client only what it may see.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::backend::connected_client::{NetworkId, NetworkIdMap};
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use dragnet_view::{BodyKind, Figure, Life};

use crate::line::Untold;
use crate::peer::{Admitted, Arrived};
use crate::{Frame, OwnState, Role, ServerClock};

pub(crate) fn plugin(view_distance: f32) -> impl Fn(&mut App) {
    move |app| {
        let world = app.world_mut();
        let in_sight = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
            })
        });
        let clock = world.spawn((Replicated, ServerClock::default())).id();
        world.insert_resource(Replicator {
            view_distance,
            in_sight,
            clock,
            seed: None,
            cast: BTreeMap::new(),
            perceived: BTreeSet::new(),
        });
        // Replicon shows everything to a client by default, so this runs right before every sending.
        app.add_systems(
            PostUpdate,
            hide_the_unseen.before(ServerSystems::Send).run_if(resource_changed::<ServerTick>),
        );
    }
}

/// Each figure as it was last shown, by its ID.
type Cast = BTreeMap<u64, (Entity, Figure)>;

#[derive(Resource)]
pub(crate) struct Replicator {
    view_distance: f32,
    in_sight: FilterBit,
    clock: Entity,
    seed: Option<u64>,
    cast: Cast,
    perceived: BTreeSet<u64>,
}

/// The figures that a player is shown, each with its ID.
#[derive(Component, Default)]
pub(crate) struct Shown(pub BTreeMap<Entity, u64>);

impl Replicator {
    pub fn figures<'a>(&'a self, shown: &'a Shown) -> impl Iterator<Item = &'a Figure> {
        shown.0.values().filter_map(|id| self.cast.get(id)).map(|it| &it.1)
    }

    /// A rider is where his vehicle is.
    fn place(&self, figure: &Figure) -> Vec3 {
        let vehicle = figure.looks.riding.and_then(|vehicle| self.cast.get(&vehicle));
        vehicle.map_or(figure, |(_, vehicle)| vehicle).pose.position.into()
    }

    fn is_perceived(&self, Figure { identity, looks, .. }: &Figure) -> bool {
        // Where a prisoner is held may be a secret, so the game decides on him.
        (identity.model == "escapee" && looks.life != Some(Life::Captured))
            || (identity.kind == BodyKind::Aircraft && identity.model == "helicopter")
            || self.perceived.contains(&looks.riding.unwrap_or(identity.id))
    }
}

pub(crate) fn show(
    In(Frame { clock, figures, perceived, heard, own_states, .. }): In<Frame>,
    mut replicator: ResMut<Replicator>,
    mut untold: ResMut<Untold>,
    mut tick: ResMut<ServerTick>,
    clients: Res<NetworkIdMap>,
    mut states: MessageWriter<ToClients<OwnState>>,
    mut commands: Commands,
) {
    for (id, message) in own_states {
        if let Some(&client) = clients.get(&NetworkId::new(id)) {
            states.write(ToClients { targets: SendTargets::Single(client.into()), message });
        }
    }
    (untold.heard, replicator.perceived) = (heard, perceived);
    // A helicopter leaves the map, and a new round has the same IDs for other figures.
    let is_new_round = replicator.seed.replace(clock.seed) != Some(clock.seed);
    let present: BTreeSet<u64> = figures.iter().map(|figure| figure.identity.id).collect();
    let gone = replicator.cast.extract_if(.., |id, _| is_new_round || !present.contains(id));
    gone.for_each(|(_, (entity, _))| commands.entity(entity).try_despawn());
    commands.entity(replicator.clock).insert(clock);
    figures.into_iter().for_each(|it| show_figure(&mut commands, &mut replicator.cast, it));
    tick.increment();
}

fn show_figure(commands: &mut Commands, cast: &mut Cast, figure: Figure) {
    // A host's system may have despawned it.
    let known = cast.get_mut(&figure.identity.id);
    let Some((entity, shown)) = known.filter(|it| commands.get_spawned_entity(it.0).is_ok()) else {
        let parts = (Replicated, figure.identity.clone(), figure.pose, figure.looks.clone());
        cast.insert(figure.identity.id, (commands.spawn(parts).id(), figure));
        return;
    };
    // Only what is written is sent again.
    if figure.pose != shown.pose {
        commands.entity(*entity).try_insert(figure.pose);
    }
    if figure.looks != shown.looks {
        commands.entity(*entity).try_insert(figure.looks.clone());
    }
    *shown = figure;
}

type Client<'a> =
    (Option<(&'a Arrived, &'a Admitted)>, AnyOf<(&'a mut ClientVisibility, &'a mut Shown)>);

pub(crate) fn hide_the_unseen(mut clients: Query<Client>, replicator: Res<Replicator>) {
    let places: Vec<_> = replicator
        .cast
        .values()
        .map(|(entity, figure)| (*entity, figure, replicator.place(figure)))
        .collect();
    for (admitted, (mut visibility, mut shown)) in &mut clients {
        let role = admitted.map(|(arrived, _)| &arrived.0);
        let mut set = |entity, is_shown| {
            visibility.iter_mut().for_each(|it| it.set(entity, replicator.in_sight, is_shown));
        };
        set(replicator.clock, role.is_some());
        shown.iter_mut().for_each(|it| it.0.clear());
        let own = places
            .iter()
            .find(|place| matches!(role, Some(Role::Player(own)) if *own == place.1.identity.name));
        // A player who is out of the round has the others' eyes, and so learns nothing that they do not know.
        let is_out =
            own.is_some_and(|own| matches!(own.1.looks.life, Some(Life::Dead | Life::Captured)));
        let comrades = places.iter().filter(|place| {
            is_out && place.1.identity.model == "escapee" && !place.1.looks.is_down
        });
        let eyes: Vec<Vec2> = if is_out {
            comrades.map(|place| place.2.xz()).collect()
        } else {
            own.map(|own| own.2.xz()).into_iter().collect()
        };
        for &(entity, figure, at) in &places {
            let is_near = own.is_some_and(|own| own.0 == entity)
                || replicator.is_perceived(figure)
                    && eyes.iter().any(|from| from.distance(at.xz()) <= replicator.view_distance);
            set(entity, is_near || matches!(role, Some(Role::Spectator(_))));
            if let Some(shown) = shown.as_mut().filter(|_| is_near) {
                shown.0.insert(entity, figure.identity.id);
            }
        }
    }
}
