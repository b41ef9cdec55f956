//! How hard a mission is.

use dragnet_core::Checker;
use serde::{Deserialize, Serialize};

/// It sets the soldiers' skill, and which lines and reserves are in play. It never changes what HQ knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difficulty {
    /// Soldiers are slow to notice, and shoot badly.
    Easy,
    /// They are as the catalog says.
    #[default]
    Normal,
    /// They are quick and accurate.
    Hard,
}

impl Difficulty {
    /// Whether a line or a reserve that lists these is in play. One that has no list always is.
    #[doc(hidden)]
    pub fn is_among(self, listed: &Option<Vec<Self>>) -> bool {
        listed.as_ref().is_none_or(|it| it.contains(&self))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkillRules {
    pub easy: f32,
    pub normal: f32,
    pub hard: f32,
}

impl SkillRules {
    pub(crate) fn at(&self, difficulty: Difficulty) -> f32 {
        match difficulty {
            Difficulty::Easy => self.easy,
            Difficulty::Normal => self.normal,
            Difficulty::Hard => self.hard,
        }
    }

    pub(crate) fn check(&self, checker: &mut Checker) {
        for (field, skill) in [("easy", self.easy), ("normal", self.normal), ("hard", self.hard)] {
            checker.range(field, skill, 0.1..=10.0);
        }
    }
}
