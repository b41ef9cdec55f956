//! Puts a scenario together from its file, the files that it names, and overrides.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use dragnet_core::listed;
use dragnet_map::is_built_in_map;
use dragnet_map::{MAP_MAGIC, Map};
use dragnet_sim::{Catalog, Difficulty, Setup};
use dragnet_store::{Origin, RECORDING, SAVE, Save, StoredError};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::overrides::difficulty_setting;
use crate::ron_file::RonFile;
use crate::written::{MapIs, VERSION, Written};
use crate::{
    Hides, InputError, Library, Overrides, Scenario, begins_with, built_in_name, rules_patch,
};

const DEFAULT_SEED: u64 = 1;

/// What a file turned out to be, once it passed its checks.
pub enum Checked {
    Scenario(Box<Scenario>),
    Map,
    Catalog,
    Rules,
}

impl Library {
    /// By a built-in name or a path.
    pub fn scenario(&self, name: &Path, overrides: &Overrides) -> Result<Scenario, InputError> {
        if let Some((name, text)) = self.built_in(name, Hides::FileIn(Path::new("")))? {
            let mut scenario = self.assemble(RonFile::new(name, text), None, overrides)?;
            scenario.origin.built_in = (!overrides.changes_the_script()).then(|| name.to_owned());
            return Ok(scenario);
        }
        if !name.exists() {
            let known = listed(self.scenarios.iter().map(|built_in| built_in.0));
            return Err(InputError::at(
                name.display(),
                format!("no such file or built-in scenario; built in: {known}"),
            ));
        }
        let others = [
            (&MAP_MAGIC[..], "a map; give it with --map"),
            (SAVE.magic, "a save; give it with --resume"),
            (RECORDING.magic, "a recording; use `dragnet replay`"),
        ];
        if let Some((_, what)) = others.into_iter().find(|(magic, _)| begins_with(name, magic)) {
            return Err(InputError::at(name.display(), format!("this is no scenario but {what}")));
        }
        let mut scenario = self.assemble(RonFile::read(name)?, name.parent(), overrides)?;
        scenario.files.push(name.to_owned());
        Ok(scenario)
    }

    /// Paths in the text start from the working directory.
    pub fn scenario_from_text(
        &self,
        name: &str,
        text: &str,
        overrides: &Overrides,
    ) -> Result<Scenario, InputError> {
        self.assemble(RonFile::new(name, text), Some(Path::new("")), overrides)
    }

    /// Validates a file of any of our kinds.
    pub fn check(&self, path: &Path) -> Result<Checked, InputError> {
        let is_named_map =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
        let is_built_in = built_in_name(path, Hides::Nothing, is_built_in_map)?.is_some();
        if is_built_in || is_named_map || begins_with(path, MAP_MAGIC) {
            return self.map(path).map(|_| Checked::Map);
        }
        match RonFile::read(path) {
            Ok(file) if file.title() == "Catalog" => {
                self.read_catalog(&file).map(|_| Checked::Catalog)
            }
            Ok(file) if file.title() == "Rules" => self.read_rules(&file).map(|_| Checked::Rules),
            _ => self
                .scenario(path, &Overrides::default())
                .map(|scenario| Checked::Scenario(scenario.into())),
        }
    }

    /// `folder` is what the file's own paths start from. A built-in scenario has none.
    fn assemble(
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
        let scenario = complete(
            &file,
            written,
            (Setup::new(map, Arc::new(catalog), rules, seed), MapIs::Bare),
            origin,
        )?;
        Ok(Scenario { files, is_seed_given: given_seed.is_some(), ..scenario })
    }

    /// Puts a saved scenario together again, from what the save holds and no file.
    pub fn scenario_of(&self, save: &Save) -> Result<Scenario, StoredError> {
        let unusable = |cause: &dyn std::fmt::Display| StoredError::Unusable(cause.to_string());
        let map = Map::read(&save.map[..]).map_err(|error| unusable(&error))?;
        let parts = (Arc::new(map), save.section("run/catalog")?, &save.section("run/rules")?);
        self.reassemble(&save.head.origin, parts, save.head.seed).map_err(|error| unusable(&error))
    }

    /// The same scenario at another difficulty. No file is read again.
    pub fn with_difficulty(
        &self,
        old: &Scenario,
        difficulty: Difficulty,
    ) -> Result<Scenario, InputError> {
        let (mut file, setup) = (RonFile::new(old.name(), &old.origin.text), &old.setup);
        file.set::<Written>(&difficulty_setting(difficulty))?;
        let origin = Origin { text: file.text().to_owned(), built_in: None, ..old.origin };
        let parts = (setup.map.clone(), setup.catalog.clone(), &serde_json::json!(setup.rules));
        let new = self.reassemble(&origin, parts, setup.seed)?.with_host(&setup.host);
        Ok(Scenario { files: old.files.clone(), is_seed_given: old.is_seed_given, ..new })
    }

    fn reassemble(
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
            (Setup::new(map, catalog, rules, seed), MapIs::Built),
            origin.clone(),
        )
    }
}

fn complete(
    file: &RonFile,
    mut written: Written,
    (mut setup, map): (Setup, MapIs),
    origin: Origin,
) -> Result<Scenario, InputError> {
    let mut notes = Vec::new();
    file.check(|checker| {
        notes = written.furnish(checker, &mut setup, map);
        written.check(checker, &setup);
    })?;
    written.enlist_reserves(&setup);
    Ok(Scenario {
        line_numbers: [file.lines_of("reserves"), file.lines_of("script")].concat(),
        files: Vec::new(),
        notes,
        is_seed_given: true,
        written: written.into(),
        origin,
        setup,
    })
}
