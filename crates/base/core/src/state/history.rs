//! Carries sections that an older build wrote across to this one.

use std::collections::BTreeMap;

use ciborium::Value;
use serde::{Deserialize, Serialize};

use super::sections::{Sections, lacks};

type Versions = BTreeMap<String, u32>;

/// One change to what is stored. Its function is pure, and may read the other sections as they
/// stood before it. It must use no type of the game, since those go on changing.
#[derive(Clone, Copy)]
pub enum Migration {
    /// A new section, and what an older file gets in it.
    Add(&'static str, fn(&Sections) -> Result<Value, String>),
    Change(&'static str, fn(&mut Value, &Sections) -> Result<(), String>),
    /// Every old value still reads and means the same, as when an enum gains a variant.
    Widen(&'static str),
    Rename {
        from: &'static str,
        to: &'static str,
    },
    Remove(&'static str),
}

/// All that has happened to one kind of stored state.
#[derive(Clone, Copy)]
pub struct History<'a> {
    /// The first release's sections, with white space between them. Each was at version 1.
    pub first: &'a str,
    /// In order. A new one goes at the end, and none is ever edited.
    pub migrations: &'a [Migration],
}

/// Sections as they are stored: each with its version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Versioned {
    versions: Versions,
    sections: Sections,
}

impl Versioned {
    /// Sections of the first release, which wrote no versions down.
    pub fn first(sections: Sections) -> Self {
        Self { versions: sections.names().map(|name| (name.to_owned(), 1)).collect(), sections }
    }
}

impl History<'_> {
    /// The sections that this build writes.
    pub fn versions(&self) -> Versions {
        self.stages().pop().unwrap_or_default()
    }

    pub fn stamp(&self, sections: Sections) -> Versioned {
        Versioned { versions: self.versions(), sections }
    }

    /// Whether this build would have written the same sections.
    pub fn is_current(&self, stored: &Versioned) -> bool {
        stored.versions == self.versions()
    }

    /// Applies each migration that has come since they were written.
    pub fn migrate(&self, stored: Versioned) -> Result<Sections, String> {
        let (Versioned { versions, mut sections }, stages) = (stored, self.stages());
        let done = stages.iter().rposition(|stage| *stage == versions);
        let done = done.ok_or_else(|| mismatch(&versions, &stages))?;
        self.migrations[done..].iter().try_for_each(|step| step.apply(&mut sections))?;
        Ok(sections)
    }

    /// The versions before the first migration, and after each.
    fn stages(&self) -> Vec<Versions> {
        let mut now: Versions =
            self.first.split_whitespace().map(|name| (name.to_owned(), 1)).collect();
        // A name that comes back into use must not pass for what it once was.
        let (mut highest, mut stages) = (now.clone(), vec![now.clone()]);
        for migration in self.migrations {
            let (gone, written) = match *migration {
                Migration::Add(name, _) | Migration::Change(name, _) | Migration::Widen(name) => {
                    (None, Some(name))
                }
                Migration::Rename { from, to } => (Some(from), Some(to)),
                Migration::Remove(name) => (Some(name), None),
            };
            gone.map(|name| now.remove(name));
            if let Some(name) = written {
                let version = highest.entry(name.to_owned()).or_default();
                *version += 1;
                now.insert(name.to_owned(), *version);
            }
            stages.push(now.clone());
        }
        stages
    }
}

/// Why no build up to this one can have written these versions.
fn mismatch(versions: &Versions, stages: &[Versions]) -> String {
    let is_known = |name: &String, version| stages.iter().any(|it| it.get(name) == Some(version));
    if let Some((name, version)) = versions.iter().find(|(name, it)| !is_known(name, it)) {
        return format!("it holds version {version} of {name:?}, from a newer Dragnet");
    }
    let shared =
        |stage: &&Versions| versions.iter().filter(|it| stage.get(it.0) == Some(it.1)).count();
    let nearest = stages.iter().max_by_key(shared);
    let missing = nearest.and_then(|stage| stage.keys().find(|name| !versions.contains_key(*name)));
    missing.map_or("its sections are from different builds".to_owned(), |name| lacks(name))
}

impl Migration {
    fn apply(self, sections: &mut Sections) -> Result<(), String> {
        let named = |name: &'static str| move |cause| format!("{name}: {cause}");
        match self {
            Self::Add(name, fill) => {
                let value = fill(sections).map_err(named(name))?;
                sections.put(name, &value);
            }
            Self::Change(name, change) => {
                let mut value = sections.get(name)?;
                change(&mut value, sections).map_err(named(name))?;
                sections.put(name, &value);
            }
            Self::Widen(_) => {}
            Self::Rename { from, to } => {
                let bytes = sections.0.remove(from).ok_or_else(|| lacks(from))?;
                sections.0.insert(to.to_owned(), bytes);
            }
            Self::Remove(name) => _ = sections.0.remove(name),
        }
        Ok(())
    }
}
