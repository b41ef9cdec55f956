//! Puts a vehicle into the world, and takes it out.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld};
use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use rapier3d::prelude::*;

use crate::impacts::Touches;
use crate::space::Body;
use crate::{
    Chassis, ChassisSpec, Condition, Controls, Ground, Motion, Obstacle, Odometer, Space,
    UprightBox, Wheels,
};

const HULL_FRICTION: f32 = 0.4;
/// How far above a start the ground under its wheels is looked for.
const SETTLE_REACH_M: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_rebuilt::<Body>("body").register_state::<Motion>("motion");
    app.register_state::<Chassis>("chassis").register_state::<Odometer>("odometer");
    app.register_state::<Controls>("controls").register_state::<Condition>("condition");
}

/// Stands a vehicle on its wheels at a point on the ground, braked.
pub fn spawn_chassis(world: &mut World, chassis: Chassis, at: Vec3, heading: Vec2) -> Entity {
    let entity = world.spawn_with_id(());
    let chassis = world.resource_mut::<Space>().share(chassis);
    let spec = &chassis.spec;
    let map = &world.resource::<Ground>().0;
    let ground = |ahead: f32, right: f32| {
        let offset = heading * ahead + heading.perp() * right;
        let above = at + Vec3::new(offset.x, SETTLE_REACH_M, offset.y);
        map.ground_below(above)
    };
    let (front, back) = (ground(spec.length / 3.0, 0.0), ground(-spec.length / 3.0, 0.0));
    let across = ground(0.0, spec.gauge / 2.0) - ground(0.0, -spec.gauge / 2.0);
    let backward = (back - front).normalize();
    let up = backward.cross(across).normalize();
    let rotation = Quat::from_mat3(&Mat3::from_cols(up.cross(backward), up, backward)).normalize();
    let position = at.with_y(at.y.max(front.y.midpoint(back.y)));

    let motion =
        Motion { position, rotation, velocity: Vec3::ZERO, spin: Vec3::ZERO, mass: spec.mass };
    let body = insert_body(world, entity, spec, &motion);
    let state = (Controls::PARKED, Condition::Sound, Odometer::default(), Touches::default());
    world.entity_mut(entity).insert((body, motion, Wheels::new(&chassis), chassis, state));
    entity
}

impl ChassisSpec {
    fn hull_size(&self) -> Vec3 {
        Vec3::new(self.width, self.height - self.ground_clearance, self.length)
    }

    fn hull_centre(&self) -> Vec3 {
        Vec3::Y * (self.ground_clearance + self.hull_size().y / 2.0)
    }

    /// About its own axes, with no payload.
    pub(crate) fn inertia(&self) -> Vec3 {
        let squares = self.hull_size() * self.hull_size();
        (squares.yzx() + squares.zxy()) * self.mass / 12.0
    }

    /// The hull of one that stands level.
    pub fn hull_at(&self, at: Vec3, heading: Vec2) -> UprightBox {
        UprightBox { centre: at + self.hull_centre(), heading, half_size: self.hull_size() / 2.0 }
    }
}

/// Takes a vehicle out of the physical world for good.
pub fn remove_chassis(world: &mut World, vehicle: Entity) {
    if let Some(&body) = world.get::<Body>(vehicle) {
        world.resource_mut::<Space>().fix(body, None);
        world.entity_mut(vehicle).remove::<(Motion, Odometer)>();
    }
}

/// Puts a body into Rapier: at its spawn, or as a save had it.
pub(crate) fn insert_body(
    world: &mut World,
    entity: Entity,
    spec: &ChassisSpec,
    motion: &Motion,
) -> Body {
    let (size, hull_centre, inertia) = (spec.hull_size(), spec.hull_centre(), spec.inertia());
    let centre_of_mass = Vec3::Y * spec.centre_of_mass_height - hull_centre;
    let hull = ColliderBuilder::new(world.resource_mut::<Space>().hull_shape(size / 2.0))
        .translation(hull_centre)
        .friction(HULL_FRICTION)
        .mass_properties(MassProperties::new(centre_of_mass, spec.mass, inertia))
        .user_data(world.id_of(entity).map_or(0, |id| Obstacle::Vehicle(id).to_tag()));
    // It is allowed to sleep only while it is parked.
    let rigid = RigidBodyBuilder::dynamic()
        .pose(Pose::from_parts(motion.position, motion.rotation))
        .can_sleep(false);

    let rigid = rigid
        .linvel(motion.velocity)
        .angvel(motion.spin)
        .additional_mass((motion.mass - spec.mass).max(0.0));

    let mut space = world.resource_mut::<Space>();
    let (rigid, hull) = space.rapier.insert(rigid, hull);
    space.show_to_queries(hull);
    Body { rigid, hull }
}

/// Sets the mass that a vehicle carries on top of its own.
#[derive(bevy_ecs::system::SystemParam)]
pub struct Payloads<'w, 's> {
    bodies: Query<'w, 's, &'static Body>,
    space: ResMut<'w, Space>,
}

impl Payloads<'_, '_> {
    pub fn set(&mut self, vehicle: Entity, mass: f32) {
        if let Ok(&Body { rigid, .. }) = self.bodies.get(vehicle) {
            self.space.rapier.bodies[rigid].set_additional_mass(mass, true);
        }
    }
}
