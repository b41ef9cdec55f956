//! Bare Rapier with its stock ray-cast vehicle controller and a speed hold, and nothing else.

use dragnet_map::{CELL_M, Highways};
use glam::{Vec2, Vec3};
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

const SIDE_M: f32 = 12_800.0;
const CRUISE_SPEED: f32 = 13.9;
const REST_LENGTH_M: f32 = 0.5;
const WHEEL_RADIUS_M: f32 = 0.5;
const PER_ROW: usize = 144;
/// A convoy: each vehicle's mass, length, width and axles.
const KINDS: [(f32, f32, f32, u8); 6] = [UAZ, URAL, URAL, UAZ, (13_200.0, 6.74, 2.94, 6), UAZ];
const UAZ: (f32, f32, f32, u8) = (2_300.0, 4.03, 1.79, 2);
const URAL: (f32, f32, f32, u8) = (15_300.0, 7.37, 2.5, 3);
const GROUND: InteractionGroups = InteractionGroups::all().with_memberships(Group::GROUP_1);
/// As in Dragnet on a road, a hull is not tested against the ground.
const HULL: InteractionGroups = InteractionGroups::all()
    .with_memberships(Group::GROUP_2)
    .with_filter(Group::ALL.difference(Group::GROUP_1));

pub struct Baseline {
    world: PhysicsWorld,
    vehicles: Vec<DynamicRayCastVehicleController>,
}

impl Baseline {
    pub fn new(vehicles: usize) -> Self {
        let mut world = PhysicsWorld::new();
        dragnet_physics::tune_rapier(&mut world);
        let side = (SIDE_M / CELL_M) as usize + 1;
        let heights = Array2::from_fn(side, side, |row, column| {
            Highways::height(Vec2::new(column as f32, row as f32) * CELL_M - SIDE_M / 2.0)
        });
        let (scale, flags) = (Vec3::new(SIDE_M, 1.0, SIDE_M), HeightFieldFlags::FIX_INTERNAL_EDGES);
        let ground = ColliderBuilder::heightfield_with_flags(heights, scale, flags);
        world.insert_collider(ground.collision_groups(GROUND), None);
        let vehicles = (0..vehicles).map(|index| add_vehicle(&mut world, index)).collect();
        world.step();
        Self { world, vehicles }
    }

    pub fn step(&mut self) {
        let world = &mut self.world;
        // Rays that skip the hulls are the quickest.
        let filter =
            QueryFilter::new().groups(InteractionGroups::all().with_filter(Group::GROUP_1));
        for vehicle in &mut self.vehicles {
            let push = (CRUISE_SPEED - vehicle.current_vehicle_speed).clamp(-2.0, 2.0);
            let force = push * world.bodies[vehicle.chassis].mass() / vehicle.wheels().len() as f32;
            vehicle.wheels_mut().iter_mut().for_each(|wheel| wheel.engine_force = force);
            let queries = world.broad_phase.as_query_pipeline_mut(
                world.narrow_phase.query_dispatcher(),
                &mut world.bodies,
                &mut world.colliders,
                filter,
            );
            vehicle.update_vehicle(world.integration_parameters.dt, queries);
        }
        world.step();
    }

    /// The share of vehicles that are near their speed with every wheel on the ground.
    pub fn driving_fraction(&self) -> f64 {
        let is_driving = |vehicle: &&DynamicRayCastVehicleController| {
            (vehicle.current_vehicle_speed - CRUISE_SPEED).abs() < 2.0
                && vehicle.wheels().iter().all(|wheel| wheel.raycast_info().is_in_contact)
        };
        self.vehicles.iter().filter(is_driving).count() as f64 / self.vehicles.len() as f64
    }
}

/// It faces east, which is the controller's own forward.
fn add_vehicle(world: &mut PhysicsWorld, index: usize) -> DynamicRayCastVehicleController {
    let (mass, length, width, axles) = KINDS[index % KINDS.len()];
    let at = Vec2::new(
        (index % PER_ROW) as f32 * 60.0 - 5_500.0,
        (index / PER_ROW) as f32 * 160.0 + 1.0,
    );
    let above = Vec3::new(at.x, Highways::height(at) + REST_LENGTH_M + WHEEL_RADIUS_M, at.y);
    let body = RigidBodyBuilder::dynamic().translation(above).can_sleep(false);
    let hull =
        ColliderBuilder::cuboid(length / 2.0, 0.3, width / 2.0).mass(mass).collision_groups(HULL);
    let mut vehicle = DynamicRayCastVehicleController::new(world.insert(body, hull).0);
    let wheels = f32::from(2 * axles);
    let tuning = WheelTuning {
        suspension_stiffness: 80.0 / wheels,
        suspension_compression: 9.0 / wheels,
        suspension_damping: 9.0 / wheels,
        max_suspension_force: 10.0 * mass,
        side_friction_stiffness: 4.0 / wheels,
        ..WheelTuning::default()
    };
    for axle in 0..axles {
        for side in [-0.45, 0.45] {
            let ahead = 0.7 * (f32::from(axle) / f32::from(axles - 1) - 0.5);
            let mount = Vec3::new(ahead * length, 0.0, side * width);
            vehicle.add_wheel(mount, Vec3::NEG_Y, Vec3::Z, REST_LENGTH_M, WHEEL_RADIUS_M, &tuning);
        }
    }
    vehicle
}
