//! A player's input.

use bevy_ecs::prelude::*;
use dragnet_core::Checker;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Stance;

const WALK_SHARE: f32 = 0.45;
/// With no pedal down, the engine slows the vehicle like this much brake.
const ENGINE_BRAKE: f32 = 0.1;

/// What a player asks of his body. The default stands still, on foot or at the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Control {
    /// On foot: east and south, each from −1 to 1. A length of 1 is a run.
    pub walk: (f32, f32),
    /// At the wheel: from −1, full reverse, to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From −1, full left lock, to 1.
    pub steer: f32,
    /// The way that he points his weapon while he holds its trigger: east, up and south, each from −1 to 1.
    pub fire: Option<(f32, f32, f32)>,
    /// On foot: the stance to take. With none he keeps the one that he has.
    pub stance: Option<Stance>,
    /// On foot: the compass degrees to face. With none he faces the way that he goes.
    pub facing: Option<f32>,
}

/// Write it as a Bevy message, to do something once.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerRequest {
    /// Get into the nearest vehicle in reach. In one that stands, take the wheel.
    Enter,
    /// Get out.
    Leave,
    /// Take a weapon and magazines from the nearest stopped vehicle, body or stock in reach.
    Scavenge,
    /// Throw a stone ahead, which makes a noise where it lands.
    Throw,
    /// Open or shut the gate in reach. One that is locked must be forced, which is long and noisy.
    Open,
    /// Cut a gap in the fence in reach, or force a locked gate.
    Cut,
    /// Knock out the soldier in reach, from behind.
    TakeDown,
    /// Give up. Soldiers hold their fire for as long as he keeps still.
    Surrender,
    /// Tell the bots in earshot to follow him.
    Follow,
    /// Tell them to wait where they are.
    Wait,
    /// Tell them to go on by themselves.
    GoOn,
}

impl Default for Control {
    fn default() -> Self {
        Self::walking(0.0, 0.0)
    }
}

impl Control {
    /// Goes that way on foot, and brakes at the wheel.
    pub fn walking(east: f32, south: f32) -> Self {
        Self { walk: (east, south), ..Self::driving(0.0, 1.0, 0.0) }
    }

    /// Works a vehicle's controls, and stands still on foot.
    pub fn driving(throttle: f32, brake: f32, steer: f32) -> Self {
        Self { walk: (0.0, 0.0), throttle, brake, steer, fire: None, stance: None, facing: None }
    }

    /// What keys do on foot. The way is east and south, of any length.
    #[doc(hidden)]
    pub fn of_walking_keys(way: [f32; 2], is_running: bool) -> Self {
        let way = Vec2::from(way).normalize_or_zero() * if is_running { 1.0 } else { WALK_SHARE };
        Self::walking(way.x.clamp(-1.0, 1.0), way.y.clamp(-1.0, 1.0))
    }

    /// What keys do at the wheel.
    #[doc(hidden)]
    pub fn of_driving_keys([right, ahead]: [f32; 2], is_braking: bool) -> Self {
        let idle_brake = if ahead == 0.0 { ENGINE_BRAKE } else { 0.0 };
        Self::driving(ahead, if is_braking { 1.0 } else { idle_brake }, right)
    }

    /// The same, firing in a direction of any length: east, up and south.
    pub fn firing(self, direction: [f32; 3]) -> Self {
        let unit = Vec3::from(direction).normalize_or_zero().clamp(Vec3::NEG_ONE, Vec3::ONE);
        Self { fire: Some(unit.into()), ..self }
    }

    /// The same, in a stance.
    pub fn in_stance(self, stance: Stance) -> Self {
        Self { stance: Some(stance), ..self }
    }

    /// The same, facing so many compass degrees whichever way he goes.
    pub fn facing(self, degrees: f32) -> Self {
        Self { facing: Some(degrees.rem_euclid(360.0)), ..self }
    }

    /// Whether it neither moves nor fires.
    #[doc(hidden)]
    pub fn is_idle(&self) -> bool {
        self.walk == (0.0, 0.0) && self.throttle == 0.0 && self.fire.is_none()
    }

    /// Whether every figure is in its range.
    #[doc(hidden)]
    pub fn is_valid(&self) -> bool {
        Checker::run(|checker| self.check(checker)).is_empty()
    }

    #[doc(hidden)]
    pub fn check(&self, checker: &mut Checker) {
        for (field, figure) in [
            ("walk", self.walk.0),
            ("walk", self.walk.1),
            ("throttle", self.throttle),
            ("steer", self.steer),
        ] {
            checker.range(field, figure, -1.0..=1.0);
        }
        for figure in self.fire.into_iter().flat_map(<[f32; 3]>::from) {
            checker.range("fire", figure, -1.0..=1.0);
        }
        checker.range("brake", self.brake, 0.0..=1.0);
        checker.range("facing", self.facing.unwrap_or_default(), -360.0..=360.0);
    }
}
