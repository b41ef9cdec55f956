//! The vehicles whose wheels are worked out together.

use glam::Mat3;

use crate::lanes::LANES;
use crate::{Chassis, Controls, Motion};

/// What the wheels of one vehicle go by in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub chassis: &'a Chassis,
    pub motion: &'a Motion,
    pub inverse_inertia: Mat3,
    pub controls: Controls,
}

/// A vehicle for each lane. In these, `controls.steer` is where the steering stands.
pub(crate) type Batch<'a> = [Input<'a>; LANES];
