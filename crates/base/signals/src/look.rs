//! Where a group has looked.

use std::f32::consts::TAU;

use dragnet_core::Ticks;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// One moment at which a group saw no escapee.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub time: Ticks,
    pub at: Vec2,
    pub arcs: Arcs,
    #[serde(default)]
    pub aid: Aid,
}

/// What a look was made with. Each figure is the metres that it reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Aid {
    #[default]
    None,
    /// A searchlight on the ground.
    Beam(f32),
    /// A flare or an aircraft, neither of which shows much in a wood.
    Overhead(f32),
    /// A dog's nose.
    Scent(f32),
}

/// Which sixteenths of the horizon somebody faced, as one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arcs(pub u16);

impl Arcs {
    pub const ALL: Self = Self(u16::MAX);
    const RADIANS: f32 = TAU / u16::BITS as f32;

    /// Those whose middle direction passes a test.
    pub fn of(is_faced: impl Fn(Vec2) -> bool) -> Self {
        let faced =
            (0..u16::BITS).filter(|&arc| is_faced(Vec2::from_angle(arc as f32 * Self::RADIANS)));
        Self(faced.map(|arc| 1 << arc).sum())
    }

    pub fn contains(self, direction: Vec2) -> bool {
        let arc = (direction.to_angle() / Self::RADIANS).round() as i32;
        self.0 >> arc.rem_euclid(u16::BITS as i32) & 1 == 1
    }
}
