//! Puts a scenario together from its file, the files that it names, and overrides.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dragnet_map::Map;
use dragnet_sim::{Catalog, Setup};
use dragnet_store::Origin;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::ron_file::RonFile;
use crate::scenario::{VERSION, Written};
use crate::{InputError, Library, Scenario, rules_patch};

const DEFAULT_SEED: u64 = 1;

/// Changes to a scenario, made as it is opened.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    seed: Option<u64>,
    map: Option<PathBuf>,
    built_map: Option<Arc<Map>>,
    catalog: Option<String>,
    settings: Vec<String>,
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

impl Library {
    /// `folder` is what the file's own paths start from. A built-in scenario has none.
    pub(crate) fn assemble(
        &self,
        mut file: RonFile,
        folder: Option<&Path>,
        overrides: &Overrides,
    ) -> Result<Scenario, InputError> {
        let (is_built_in, folder) = (folder.is_none(), folder.unwrap_or(Path::new("")));
        // A rules file is taken out first, so that an override of one figure can go on top of it.
        let mut rules_path =
            file.parse_version::<Written>(VERSION)?.rules.as_str().map(|name| folder.join(name));
        if rules_path.is_some() {
            file.replace_quietly("rules", "()");
        }
        overrides.settings.iter().try_for_each(|setting| file.set::<Written>(setting))?;
        let mut written: Written = file.parse_version(VERSION)?;
        file.restore_words(&["rules".to_owned()], &mut written.rules);
        if let Value::String(name) = &written.rules {
            (rules_path, written.rules) = (Some(name.into()), Value::Null);
        }
        // A path that was typed on the command line starts from the working directory.
        let folder_of =
            |field: &str| if file.is_overridden(field) { Path::new("") } else { folder };
        let catalog_path = written
            .catalog
            .as_ref()
            .filter(|_| overrides.catalog.is_none())
            .map(|name| folder_of("catalog").join(name));
        let open = |field: &str, path: &Path| {
            RonFile::read(path).map_err(|error| file.fault(&[field.to_owned()], error))
        };

        let mut rules = match &rules_path {
            Some(path) => self.read_rules(&open("rules", path)?)?,
            None => self.rules_of_version(
                written.rules["version"].as_u64().or(Some(written.version.into())),
            )?,
        };
        file.check(|checker| {
            checker
                .within("rules", |checker| rules_patch::patch(checker, &mut rules, &written.rules))
        })?;
        let catalog = match (&overrides.catalog, &catalog_path) {
            (Some(text), _) => self.read_catalog(&RonFile::new("catalog", text))?,
            (None, Some(path)) => self.read_catalog(&open("catalog", path)?)?,
            (None, None) => self.default_catalog()?,
        };
        let map_folder = (!is_built_in || file.is_overridden("map")).then(|| folder_of("map"));
        let map = match (&overrides.built_map, &overrides.map) {
            (Some(map), _) => map.clone(),
            (None, Some(name)) => self.map(name)?,
            (None, None) => (self.map_from(map_folder, Path::new(&written.map)))
                .map_err(|error| file.fault(&["map".to_owned()], error))?,
        };
        let map_path = overrides.map.clone().or_else(|| Some(map_folder?.join(&written.map)));
        let given_seed = overrides.seed.or(written.seed);
        let seed = given_seed.unwrap_or(DEFAULT_SEED);
        let files: Vec<_> = [map_path, rules_path, catalog_path]
            .into_iter()
            .flatten()
            .filter(|path| path.is_file())
            .collect();
        let given =
            overrides.catalog.as_ref().map_or(0, |text| xxh3_64_with_seed(text.as_bytes(), 0));
        let files_digest = files.iter().fold(given, |digest, path| {
            xxh3_64_with_seed(&fs::read(path).unwrap_or_default(), digest)
        });
        let origin = Origin { text: file.text().to_owned(), built_in: None, files_digest };
        let scenario =
            complete(&file, written, Setup::new(map, Arc::new(catalog), rules, seed), origin)?;
        Ok(Scenario { files, is_seed_given: given_seed.is_some(), ..scenario })
    }

    /// Puts a saved scenario together again, from what the save holds and no file.
    pub(crate) fn reassemble(
        &self,
        origin: &Origin,
        (map, catalog, figures): (Arc<Map>, Arc<Catalog>, &Value),
        seed: u64,
    ) -> Result<Scenario, InputError> {
        let file = RonFile::new("its scenario", &origin.text);
        let mut rules = self.rules_of_version(figures["version"].as_u64())?;
        file.check(|checker| {
            checker.within("rules", |checker| rules_patch::patch(checker, &mut rules, figures));
            checker.within("catalog", |checker| catalog.check(checker));
        })?;
        complete(
            &file,
            file.parse_version(VERSION)?,
            Setup::new(map, catalog, rules, seed),
            origin.clone(),
        )
    }
}

fn complete(
    file: &RonFile,
    written: Written,
    mut setup: Setup,
    origin: Origin,
) -> Result<Scenario, InputError> {
    file.check(|checker| {
        written.furnish(checker, &mut setup);
        written.check(checker, &setup);
    })?;
    Ok(Scenario {
        line_numbers: file.lines_of("script"),
        files: Vec::new(),
        is_seed_given: true,
        written: written.into(),
        origin,
        setup,
    })
}
