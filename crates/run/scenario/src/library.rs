//! Finds the parts of a scenario, by built-in name or by path.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use dragnet_map::{BUILT_IN_MAPS, Map, built_in_map, is_built_in_map};
use dragnet_sim::{Catalog, Extension, Rules};
use serde_json::Value;

use crate::ron_file::RonFile;
use crate::{Hides, InputError, built_in_name, rules_patch};

/// The texts that are built in.
pub struct Library {
    pub rules: &'static str,
    /// The settings in which version 1 differs from `rules`.
    pub rules_v1: &'static str,
    pub catalog: &'static str,
    /// Each with its name.
    pub scenarios: &'static [(&'static str, &'static str)],
}

impl Library {
    /// The name and the text of the built-in scenario that is meant, if one is.
    pub fn built_in(
        &self,
        name: &Path,
        hides: Hides,
    ) -> Result<Option<(&'static str, &'static str)>, InputError> {
        let find = |name: &str| self.scenarios.iter().copied().find(|built_in| built_in.0 == name);
        Ok(built_in_name(name, hides, |name| find(name).is_some())?.and_then(find))
    }

    pub fn map(&self, name: &Path) -> Result<Arc<Map>, InputError> {
        self.map_from(Some(Path::new("")), name)
    }

    /// Whether a file calls itself a catalog, rules or a config, which scenarios keep beside them.
    pub fn is_accessory(&self, path: &Path) -> bool {
        RonFile::read(path).is_ok_and(|file| matches!(file.title(), "Catalog" | "Rules" | "Config"))
    }

    /// With no folder, as in a built-in scenario, no file can hide a built-in map.
    pub(crate) fn map_from(
        &self,
        folder: Option<&Path>,
        name: &Path,
    ) -> Result<Arc<Map>, InputError> {
        let hides = folder.map_or(Hides::Nothing, Hides::FileIn);
        if let Some(map) = built_in_name(name, hides, is_built_in_map)?.and_then(built_in_map) {
            return Ok(map);
        }
        let path = folder.unwrap_or(Path::new("")).join(name);
        let unopened = |error| {
            InputError::at(
                path.display(),
                format!("{error}; a map is a file, or the built-in {BUILT_IN_MAPS}"),
            )
        };
        let map = Map::read(BufReader::new(File::open(&path).map_err(unopened)?));
        map.map(Arc::new).map_err(|error| InputError::at(path.display(), error))
    }

    pub fn default_rules(&self) -> Result<Rules, InputError> {
        RonFile::new("rules", self.rules).parse()
    }

    /// The defaults for a file of that version. This is the only place where the version matters.
    pub(crate) fn rules_of_version(&self, version: Option<u64>) -> Result<Rules, InputError> {
        let mut rules = self.default_rules()?;
        if version == Some(1) {
            let file = RonFile::new("version 1's rules", self.rules_v1);
            let mut settings = file.parse()?;
            file.restore_words(&[], &mut settings);
            file.check(|checker| rules_patch::patch(checker, &mut rules, &settings))?;
        }
        Ok(rules)
    }

    /// A rules file may leave settings out, and gets its version's defaults for them.
    pub(crate) fn read_rules(&self, file: &RonFile) -> Result<Rules, InputError> {
        let mut settings: Value = file.parse_version(Rules::VERSION)?;
        file.restore_words(&[], &mut settings);
        let mut rules = self.rules_of_version(settings["version"].as_u64())?;
        file.check(|checker| {
            checker.require("version", settings.get("version").is_some(), || {
                format!("write `version: {}`", Rules::VERSION)
            });
            rules_patch::patch(checker, &mut rules, &settings);
        })?;
        Ok(rules)
    }

    pub fn default_catalog(&self) -> Result<Catalog, InputError> {
        self.read_catalog(&RonFile::new("catalog", self.catalog))
    }

    pub(crate) fn read_catalog(&self, file: &RonFile) -> Result<Catalog, InputError> {
        let catalog = if file.has_field("extends") {
            let (extension, mut whole) =
                (file.parse_version::<Extension>(Catalog::VERSION)?, self.default_catalog()?);
            file.check(|checker| extension.apply(&mut whole, checker))?;
            whole
        } else {
            file.parse_version(Catalog::VERSION)?
        };
        file.check(|checker| catalog.check(checker))?;
        Ok(catalog)
    }
}

/// Whether a file starts with these bytes.
pub fn begins_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == magic
}
