//! The catalog's weapons, gun mounts and shooting skills.

use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

use crate::Catalog;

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

fn usual() -> f32 {
    1.0
}

impl Weapon {
    pub(crate) fn check(&self, checker: &mut Checker, catalog: &Catalog) {
        let magazines = catalog.items.iter().filter(|item| item.1.rounds > 0).map(|item| item.0);
        checker.one_of("magazine", ("item with rounds", &self.magazine), magazines);
        checker.range("range", self.range, 1.0..=3000.0);
        checker.range("rounds_per_minute", self.rounds_per_minute, 1.0..=3600.0);
        checker.range("burst", self.burst, 1..=100);
        checker.range("reload_time", self.reload_time.0, 0.0..=600.0);
        checker.range("dispersion", self.dispersion, 0.0..=200.0);
        checker.range("damage", self.damage, 0.0..=100.0);
        checker.range("loudness", self.loudness, 0.0..=10_000.0);
    }
}

impl Mount {
    pub(crate) fn check(&self, checker: &mut Checker, catalog: &Catalog) {
        checker.one_of("weapon", ("weapon", &self.weapon), catalog.weapons.keys());
        checker.range("magazines", self.magazines, 0..=1000);
        let piercing = catalog.weapons.iter().filter(|it| it.1.piercing).map(|it| it.0);
        if let Some(cannon) = &self.cannon {
            checker.one_of("cannon", ("piercing weapon", cannon), piercing);
        }
        checker.range("shells", self.shells, 0..=1000);
        checker.range("slew", self.slew, 1.0..=720.0);
        checker.range("arc", self.arc, 1.0..=360.0);
    }
}

impl Profile {
    pub(crate) fn check(checker: &mut Checker, profile: &Self) {
        checker.range("reaction_time", profile.reaction_time.0, 0.0..=60.0);
        checker.range("burst_pause", profile.burst_pause.0, 0.0..=60.0);
        checker.range("dispersion", profile.dispersion, 0.0..=4.0);
        checker.range("sweep", profile.sweep, 0.0..=360.0);
        checker.range("alertness", profile.alertness, 0.1..=10.0);
    }
}
