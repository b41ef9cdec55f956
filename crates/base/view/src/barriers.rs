//! What has become of the map's gates and barriers in play.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_map::GateState;
use serde::{Deserialize, Serialize};

/// The gates and barriers that are not as the round began. A player on a server has them as he last noticed them.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BarrierStatus {
    /// Each gate that is not in its first state, by its index among the map's gates.
    pub gates: BTreeMap<u32, GateState>,
    /// The middle of each panel that has been cut or broken, as x and z.
    pub gaps: Vec<[f32; 2]>,
}
