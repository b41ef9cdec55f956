//! What a caller changes in a scenario.

use std::path::PathBuf;
use std::sync::Arc;

use dragnet_map::Map;
use dragnet_sim::Difficulty;

/// Changes to a scenario, made as it is opened.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub(crate) seed: Option<u64>,
    pub(crate) map: Option<PathBuf>,
    pub(crate) built_map: Option<Arc<Map>>,
    pub(crate) catalog: Option<String>,
    pub(crate) settings: Vec<String>,
}

impl Overrides {
    /// Uses this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Uses this map: a built-in name, or a path from the working directory.
    pub fn map(self, map: impl Into<PathBuf>) -> Self {
        Self { map: Some(map.into()), ..self }
    }

    /// Uses the catalog that this text holds. With `extends: BuiltIn`, it lists only what is new.
    pub fn catalog(self, text: impl Into<String>) -> Self {
        Self { catalog: Some(text.into()), ..self }
    }

    /// Plays at this difficulty.
    pub fn difficulty(self, difficulty: Difficulty) -> Self {
        self.set(difficulty_setting(difficulty))
    }

    /// Sets one value, given as `PATH=VALUE`. The path is dotted from the scenario's root.
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    pub(crate) fn changes_the_script(&self) -> bool {
        !self.settings.is_empty()
    }

    #[doc(hidden)]
    pub fn built_map(self, map: Arc<Map>) -> Self {
        Self { built_map: Some(map), ..self }
    }
}

/// As `PATH=VALUE`.
pub fn difficulty_setting(difficulty: Difficulty) -> String {
    format!("difficulty={difficulty:?}")
}
