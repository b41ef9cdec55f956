//! The catalog's weapons, gun mounts and shooting skills.

use dragnet_core::Seconds;
use serde::{Deserialize, Serialize};

/// One that is carried is an item of the same name too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    /// The item that it is loaded from.
    pub magazine: String,
    /// The farthest that anyone opens fire with it.
    pub range: f32,
    pub rounds_per_minute: f32,
    pub burst: u32,
    pub reload_time: Seconds,
    /// The farthest that a round strays from the aim, in milliradians.
    pub dispersion: f32,
    /// The share of a person's health that an average hit takes.
    pub damage: f32,
    /// Whether it harms an armoured vehicle.
    #[serde(default)]
    pub piercing: bool,
    /// The metres that a shot is heard over open ground.
    #[serde(default = "rifle_loudness")]
    pub loudness: f32,
}

fn rifle_loudness() -> f32 {
    800.0
}

/// A vehicle's gun, which is fired from its `gun` seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mount {
    pub weapon: String,
    /// A full load, beside the one that is in the gun.
    pub magazines: u32,
    /// Degrees a second.
    pub slew: f32,
    /// The whole width that it turns through, in degrees, about straight ahead.
    pub arc: f32,
    /// A second weapon, which is fired only at armour, and the rounds for it.
    #[serde(default)]
    pub cannon: Option<String>,
    #[serde(default)]
    pub shells: u32,
}

/// How well someone shoots. It changes nothing of how far he sees, or through what.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// From picking a target to the first round.
    pub reaction_time: Seconds,
    pub burst_pause: Seconds,
    /// Times the weapon's own.
    pub dispersion: f32,
    /// The degrees through which he sweeps an idle gun.
    #[serde(default)]
    pub sweep: f32,
    /// How many times as fast he notices what his gun points towards.
    #[serde(default = "usual")]
    pub alertness: f32,
}

pub(crate) fn usual() -> f32 {
    1.0
}
