//! The Rapier world, and the questions that may be put to it.

use bevy_ecs::prelude::*;
use dragnet_core::{StableId, TICK_S};
use dragnet_map::Map;
use glam::{Vec2, Vec3};
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{GRAVITY, heading_rotation, statics};

/// Rapier's substeps. Positions are f32, so far from the origin more of them would round slow
/// motion away.
const SUBSTEPS: usize = 2;

/// What a collider belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Obstacle {
    Ground,
    Building,
    Tree,
    PowerLine,
    Mast,
    Vehicle(StableId),
}

impl Obstacle {
    const SCENERY: [Self; 5] =
        [Self::Ground, Self::Building, Self::Tree, Self::PowerLine, Self::Mast];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Building => "building",
            Self::Tree => "tree",
            Self::PowerLine => "power_line",
            Self::Mast => "mast",
            Self::Vehicle(_) => "vehicle",
        }
    }

    pub(crate) fn to_tag(self) -> u128 {
        match self {
            Self::Vehicle(id) => Self::SCENERY.len() as u128 + u128::from(id.0),
            _ => Self::SCENERY.iter().take_while(|&&kind| kind != self).count() as u128,
        }
    }

    fn of(collider: &Collider) -> Self {
        match collider.user_data.checked_sub(Self::SCENERY.len() as u128) {
            Some(id) => Self::Vehicle(StableId(id as u64)),
            None => Self::SCENERY[collider.user_data as usize],
        }
    }
}

/// A solid box, turned to a heading.
#[derive(Clone, Copy, Debug)]
pub struct UprightBox {
    pub centre: Vec3,
    pub heading: Vec2,
    /// Half its width, height and length.
    pub half_size: Vec3,
}

impl UprightBox {
    pub fn intersects(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|solid| Cuboid::new(solid.half_size));
        intersection_test(&self.pose(), &a, &other.pose(), &b)
            .map_or(true, |test| test.intersecting)
    }

    fn pose(&self) -> Pose {
        Pose::from_parts(self.centre, heading_rotation(self.heading))
    }
}

/// Everything solid. Its dynamic part is mirrored in registered components.
#[derive(Resource)]
pub struct Space {
    pub(crate) rapier: PhysicsWorld,
    /// The hulls that have been added since the last step.
    pub(crate) unstepped: Vec<ColliderHandle>,
}

impl Space {
    pub(crate) fn new(map: &Map) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vec3::NEG_Y * GRAVITY;
        rapier.integration_parameters.dt = TICK_S;
        rapier.integration_parameters.num_solver_iterations = SUBSTEPS;
        for (obstacle, collider) in statics::colliders(map) {
            rapier.insert_collider(collider.user_data(obstacle.to_tag()), None);
        }
        // Colliders are invisible to queries until a step has run.
        rapier.step();
        Self { rapier, unstepped: Vec::new() }
    }

    pub(crate) fn step(&mut self) {
        self.rapier.step();
        self.unstepped.clear();
    }

    /// Lets queries see a new collider before the next step.
    pub(crate) fn show_to_queries(&mut self, handle: ColliderHandle) {
        self.unstepped.push(handle);
        let rapier = &mut self.rapier;
        let aabb = rapier.colliders[handle].compute_aabb();
        rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, aabb);
    }

    /// Something other than the ground whose real shape reaches into a box.
    pub fn obstacle_in(&self, solid: &UprightBox) -> Option<Obstacle> {
        let stands = |_, collider: &Collider| Obstacle::of(collider) != Obstacle::Ground;
        let shape = Cuboid::new(solid.half_size);
        let hits = self.rapier.intersect_shape(
            solid.pose(),
            &shape,
            QueryFilter::new().predicate(&stands),
        );
        hits.map(|(_, collider)| Obstacle::of(collider)).min()
    }

    /// Whether a building or a lone tree stands between two points.
    pub fn blocks_sight(&self, from: Vec3, to: Vec3) -> bool {
        let hides = |_, collider: &Collider| {
            matches!(Obstacle::of(collider), Obstacle::Building | Obstacle::Tree)
        };
        self.rapier
            .cast_ray(&Ray::new(from, to - from), 1.0, true, QueryFilter::new().predicate(&hides))
            .is_some()
    }

    /// The first solid thing along a line, other than one vehicle, and how far off it is.
    pub fn first_along(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        but: Option<StableId>,
    ) -> Option<(Obstacle, f32)> {
        let counts =
            |_, collider: &Collider| Some(Obstacle::of(collider)) != but.map(Obstacle::Vehicle);
        let filter = QueryFilter::new().predicate(&counts);
        let (handle, metres) =
            self.rapier.cast_ray(&Ray::new(from, direction), range, true, filter)?;
        Some((Obstacle::of(&self.rapier.colliders[handle]), metres))
    }

    /// Whether Rapier has set a body aside because its state stopped being finite.
    pub fn has_quarantined(&self) -> bool {
        !self.rapier.quarantine().is_empty()
    }

    /// What pushed on a collider in the last step, and along which normal.
    pub(crate) fn pressing_on(&self, handle: ColliderHandle) -> Vec<(Obstacle, Vec3)> {
        let pairs =
            self.rapier.contact_pairs_with(handle).filter(|pair| pair.has_any_active_contact());
        let mut pressing: Vec<_> = pairs
            .filter_map(|pair| {
                let other = if pair.collider1 == handle { pair.collider2 } else { pair.collider1 };
                let (impulse, normal) = pair.max_impulse();
                (impulse > 0.0).then(|| (Obstacle::of(&self.rapier.colliders[other]), normal))
            })
            .collect();
        pressing.sort_by_key(|&(obstacle, _)| obstacle);
        pressing
    }
}
