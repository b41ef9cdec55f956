//! Copies frames into the replicated world, and shows each client only what it may see.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use dragnet_view::{BodyKind, Figure, Life, PlacedObstacle};

use crate::nearby::Untold;
use crate::relay::{Admitted, Arrived};
use crate::{Frame, Role, ServerClock, own};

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
            obstacles: Vec::new(),
        });
        // Replicon shows everything to a client by default, so this runs right before every sending.
        app.add_systems(
            PostUpdate,
            hide_the_unseen.before(ServerSystems::Send).run_if(resource_changed::<ServerTick>),
        );
    }
}

#[derive(Resource)]
pub(crate) struct Replicator {
    view_distance: f32,
    in_sight: FilterBit,
    clock: Entity,
    seed: Option<u64>,
    cast: BTreeMap<u64, (Entity, Figure)>,
    perceived: BTreeSet<u64>,
    obstacles: Vec<(Entity, PlacedObstacle)>,
}

impl Replicator {
    /// A rider is where his vehicle is.
    fn place(&self, figure: &Figure) -> Vec3 {
        let vehicle = figure.looks.riding.and_then(|vehicle| self.cast.get(&vehicle));
        vehicle.map_or(figure, |(_, vehicle)| vehicle).pose.position.into()
    }

    fn is_perceived(&self, Figure { identity, looks, .. }: &Figure) -> bool {
        // Where a prisoner is held may be a secret, so the game decides on him.
        (identity.model == "escapee" && looks.life != Some(Life::Captured))
            || identity.kind == BodyKind::Aircraft
            || self.perceived.contains(&looks.riding.unwrap_or(identity.id))
    }
}

pub(crate) fn show(world: &mut World, frame: Frame) {
    let Frame { clock, figures, perceived, heard, obstacles, own_states } = frame;
    world.resource_mut::<Untold>().heard = heard;
    own::tell_players(world, own_states);
    world.resource_scope(|world, mut replicator: Mut<Replicator>| {
        if replicator.seed.replace(clock.seed) != Some(clock.seed) {
            std::mem::take(&mut replicator.cast)
                .into_values()
                .for_each(|(entity, _)| _ = world.despawn(entity));
        }
        world.entity_mut(replicator.clock).insert(clock);
        replicator.perceived = perceived;
        show_obstacles(world, &mut replicator.obstacles, obstacles);
        // A helicopter leaves the map.
        let present: BTreeSet<u64> = figures.iter().map(|figure| figure.identity.id).collect();
        for (_, (entity, _)) in replicator.cast.extract_if(.., |id, _| !present.contains(id)) {
            world.despawn(entity);
        }
        for figure in figures {
            // A host's system may have despawned it.
            let known = replicator
                .cast
                .get_mut(&figure.identity.id)
                .filter(|it| world.get_entity(it.0).is_ok());
            let Some((entity, shown)) = known else {
                let entity = world
                    .spawn((Replicated, figure.identity.clone(), figure.pose, figure.looks.clone()))
                    .id();
                replicator.cast.insert(figure.identity.id, (entity, figure));
                continue;
            };
            // Only what is written is sent again.
            if figure.pose != shown.pose {
                world.entity_mut(*entity).insert(figure.pose);
            }
            if figure.looks != shown.looks {
                world.entity_mut(*entity).insert(figure.looks.clone());
            }
            *shown = figure;
        }
    });
    world.resource_mut::<ServerTick>().increment();
}

/// One that has moved is a new one.
fn show_obstacles(
    world: &mut World,
    shown: &mut Vec<(Entity, PlacedObstacle)>,
    standing: Vec<PlacedObstacle>,
) {
    let mut new: BTreeMap<_, _> = standing.iter().map(|it| (it.name.as_str(), it)).collect();
    shown.retain(|(entity, obstacle)| {
        let stays = new.get(obstacle.name.as_str()) == Some(&obstacle);
        match stays {
            true => _ = new.remove(obstacle.name.as_str()),
            false => _ = world.try_despawn(*entity),
        }
        stays
    });
    shown.extend(
        new.into_values().map(|it| (world.spawn((Replicated, it.clone())).id(), it.clone())),
    );
}

pub(crate) fn hide_the_unseen(
    mut clients: Query<(Option<(&Arrived, &Admitted)>, &mut ClientVisibility)>,
    replicator: Res<Replicator>,
) {
    let places: Vec<_> = replicator
        .cast
        .values()
        .map(|(entity, figure)| (*entity, figure, replicator.place(figure)))
        .collect();
    for (admitted, mut visibility) in &mut clients {
        let role = admitted.map(|(arrived, _)| &arrived.0);
        visibility.set(replicator.clock, replicator.in_sight, role.is_some());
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
            visibility.set(
                entity,
                replicator.in_sight,
                is_near || matches!(role, Some(Role::Spectator(_))),
            );
        }
    }
}
