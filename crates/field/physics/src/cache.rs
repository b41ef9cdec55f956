//! Rapier's own state, which makes a resumed run exact. A save opens without it.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, StableId};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::insert_body;
use crate::space::Body;
use crate::{Chassis, Motion, Placed, Space, remove_chassis, set_obstacle, trial};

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

    /// `None` for bytes of another Rapier, whose layout may differ.
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (written_by, rest) = postcard::take_from_bytes::<String>(bytes).ok()?;
        postcard::from_bytes(rest).ok().filter(|_| written_by.ends_with(&tag()))
    }

    /// Whether it has these bodies and no others, each with its own hull.
    fn is_of(&self, bodies: &[Body], rebuilt: &ColliderSet) -> bool {
        let is_pair = |(body, (handle, hull, _)): (&Body, &(ColliderHandle, Collider, bool))| {
            let own = &rebuilt[body.hull];
            (*handle, hull.parent(), hull.user_data) == (body.hull, own.parent(), own.user_data)
                && hull.shape().as_cuboid() == own.shape().as_cuboid()
                && self.bodies.get(body.rigid).is_some_and(|it| it.colliders() == [body.hull])
        };
        [self.hulls.len(), self.bodies.len()] == [bodies.len(); 2]
            && bodies.iter().zip(&self.hulls).all(is_pair)
    }

    /// A world with the scenery of one that was rebuilt from poses, and all else from here.
    fn laid_over(self, rebuilt: &PhysicsWorld) -> PhysicsWorld {
        let mut rapier = trial::copy_of(rebuilt);
        // This step only clears the new colliders' marks. All that it moves is replaced below.
        rapier.step();
        let (unstepped, stepped): (Vec<_>, Vec<_>) = self.hulls.into_iter().partition(|it| it.2);
        stepped.into_iter().for_each(|(handle, hull, _)| rapier.colliders[handle] = hull);
        rapier.colliders.take_modified();
        unstepped.into_iter().for_each(|(handle, hull, _)| rapier.colliders[handle] = hull);
        (rapier.islands, rapier.broad_phase) = (self.islands, self.broad_phase);
        (rapier.narrow_phase, rapier.bodies) = (self.narrow_phase, self.bodies);
        rapier
    }
}

fn tag() -> String {
    format!("rapier {}", rapier3d::VERSION)
}

/// In order of ID, which is the order in which they first got their bodies.
fn insert_bodies(world: &mut World) {
    for entity in world.each::<StableId>().map(|found| found.0).collect::<Vec<_>>() {
        if let Some(&placed) = world.get::<Placed>(entity) {
            set_obstacle(world, entity, placed);
        } else if let Some(chassis) = world.get::<Chassis>(entity).cloned() {
            let chassis = world.resource_mut::<Space>().share(chassis);
            let motion = world.get::<Motion>(entity).copied();
            let body = insert_body(world, entity, &chassis.spec, &motion.unwrap_or(Motion::NONE));
            world.entity_mut(entity).insert((body, chassis));
            if motion.is_none() {
                remove_chassis(world, entity);
            }
        }
    }
}

/// Gives each restored vehicle and obstacle its body again, and says whether the cache could make that exact.
pub fn restore_bodies(world: &mut World, cache: &[u8]) -> bool {
    insert_bodies(world);
    let bodies: Vec<Body> = world.each::<Body>().map(|(_, body)| *body).collect();
    let mut space = world.resource_mut::<Space>();
    let cache = PhysicsCache::from_bytes(cache)
        .filter(|cache| cache.is_of(&bodies, &space.rapier.colliders));
    let Some(cache) = cache else { return false };

    let unstepped = cache.hulls.iter().filter(|hull| hull.2).map(|hull| hull.0).collect();
    let rapier = cache.laid_over(&space.rapier);
    let is_in_place = |body: &Body| {
        let [saved, rebuilt] =
            [&rapier, &*space.rapier].map(|it| it.bodies[body.rigid].translation());
        saved.distance(rebuilt) < 1.0
    };
    let is_sound = bodies.iter().all(is_in_place) && trial::is_usable(&rapier);
    if is_sound {
        (*space.rapier, space.unstepped) = (rapier, unstepped);
    }
    is_sound
}
