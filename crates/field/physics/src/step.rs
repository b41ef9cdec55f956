//! One tick of physics: wheels push, Rapier integrates, and the results are copied out.

use arrayvec::ArrayVec;
use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    GameEvent, Label, Log, RegisterState, StableId, TICK_S, Think, Tick, TickSystems, Workers,
};
use glam::{Mat3, Vec3};
use rapier3d::prelude::{InteractionGroups, PhysicsWorld, RigidBody};
use serde::{Deserialize, Serialize};

use crate::batch::Input;
use crate::chassis::{MAX_CENTRE_OF_MASS_M, MAX_WHEELS};
use crate::impacts::report_impacts;
use crate::lanes::LANES;
use crate::sleep::{allow_sleep, is_parked};
use crate::space::Body;
use crate::wheels::{Wrench, push};
use crate::{Chassis, Condition, Controls, Ground, Motion, Odometer, Space, Wheels};

/// What Rapier may add to a tick's travel, in pushing two bodies apart.
const SEPARATION_M: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Wheels>("wheels").insert_state_resource("jumped", Jumped::default());
    let systems = (push_by_wheels.pipe(integrate), report_impacts, copy_motion);
    app.add_systems(Tick, systems.chain().in_set(TickSystems::Physics));
}

/// A vehicle that has moved further in one tick than its velocity could carry it. There must be none.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Jumped(pub Option<StableId>);

type Rolling<'a> =
    (&'a Body, &'a Chassis, &'a Motion, (&'a Controls, &'a Condition), &'a mut Wheels);

/// What its wheels do to a body in this tick.
#[derive(Clone, Copy)]
struct Push {
    body: Body,
    wrench: Wrench,
    groups: InteractionGroups,
    is_parked: bool,
}

/// A vehicle that is awake, and then what its wheels do.
struct Job<'a> {
    chassis: &'a Chassis,
    motion: &'a Motion,
    controls: Controls,
    wheels: &'a mut Wheels,
    push: Push,
}

/// In order of ID.
fn push_by_wheels(
    mut vehicles: Query<Rolling>,
    space: Res<Space>,
    ground: Res<Ground>,
    workers: Res<Workers>,
) -> Vec<Option<Push>> {
    let bodies = &space.rapier.bodies;
    let mut by_axles: [Vec<Job>; MAX_WHEELS / 2 + 1] = Default::default();
    for (&body, chassis, motion, (&controls, &condition), wheels) in &mut vehicles {
        let is_parked = is_parked(controls, condition, &wheels);
        if !(is_parked && bodies[body.rigid].is_sleeping()) {
            let (wrench, groups) = Default::default();
            let (controls, wheels) = (condition.allow(controls), wheels.into_inner());
            let push = Push { body, wrench, groups, is_parked };
            by_axles[chassis.mounts.len() / 2].push(Job {
                chassis,
                motion,
                controls,
                wheels,
                push,
            });
        }
    }
    let mut batches: Vec<_> = by_axles.iter_mut().flat_map(|all| all.chunks_mut(LANES)).collect();
    workers.for_each_by(1, &mut batches, |jobs| {
        let mut batch = ArrayVec::<_, LANES>::new();
        for &mut Job { chassis, motion, controls, ref mut wheels, push } in jobs.iter_mut() {
            let inverse_inertia = inverse_inertia(&bodies[push.body.rigid]);
            batch.push((Input { chassis, motion, inverse_inertia, controls }, &mut **wheels));
        }
        let wrenches = push(&mut { batch }, &ground.0);
        for (job, wrench) in jobs.iter_mut().zip(wrenches) {
            (job.push.wrench, job.push.groups) = (wrench, job.wheels.clearance.groups());
        }
    });
    // No body ever leaves Rapier, so their handles are dense, and in order of ID.
    let mut pushes = vec![None; if batches.is_empty() { 0 } else { bodies.len() }];
    for Job { push, .. } in by_axles.iter().flatten() {
        pushes[push.body.rigid.into_raw_parts().0 as usize] = Some(*push);
    }
    pushes
}

fn inverse_inertia(body: &RigidBody) -> Mat3 {
    let m = body.mass_properties().effective_world_inv_inertia;
    Mat3::from_cols_array(&[m.m11, m.m12, m.m13, m.m12, m.m22, m.m23, m.m13, m.m23, m.m33])
}

fn integrate(In(pushes): In<Vec<Option<Push>>>, world: &mut World) {
    let workers = world.resource::<Workers>().clone();
    world.resource_scope(|world, space: Mut<Space>| {
        let space = space.into_inner();
        // The thread that steps the bodies pushes them too, so that they stay in its cache.
        let step = || {
            pushes.iter().flatten().for_each(|push| push.apply(&mut space.rapier));
            space.step();
        };
        workers.join(pushes.len(), step, || world.run_schedule(Think));
    });
}

impl Push {
    fn apply(&self, rapier: &mut PhysicsWorld) {
        if rapier.colliders[self.body.hull].collision_groups() != self.groups {
            rapier.colliders[self.body.hull].set_collision_groups(self.groups);
        }
        // Forces, unlike impulses, are spread over Rapier's substeps as gravity is, so the two cancel.
        let rigid = &mut rapier.bodies[self.body.rigid];
        allow_sleep(rigid, self.is_parked);
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(self.wrench.force, false);
        rigid.add_torque(self.wrench.torque, false);
    }
}

type Copied<'a> = (&'a StableId, Option<&'a Label>, &'a Body, &'a mut Motion, &'a mut Odometer);

fn copy_motion(
    mut vehicles: Query<Copied>,
    space: Res<Space>,
    mut jumped: ResMut<Jumped>,
    mut log: Log,
) {
    let mut overturned = Vec::new();
    for (&id, label, body, mut motion, mut odometer) in &mut vehicles {
        let rigid = &space.rapier.bodies[body.rigid];
        if motion.velocity == Vec3::ZERO && rigid.is_sleeping() {
            continue;
        }
        let now = Motion::of(rigid);
        let moved = now.position.distance(motion.position);
        if moved > SEPARATION_M
            && moved > SEPARATION_M + TICK_S * top_speed(&now).max(top_speed(&motion))
        {
            jumped.0 = jumped.0.max(Some(id));
        }
        if now.is_overturned() && !motion.is_overturned() {
            overturned.extend(label.map(|label| (id, label.0.clone())));
        }
        odometer.0 += f64::from(moved);
        *motion = now;
    }
    overturned.sort();
    overturned.into_iter().for_each(|(_, who)| log.record(GameEvent::VehicleOverturned { who }));
}

/// The fastest that a chassis's origin can be going, since it swings about the centre of mass.
fn top_speed(motion: &Motion) -> f32 {
    motion.velocity.length() + motion.spin.length() * MAX_CENTRE_OF_MASS_M
}
