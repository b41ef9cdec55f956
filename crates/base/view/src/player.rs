//! What only a player knows of his own body.

use bevy_ecs::prelude::*;
use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Life, Stance};

/// A player's health and ammunition, for his HUD.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerStatus {
    /// Whether he lives and is free.
    pub life: Life,
    /// From 1, unhurt, down to 0.
    pub health: f32,
    /// The catalog's name for his seat's gun, or else for the weapon that he carries.
    pub weapon: Option<String>,
    /// The rounds that are in it.
    pub loaded: u32,
    /// Those, and the ones in his magazines.
    pub rounds: u32,
    /// Whether he is putting a magazine in.
    pub is_reloading: bool,
    /// What he is doing to a gate, a fence or a soldier.
    #[serde(default)]
    pub work: Option<WorkStatus>,
    /// Whether he carries a soldier's radio.
    #[serde(default)]
    pub has_radio: bool,
    /// Whether he has given up, and is waiting to be taken.
    #[serde(default)]
    pub has_surrendered: bool,
    /// Whether he is an inmate, and his fellows stand ready behind the warders.
    #[serde(default)]
    pub are_others_in_place: bool,
}

/// Work that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkStatus {
    /// What it is.
    pub kind: Work,
    /// Until it is done, if he keeps at it.
    pub seconds_left: f32,
}

/// What someone can do to a gate, a fence or a soldier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Work {
    /// A gate that is not locked.
    Opening,
    /// An open gate.
    Shutting,
    /// A locked gate, which is noisy.
    Forcing,
    /// A fence.
    Cutting,
    /// A soldier, from behind.
    TakingDown,
}

/// What a player's input moves, exactly enough for his client to work out the next ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mover {
    OnFoot { at: Vec3, heading: Vec2, stance: Stance },
    Driving(Drive),
}

/// The state of a vehicle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    /// Its `Identity::id`.
    pub vehicle: u64,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
    pub steer: f32,
    /// What each tyre pushed with on the last tick.
    pub impulses: Vec<Vec2>,
}
