//! State as named pieces of CBOR.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::encoding::{Deferred, Sink, decode, encode};

/// Encoded state, by name. CBOR names its fields, so a migration can read it without the old types.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sections(pub(super) BTreeMap<String, ByteBuf>);

/// Sections of which some are yet to be encoded.
#[derive(Default)]
pub struct Copied {
    pub(super) sections: Sections,
    pub(super) later: Vec<(String, Deferred)>,
}

impl Copied {
    pub fn encode(mut self) -> Sections {
        self.later.into_iter().for_each(|(name, encode)| self.sections.write(name, encode));
        self.sections
    }
}

impl Sections {
    pub fn with(mut self, name: &str, state: &impl Serialize) -> Self {
        self.put(name, state);
        self
    }

    pub fn put(&mut self, name: &str, state: &impl Serialize) {
        self.write(name.to_owned(), |sink| encode(state, sink));
    }

    pub(super) fn write(&mut self, name: String, encode: impl FnOnce(Sink)) {
        let mut bytes = Vec::new();
        encode(Sink::Save(&mut bytes));
        self.0.insert(name, bytes.into());
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, String> {
        decode(self.bytes(name)?).map_err(|cause| format!("{name}: {cause}"))
    }

    /// Takes in each of the others as `PREFIX/NAME`.
    pub fn with_all(mut self, prefix: &str, others: Self) -> Self {
        self.0.extend(others.0.into_iter().map(|(name, it)| (format!("{prefix}/{name}"), it)));
        self
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn bytes(&self, name: &str) -> Result<&[u8], String> {
        self.0.get(name).map(|bytes| &bytes[..]).ok_or_else(|| lacks(name))
    }
}

pub(super) fn lacks(name: &str) -> String {
    format!("it lacks the section {name:?}")
}
