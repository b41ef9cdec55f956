//! Doors, gates and whatever else comes and goes while a round runs.

use bevy_ecs::prelude::*;
use dragnet_map::Block;
use serde::{Deserialize, Serialize};

/// An upright box that a `PlaceObstacle` has put in the world.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedObstacle {
    /// The name that it was given.
    pub name: String,
    /// The ground under its middle.
    pub position: [f32; 3],
    /// Width, height and length.
    pub size: [f32; 3],
    /// The unit vector that its length lies along, as x and z.
    pub heading: [f32; 2],
}

impl PlacedObstacle {
    #[doc(hidden)]
    pub fn block(&self) -> Block {
        Block::obstacle(self.position.into(), self.heading.into(), self.size.into())
    }
}
