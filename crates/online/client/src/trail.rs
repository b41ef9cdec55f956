//! Turns poses at ticks into smooth transforms.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use dragnet_core::TICK_S;
use dragnet_sim::{Figure, Identity, Pose};

use crate::{Landscape, Playback, Shape};

const POSES_KEPT: usize = 8;
/// Anything faster is a teleport or a respawn.
const TOP_SPEED: f32 = 100.0;

/// Where a vehicle's moving parts are, within the vehicle. A person has none.
#[derive(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Parts {
    /// Each at its hub, steered and rolled, in the order of [`Shape::wheels`]. The axle is X.
    pub wheels: Vec<Transform>,
    /// At the gunner's seat, turned as the gun is.
    pub turret: Option<Transform>,
    rolled_m: f32,
}

/// How fast a view entity moves, in world space and in metres a second. A rider's is his vehicle's.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyVelocity(pub Vec3);

/// How a figure stands between two ticks.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub transform: Transform,
    pub velocity: Vec3,
    pub steer: f32,
}

/// The last few poses, oldest first.
#[derive(Component, Default)]
pub(crate) struct Trail {
    poses: VecDeque<(u64, Pose)>,
    riding: Option<u64>,
    /// For the player's own body or vehicle, in place of the poses.
    pub predicted: Option<Moment>,
}

/// The view entities of a run or a recording, by ID.
#[derive(Resource, Default)]
pub(crate) struct Cast(BTreeMap<u64, Entity>);

impl Trail {
    pub fn is_empty(&self) -> bool {
        self.poses.is_empty()
    }

    pub fn extend(&mut self, tick: u64, pose: Pose, riding: Option<u64>) {
        // A rider's poses are in another frame of reference.
        if std::mem::replace(&mut self.riding, riding) != riding {
            self.poses.clear();
        }
        self.poses.retain(|known| known.0 < tick);
        self.poses.drain(..(self.poses.len() + 1).saturating_sub(POSES_KEPT));
        self.poses.push_back((tick, pose));
    }

    /// With the turn of its turret.
    fn at(&self, ticks: f64) -> Option<(Moment, Quat)> {
        let next = self
            .poses
            .partition_point(|known| (known.0 as f64) < ticks)
            .min(self.poses.len().checked_sub(1)?);
        let ((from_tick, from), (to_tick, to)) =
            (self.poses[next.saturating_sub(1)], self.poses[next]);
        let share = ((ticks - from_tick as f64) / (to_tick - from_tick).max(1) as f64)
            .clamp(0.0, 1.0) as f32;
        let transform =
            Transform::from_translation(Vec3::from(from.position).lerp(to.position.into(), share))
                .with_rotation(
                    Quat::from_array(from.rotation).lerp(Quat::from_array(to.rotation), share),
                );
        let turret =
            Quat::from_rotation_y(-from.turret).lerp(Quat::from_rotation_y(-to.turret), share);
        let seconds = (to_tick - from_tick).max(1) as f32 * TICK_S;
        let velocity = (Vec3::from(to.position) - Vec3::from(from.position)) / seconds;
        let velocity = if velocity.length() <= TOP_SPEED { velocity } else { Vec3::ZERO };
        let moment = Moment { transform, velocity, steer: from.steer.lerp(to.steer, share) };
        Some((self.predicted.unwrap_or(moment), turret))
    }
}

pub(crate) fn trail_bundle(identity: &Identity) -> impl Bundle + use<> {
    let name = Name::new(identity.name.clone());
    (name, Transform::default(), BodyVelocity::default(), Trail::default(), Parts::default())
}

/// Makes the view entities those of a frame.
pub(crate) fn show_frame(world: &mut World, tick: u64, figures: &[Figure]) {
    let mut gone = std::mem::take(&mut world.resource_mut::<Cast>().0);
    let mut cast = BTreeMap::new();
    for Figure { identity, pose, looks } in figures {
        let known = gone.remove(&identity.id).filter(|&entity| world.get_entity(entity).is_ok());
        let entity = known.unwrap_or_else(|| {
            world.spawn((identity.clone(), *pose, looks.clone(), trail_bundle(identity))).id()
        });
        cast.insert(identity.id, entity);
        let mut entity = world.entity_mut(entity);
        entity.get_mut::<Pose>().map(|mut shown| shown.set_if_neq(*pose));
        entity.get_mut::<dragnet_sim::Looks>().map(|mut shown| shown.set_if_neq(looks.clone()));
        if let Some(mut trail) = entity.get_mut::<Trail>() {
            trail.extend(tick, *pose, looks.riding);
        }
    }
    gone.into_values().for_each(|entity| _ = world.try_despawn(entity));
    world.insert_resource(Cast(cast));
}

type Placing<'a> = (&'a mut Transform, &'a mut BodyVelocity, &'a mut Parts);

pub(crate) fn place_figures(
    mut figures: Query<(&Identity, &Trail, Placing)>,
    playback: Res<Playback>,
    landscape: Res<Landscape>,
) {
    let mut vehicles = BTreeMap::new();
    for (identity, trail, (mut transform, mut velocity, mut parts)) in
        figures.iter_mut().filter(|figure| figure.1.riding.is_none())
    {
        let Some((now, turret)) = trail.at(playback.ticks) else { continue };
        if let Some(shape) = landscape.shape_of(identity) {
            let moved = now.transform.translation - transform.translation;
            parts.rolled_m += moved.dot(*now.transform.forward());
            parts.arrange(shape, now.steer, turret);
            vehicles.insert(identity.id, now);
        }
        transform.set_if_neq(now.transform);
        velocity.set_if_neq(BodyVelocity(now.velocity));
    }
    for (_, trail, (mut transform, mut velocity, _)) in &mut figures {
        if let Some((vehicle, (seat, _))) =
            trail.riding.and_then(|vehicle| vehicles.get(&vehicle).zip(trail.at(playback.ticks)))
        {
            transform.set_if_neq(vehicle.transform * seat.transform);
            velocity.set_if_neq(BodyVelocity(vehicle.velocity));
        }
    }
}

impl Parts {
    fn arrange(&mut self, shape: &Shape, steer: f32, turret: Quat) {
        self.rolled_m %= std::f32::consts::TAU * shape.wheel_radius;
        let roll = Quat::from_rotation_x(-self.rolled_m / shape.wheel_radius);
        self.wheels.clear();
        self.wheels.extend(shape.wheels.iter().map(|wheel| {
            Transform::from_translation(wheel.hub)
                .with_rotation(Quat::from_rotation_y(-steer * wheel.full_lock) * roll)
        }));
        self.turret = shape.gun.map(|seat| Transform::from_translation(seat).with_rotation(turret));
    }
}
