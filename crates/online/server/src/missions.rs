//! The missions that an admin can change to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dragnet_core::listed;
use dragnet_scenario::{BUILT_IN, Library, Overrides, Scenario};
use dragnet_sim::Difficulty;
use dragnet_store::Origin;
use serde::{Deserialize, Serialize};

/// The built-in scenarios that are games, and so are offered. Any other can be asked for by name.
const GAMES: [&str; 3] = ["escape", "sabotage", "rescue"];

/// What an admin has asked for. It is kept in each save.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub scenario: String,
    pub difficulty: Option<Difficulty>,
    /// What the server was started with. Started with something else, it knows the save for another's.
    pub in_place_of: Origin,
}

pub(crate) struct Missions {
    /// The one that the server was started with, with its overrides.
    pub first: Scenario,
    library: &'static Library,
    /// Only files that are directly in these can be asked for.
    folders: Vec<PathBuf>,
}

impl Missions {
    pub fn new(first: Scenario, library: &'static Library, data: Option<&Path>) -> Self {
        let own = first
            .files()
            .iter()
            .filter_map(|it| Some(it.canonicalize().ok()?.parent()?.to_owned()));
        let others = [Some(Path::new(".")), data].into_iter().flatten();
        let folders = own.chain(others.filter_map(|it| it.canonicalize().ok())).collect();
        Self { first, library, folders }
    }

    pub fn names(&self) -> Vec<String> {
        let files = self.folders.iter().filter_map(|it| it.read_dir().ok()).flatten().flatten();
        let files = files
            .map(|it| it.path())
            .filter(|it| is_ron(it) && !self.is_first(it) && !self.library.is_accessory(it));
        let mut names: Vec<_> =
            files.filter_map(|it| Some(it.file_name()?.to_str()?.to_owned())).collect();
        names.sort();
        names.dedup();
        let games = GAMES.into_iter().filter(|&it| it != self.first.name());
        [self.first.name()].into_iter().chain(games).map(str::to_owned).chain(names).collect()
    }

    /// What follows from a request, given what was chosen before it.
    pub fn choose(
        &self,
        last: Option<Choice>,
        scenario: Option<String>,
        difficulty: Option<Difficulty>,
    ) -> Choice {
        let (last_scenario, last_difficulty) = last.map(|it| (it.scenario, it.difficulty)).unzip();
        let given = Some(self.first.setup().difficulty).filter(|&it| it != Difficulty::default());
        Choice {
            scenario: scenario.or(last_scenario).unwrap_or_else(|| self.first.name().to_owned()),
            difficulty: difficulty.or(last_difficulty.flatten()).or(given),
            in_place_of: self.first.origin().clone(),
        }
    }

    pub fn open(&self, choice: &Choice) -> Result<Scenario> {
        let scenario = match self.find(&choice.scenario)? {
            Some(path) => self
                .library
                .scenario(&path, &Overrides::default())?
                .with_host(&self.first.setup().host),
            None => self.first.clone(),
        };
        Ok(match choice.difficulty.filter(|&it| it != scenario.setup().difficulty) {
            Some(difficulty) => self.library.with_difficulty(&scenario, difficulty)?,
            None => scenario,
        })
    }

    /// `None` for the first.
    fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        let bare = name.strip_prefix(BUILT_IN).unwrap_or(name);
        if name == self.first.name() {
            return Ok(None);
        } else if self.library.scenarios.iter().any(|it| it.0 == bare) {
            return Ok(Some(format!("{BUILT_IN}{bare}").into()));
        }
        let is_allowed = |path: &PathBuf| {
            is_ron(path) && self.folders.iter().any(|it| path.parent() == Some(it))
        };
        let found =
            self.folders.iter().filter_map(|it| it.join(name).canonicalize().ok()).find(is_allowed);
        let found = found.with_context(|| {
            format!("{name:?} is no built-in scenario, and no .ron file in the server's own folders; there are: {}", listed(self.names()))
        })?;
        Ok((!self.is_first(&found)).then_some(found))
    }

    fn is_first(&self, path: &Path) -> bool {
        self.first.files().iter().any(|it| it.canonicalize().is_ok_and(|it| it == path))
    }
}

fn is_ron(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"))
}
