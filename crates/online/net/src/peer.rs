//! Who is at the other end of a connection.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What a connection may see and do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Player(String),
    Spectator(String),
}

impl Role {
    pub fn name(&self) -> &str {
        let (Self::Player(name) | Self::Spectator(name)) = self;
        name
    }
}

#[derive(Component)]
pub(crate) struct Arrived(pub Role);

#[derive(Component)]
pub(crate) struct Admitted;

/// Neither replicon nor renet knows of him.
#[derive(Component)]
pub(crate) struct Browser;

/// On the server, on the entity of each client who plays, from when he has a body until he leaves.
#[derive(Component, Clone, Debug)]
pub struct Player(pub(crate) String);

impl Player {
    /// The name of his escapee.
    pub fn name(&self) -> &str {
        &self.0
    }
}
