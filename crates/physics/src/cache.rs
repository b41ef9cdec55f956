//! Rapier's own state, which makes a resumed run exact. A save opens without it.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{Body, insert_body};
use crate::{Chassis, Motion, Space};

/// All but the colliders that never move, which come from the map and would be most of its size.
#[derive(Serialize, Deserialize)]
pub struct PhysicsCache {
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    /// Each with whether Rapier has yet to step with it.
    hulls: Vec<(ColliderHandle, Collider, bool)>,
}

impl PhysicsCache {
    /// Only a copy is made here, so that the encoding can be done on another thread.
    pub fn of(world: &World) -> Self {
        let space = world.resource::<Space>();
        let rapier = &space.rapier;
        let hull = |(_, body): (Entity, &Body)| {
            (body.hull, rapier.colliders[body.hull].clone(), space.unstepped.contains(&body.hull))
        };
        Self {
            islands: rapier.islands.clone(),
            broad_phase: rapier.broad_phase.clone(),
            narrow_phase: rapier.narrow_phase.clone(),
            bodies: rapier.bodies.clone(),
            hulls: world.each::<Body>().map(hull).collect(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(&(tag(), self)).unwrap_or_default()
    }

    /// `None` for bytes of another version, whose layout or colliders may differ.
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (written_by, rest) = postcard::take_from_bytes::<String>(bytes).ok()?;
        postcard::from_bytes(rest).ok().filter(|_| written_by == tag())
    }
}

fn tag() -> String {
    format!("dragnet {}, rapier {}", env!("CARGO_PKG_VERSION"), rapier3d::VERSION)
}

/// Gives each restored vehicle its body again, and says whether the cache could make that exact.
pub fn restore_bodies(world: &mut World, cache: &[u8]) -> bool {
    let vehicles = world.each::<Chassis>().filter_map(|(entity, chassis)| {
        Some((entity, chassis.spec.clone(), *world.get::<Motion>(entity)?))
    });
    for (entity, spec, motion) in vehicles.collect::<Vec<_>>() {
        let body = insert_body(world, entity, &spec, &motion);
        world.entity_mut(entity).insert(body);
    }
    let hulls: Vec<ColliderHandle> = world.each::<Body>().map(|(_, body)| body.hull).collect();
    let fits =
        |cache: &PhysicsCache| cache.hulls.iter().map(|hull| hull.0).eq(hulls.iter().copied());
    let Some(cache) = PhysicsCache::from_bytes(cache).filter(fits) else { return false };

    let space = world.resource_mut::<Space>().into_inner();
    // This step only clears the new colliders' marks. All that it moves is replaced below.
    space.step();
    let rapier = &mut space.rapier;
    let (unstepped, stepped): (Vec<_>, Vec<_>) = cache.hulls.into_iter().partition(|hull| hull.2);
    stepped.into_iter().for_each(|(handle, collider, _)| rapier.colliders[handle] = collider);
    rapier.colliders.take_modified();
    for (handle, collider, _) in unstepped {
        rapier.colliders[handle] = collider;
        space.unstepped.push(handle);
    }
    (rapier.islands, rapier.broad_phase) = (cache.islands, cache.broad_phase);
    (rapier.narrow_phase, rapier.bodies) = (cache.narrow_phase, cache.bodies);
    true
}
