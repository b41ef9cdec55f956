//! What the world looks like: enough to draw it, and nothing of anyone's mind.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{BodyKind, Life, Stance};

/// Who or what something is. It never changes.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// Unique within a round.
    pub id: u64,
    /// The name that scripts and the journal use.
    pub name: String,
    /// Vehicle or person.
    pub kind: BodyKind,
    /// Its name in the catalog, such as `bmp1` or `rifleman`, or else `escapee`, `dog`, `flare`,
    /// `helicopter` or `search_helicopter`.
    pub model: String,
}

/// Where something is at one tick. For a rider that is within his vehicle.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The ground under its middle.
    pub position: [f32; 3],
    /// A unit quaternion, as x, y, z and w. Forward is −Z.
    pub rotation: [f32; 4],
    /// Where the steering stands, from −1 on the left to 1.
    pub steer: f32,
    /// The radians that its gun is turned to the right.
    pub turret: f32,
    /// The unit vector that a person points his weapon along, in world space, while he has it up.
    #[serde(default)]
    pub aim: Option<[f32; 3]>,
}

/// What anyone could tell by looking.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Looks {
    /// A wreck, or a person who is dead, unconscious or a prisoner.
    pub is_down: bool,
    /// A person's.
    pub life: Option<Life>,
    /// Where a round that he has only just fired ended.
    pub shot: Option<[f32; 3]>,
    /// The [`Identity::id`] of the vehicle that a person is in.
    pub riding: Option<u64>,
    /// That of a person on foot.
    #[serde(default)]
    pub stance: Option<Stance>,
    /// Whether a soldier's torch or a vehicle's headlights are on, or an aircraft's rotor turns.
    #[serde(default)]
    pub has_light: bool,
    /// Whether a person is putting a magazine in.
    #[serde(default)]
    pub is_reloading: bool,
    /// Where the light of a searchlight or a flare falls: the end of its beam, or the middle of its pool.
    #[serde(default)]
    pub beam: Option<[f32; 3]>,
}

/// One vehicle or person, to be drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub identity: Identity,
    pub pose: Pose,
    pub looks: Looks,
}

impl Figure {
    pub fn is_escapee(&self) -> bool {
        self.identity.model == "escapee"
    }
}

impl Looks {
    /// The metres from a person's feet to his eyes, as a client draws him.
    #[doc(hidden)]
    pub fn eye_height(&self) -> f32 {
        match self.stance {
            Some(Stance::Crouched) => 1.0,
            Some(Stance::Prone) => 0.3,
            _ => 1.6,
        }
    }

    /// The height that a player aims at.
    #[doc(hidden)]
    pub fn chest_height(&self) -> f32 {
        0.75 * self.eye_height()
    }
}
