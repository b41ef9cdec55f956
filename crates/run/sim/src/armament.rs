//! What a script gives an escapee to fight with.

use std::fmt;

use dragnet_forces::Catalog;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Written as `false`, `true`, or a weapon's name in quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Armament {
    /// Nothing.
    #[default]
    Unarmed,
    /// The catalog's weapon for escapees.
    Usual,
    /// A weapon of the catalog, in upper or lower case.
    Named(String),
}

impl Armament {
    /// The weapon's name as the catalog has it, if it has it.
    pub(crate) fn weapon<'a>(&'a self, catalog: &'a Catalog) -> Option<&'a str> {
        match self {
            Self::Unarmed => None,
            Self::Usual => Some(&catalog.escapee.weapon),
            Self::Named(name) => {
                Some(catalog.small_arms().find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name))
            }
        }
    }
}

impl Serialize for Armament {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Named(name) => serializer.serialize_str(name),
            other => serializer.serialize_bool(*other == Self::Usual),
        }
    }
}

impl<'de> Deserialize<'de> for Armament {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Words)
    }
}

struct Words;

impl Visitor<'_> for Words {
    type Value = Armament;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("true, false, or a weapon's name in quotes")
    }

    fn visit_bool<E: Error>(self, is_armed: bool) -> Result<Armament, E> {
        Ok(if is_armed { Armament::Usual } else { Armament::Unarmed })
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Armament, E> {
        Ok(Armament::Named(name.to_owned()))
    }
}
