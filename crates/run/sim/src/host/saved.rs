//! What a plugin's migration works on.

use dragnet_core::{HOSTS_STATE, Sections, StableId};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What the names of the field's sections begin with.
pub(crate) const FIELD: &str = "field";

pub fn is_plugins_section(name: &str) -> bool {
    within_plugins(name).is_some()
}

/// The plugin's name and the state's, with a slash between.
pub(super) fn within_plugins(section: &str) -> Option<&str> {
    section.strip_prefix(FIELD)?.strip_prefix('/')?.strip_prefix(HOSTS_STATE)
}

/// One plugin's components and resources in a save, by the names that they were registered under.
///
/// One that the new version does not register is dropped.
pub struct SavedState<'a> {
    sections: &'a mut Sections,
    plugin: &'a str,
}

impl<'a> SavedState<'a> {
    pub(super) fn new(sections: &'a mut Sections, plugin: &'a str) -> Self {
        Self { sections, plugin }
    }

    /// Every component of that name, read as any type that fits, each with the ID of its entity.
    pub fn components<C: DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<Vec<(StableId, C)>, String> {
        self.resource(name)
    }

    /// Replaces all components of that name, or adds a new name.
    pub fn set_components<C: Serialize>(
        &mut self,
        name: &str,
        components: impl IntoIterator<Item = (StableId, C)>,
    ) {
        self.set_resource(name, &Vec::from_iter(components));
    }

    /// The resource of that name, read as any type that fits.
    pub fn resource<R: DeserializeOwned>(&self, name: &str) -> Result<R, String> {
        self.sections.get(&self.section(name))
    }

    /// Replaces the resource of that name, or adds a new one.
    pub fn set_resource(&mut self, name: &str, resource: &impl Serialize) {
        self.sections.put(&self.section(name), resource);
    }

    fn section(&self, name: &str) -> String {
        format!("{FIELD}/{HOSTS_STATE}{}/{name}", self.plugin)
    }
}
