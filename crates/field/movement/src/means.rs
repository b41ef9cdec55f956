//! What someone can get through, besides open ground.

use dragnet_map::{BarrierKind, Block, GateState, Solids};
use serde::{Deserialize, Serialize};

/// The metres of walking that each is worth. Noisy work counts for more than its time.
const OPENING_M: f32 = 6.0;
const CUTTING_M: f32 = 120.0;
const FORCING_M: f32 = 250.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Means {
    /// He opens a gate that is only shut.
    #[default]
    Hands,
    /// He opens a locked one too.
    Keys,
    /// He cuts a fence or forces a lock, where that is his best way.
    Force,
}

impl Means {
    /// What it costs him to get through a gate, or a fence that `can_be_cut`. `None` if he cannot.
    pub(crate) fn toll(self, solids: Solids, gate: Option<u32>, can_be_cut: bool) -> Option<f32> {
        match (gate.map(|gate| solids.gate_state(gate)), self) {
            (Some(GateState::Open), _) => Some(0.0),
            (Some(GateState::Shut), _) | (Some(GateState::Locked), Self::Keys) => Some(OPENING_M),
            (Some(GateState::Locked), Self::Force) => Some(FORCING_M),
            (None, Self::Force) if can_be_cut => Some(CUTTING_M),
            _ => None,
        }
    }

    pub(crate) fn gets_through(self, solids: Solids, block: &Block) -> bool {
        self.toll(solids, block.gate, block.barrier() == Some(BarrierKind::Fence)).is_some()
    }
}
