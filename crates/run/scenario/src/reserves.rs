//! Reserves, as they are written. Each becomes a line that fires before the script's own.

use dragnet_core::Checker;
use dragnet_script::{Line, check_difficulties};
use dragnet_sim::{Action, AlertLevel, Catalog, Difficulty, Position, Vetting, builders};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Reserve", deny_unknown_fields)]
pub(crate) struct WrittenReserve {
    name: String,
    at: Position,
    formation: String,
    level: AlertLevel,
    difficulty: Option<Vec<Difficulty>>,
}

impl WrittenReserve {
    pub fn check(&self, checker: &mut Checker, vetting: Vetting) {
        vetting.action(checker, &self.spawn(&vetting.setup.catalog));
        check_difficulties(checker, &self.difficulty);
    }

    pub fn line(&self, catalog: &Catalog) -> Line {
        let hold = builders::HoldInReserve::new(&self.name, self.level).build();
        Line::at_once(Action::Do(vec![self.spawn(catalog), hold]), self.difficulty.clone())
    }

    /// Two words stand for units that are in no catalog, unless it has formations of those names.
    fn spawn(&self, catalog: &Catalog) -> Action {
        let (name, at) = (&*self.name, self.at.clone());
        match (&*self.formation, catalog.formation_names().contains(&*self.formation)) {
            ("patrol", false) => builders::SpawnPatrol::new(name, at).build(),
            ("helicopter", false) => builders::SpawnHelicopter::new(name, at).build(),
            (formation, _) => builders::SpawnUnit::new(name, at, formation).build(),
        }
    }
}
