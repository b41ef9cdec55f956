//! The Rapier world, and the questions that may be put to it.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use dragnet_core::StableId;
use dragnet_map::{GateState, Map, Solids};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::barriers::Run;
use crate::{Chassis, Obstacle, UprightBox, statics, tune_rapier};

/// A body that has left the world waits here, under any map. Rapier would give its handle to
/// another, and a save could then not make the same handles again.
const LIMBO: Vec3 = Vec3::new(0.0, -12_000.0, 0.0);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Body {
    pub rigid: RigidBodyHandle,
    pub hull: ColliderHandle,
}

/// Everything solid. Its dynamic part is mirrored in registered components.
#[derive(Resource)]
pub struct Space {
    /// It is boxed, since the resource is moved out of the world and back at every tick.
    pub(crate) rapier: Box<PhysicsWorld>,
    /// The hulls that have been added since the last step.
    pub(crate) unstepped: Vec<ColliderHandle>,
    /// The barriers, in order of panel.
    runs: Vec<(Run, ColliderHandle)>,
    /// Hulls of one size share a shape, which then stays in the processor's cache.
    hull_shapes: Vec<SharedShape>,
    /// One of each kind that there has been.
    chassis: Vec<Chassis>,
}

impl Space {
    pub(crate) fn new(map: &Map, runs: Vec<Run>) -> Self {
        let mut rapier = statics::world_of(statics::ground(map).chain(statics::scenery(map)));
        let insert = |run: Run| {
            let (obstacle, collider) = run.collider();
            let is_open =
                run.gate.is_some_and(|gate| map.solids().gate_state(gate) == GateState::Open);
            let collider =
                collider.translation(if is_open { run.origin + LIMBO } else { run.origin });
            (run, rapier.insert_collider(collider.user_data(obstacle.to_tag()), None))
        };
        let runs: Vec<_> = runs.into_iter().map(insert).collect();
        if !runs.is_empty() {
            rapier.step();
        }
        tune_rapier(&mut rapier);
        let (unstepped, hull_shapes, chassis) = Default::default();
        Self { rapier: Box::new(rapier), unstepped, runs, hull_shapes, chassis }
    }

    /// The same figures, shared with every other vehicle that has them.
    pub(crate) fn share(&mut self, chassis: Chassis) -> Chassis {
        let known = self.chassis.iter().find(|&known| *known == chassis).cloned();
        known.unwrap_or_else(|| self.chassis.push_mut(chassis).clone())
    }

    pub(crate) fn hull_shape(&mut self, half_size: Vec3) -> SharedShape {
        let cuboid = Cuboid::new(half_size);
        let known = self.hull_shapes.iter().find(|shape| shape.as_cuboid() == Some(&cuboid));
        known
            .cloned()
            .unwrap_or_else(|| self.hull_shapes.push_mut(SharedShape::new(cuboid)).clone())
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

    /// Holds a body still at a pose, or with none takes it out of the world.
    pub(crate) fn fix(&mut self, body: Body, pose: Option<Pose>) {
        let pose = pose.unwrap_or(Pose::from_translation(LIMBO));
        let rigid = &mut self.rapier.bodies[body.rigid];
        rigid.wake_up(true);
        rigid.set_body_type(RigidBodyType::Fixed, false);
        rigid.set_position(pose, false);
        self.rapier.colliders[body.hull].set_position(pose);
        self.show_to_queries(body.hull);
    }

    /// Makes the colliders of some panels what they now are. It takes effect in the next step.
    pub fn refit_panels(&mut self, solids: Solids, panels: impl IntoIterator<Item = u32>) {
        let run_of = |panel: u32| self.runs.partition_point(|it| it.0.panels.end <= panel);
        for index in panels.into_iter().map(run_of).collect::<BTreeSet<_>>() {
            let (run, handle) = &self.runs[index];
            let (collider, shape) = (&mut self.rapier.colliders[*handle], run.standing(solids));
            collider.set_translation(if shape.is_some() { run.origin } else { run.origin + LIMBO });
            collider.set_shape(shape.unwrap_or_else(|| run.whole.clone()));
        }
    }

    /// Something other than the ground whose real shape reaches into a box.
    pub fn obstacle_in(&self, solid: &UprightBox) -> Option<Obstacle> {
        let stands = |_, collider: &Collider| Obstacle::of(collider) != Obstacle::Ground;
        solid.obstacle_among(&self.rapier, QueryFilter::new().predicate(&stands))
    }

    /// A vehicle whose hull reaches into a box: that hull, as if it stood upright, and its speed.
    pub fn hull_in(&self, solid: &UprightBox) -> Option<(UprightBox, f32)> {
        let is_hull = |_, it: &Collider| matches!(Obstacle::of(it), Obstacle::Vehicle(_));
        let (shape, filter) =
            (Cuboid::new(solid.half_size), QueryFilter::new().predicate(&is_hull));
        let found = self.rapier.intersect_shape(solid.pose(), &shape, filter);
        let (_, hull) = found.min_by_key(|it| Obstacle::of(it.1))?;
        let (pose, half_size) = (hull.position(), hull.shape().as_cuboid()?.half_extents);
        let heading = (pose.rotation * Vec3::NEG_Z).xz().normalize_or(Vec2::X);
        let speed = self.rapier.bodies.get(hull.parent()?)?.linvel().length();
        Some((UprightBox { centre: pose.translation, heading, half_size }, speed))
    }

    /// Whether a vehicle stands between two points. One that either point is in or on does not count.
    pub fn is_hull_between(&self, from: Vec3, to: Vec3) -> bool {
        let hides = |_, hull: &Collider| {
            let (pose, size) = (hull.position(), hull.shape().as_cuboid());
            let bears = |at: Vec3| {
                let local = pose.rotation.inverse() * (at - pose.translation);
                size.is_some_and(|it| local.xz().abs().cmple(it.half_extents.xz()).all())
            };
            matches!(Obstacle::of(hull), Obstacle::Vehicle(_)) && !bears(from) && !bears(to)
        };
        let filter = QueryFilter::new().predicate(&hides);
        self.rapier.cast_ray(&Ray::new(from, to - from), 1.0, true, filter).is_some()
    }

    /// The first of some things along a line, and how far off it is.
    pub fn first_among(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        is_among: impl Fn(Obstacle) -> bool,
    ) -> Option<(Obstacle, f32)> {
        let counts = |_, collider: &Collider| is_among(Obstacle::of(collider));
        let filter = QueryFilter::new().predicate(&counts);
        let (handle, metres) =
            self.rapier.cast_ray(&Ray::new(from, direction), range, true, filter)?;
        Some((Obstacle::of(&self.rapier.colliders[handle]), metres))
    }

    /// Whether Rapier has set a body aside because its state stopped being finite.
    pub fn has_quarantined(&self) -> bool {
        !self.rapier.quarantine().is_empty()
    }

    /// The vehicles whose hulls touched anything in the last step, in order.
    pub(crate) fn touching(&self) -> BTreeSet<StableId> {
        let pairs = self.rapier.contact_pairs().filter(|pair| pair.has_any_active_contact());
        let vehicle = |handle| match Obstacle::of(&self.rapier.colliders[handle]) {
            Obstacle::Vehicle(id) => Some(id),
            _ => None,
        };
        pairs.flat_map(|pair| [pair.collider1, pair.collider2]).filter_map(vehicle).collect()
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
