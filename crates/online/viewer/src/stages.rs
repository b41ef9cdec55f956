//! The order of a frame.

use bevy::prelude::*;

/// The viewer's stages within a frame, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum ViewerSystems {
    Input,
    Camera,
    Draw,
}
