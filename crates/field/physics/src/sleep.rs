//! Lets a parked vehicle sleep once it is still, so that neither its wheels nor Rapier do any work.
//!
//! It keeps the force that its wheels last gave it. So when a crash wakes it in the middle of a
//! step, they still bear its weight.

use rapier3d::prelude::{RigidBody, RigidBodyActivation};

use crate::settings::LENGTH_UNIT_M;
use crate::{Condition, Controls, Wheels};

/// Rapier takes a body to be still while no point of it is twice as fast as this.
const STILL_SPEED: f32 = 0.001;

/// Whether the wheels will do at the next tick what they do at this.
pub(crate) fn is_parked(controls: Controls, condition: Condition, wheels: &Wheels) -> bool {
    let is_braked = controls.throttle == 0.0 && controls.brake >= 1.0;
    (is_braked || condition != Condition::Sound) && wheels.steer() == controls.steer
}

pub(crate) fn allow_sleep(body: &mut RigidBody, is_allowed: bool) {
    let (present, wanted) =
        (body.activation().normalized_linear_threshold, STILL_SPEED / LENGTH_UNIT_M);
    let must_change = if is_allowed { present != wanted } else { present > 0.0 };
    if must_change {
        *body.activation_mut() = match is_allowed {
            true => {
                let mut activation = RigidBodyActivation::active();
                activation.normalized_linear_threshold = wanted;
                activation
            }
            false => RigidBodyActivation::cannot_sleep(),
        };
    }
}
