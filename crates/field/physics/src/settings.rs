//! Where Rapier's settings differ from its defaults.

use dragnet_core::TICK_S;
use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

pub const GRAVITY: f32 = 9.81;
/// Positions are f32, so far from the origin more substeps would round slow motion away.
const SUBSTEPS: usize = 2;
/// Rapier leaves a box in its broad phase alone until its collider has moved 4% of this. At the
/// default of 1 m, a driving vehicle's would be filed again at every tick.
pub(crate) const LENGTH_UNIT_M: f32 = 128.0;

/// The benchmark's baseline gets these too.
pub fn tune_rapier(rapier: &mut PhysicsWorld) {
    rapier.gravity = Vec3::NEG_Y * GRAVITY;
    let settings = &mut rapier.integration_parameters;
    settings.dt = TICK_S;
    settings.num_solver_iterations = SUBSTEPS;
    // No hull is thin or fast enough to pass through anything within a tick.
    settings.max_ccd_substeps = 0;
    settings.length_unit = LENGTH_UNIT_M;
    // The other lengths that are counted in that unit stay what they were in metres.
    settings.normalized_allowed_linear_error /= LENGTH_UNIT_M;
    settings.normalized_max_corrective_velocity /= LENGTH_UNIT_M;
    settings.normalized_prediction_distance /= LENGTH_UNIT_M;
    settings.normalized_max_linear_velocity /= LENGTH_UNIT_M;
    settings.normalized_contact_recycle_distance /= LENGTH_UNIT_M;
}
