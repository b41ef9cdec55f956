//! What all lines share: a `type`, and errors that name the field.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::fault::Fault;

/// The protocol's version. It rises only if a line that was right changes its meaning.
pub const VERSION: u32 = 1;

/// x and z, in metres from the map's centre. −z is north.
pub type Point = [f32; 2];

/// An enum of lines. Serde's own reading of a tagged enum loses the path to a bad field.
macro_rules! lines {
    ($(#[$doc:meta])* $name:ident { $($(#[$line_doc:meta])* $word:literal $variant:ident($body:ty),)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$line_doc])* #[serde(rename = $word)] $variant($body),)*
        }

        impl $name {
            /// Reads one line's JSON.
            pub fn from_json(line: serde_json::Value) -> Result<Self, $crate::fault::Fault> {
                let serde_json::Value::Object(mut fields) = line else {
                    return Err($crate::fault::Fault::new("a line is a JSON object with a \"type\""));
                };
                match fields.shift_remove("type").as_ref().and_then(|it| it.as_str()) {
                    $(Some($word) => $crate::wire::tagged::read(fields.into()).map(Self::$variant),)*
                    other => Err($crate::fault::Fault::at("type", format!(
                        "{}; allowed: {}",
                        other.map_or("it is missing".to_owned(), |it| format!("{it:.40?} is unknown")),
                        dragnet_core::listed([$($word),*])
                    ))),
                }
            }

            /// Its `type`.
            pub fn word(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $word,)*
                }
            }
        }
    };
}
pub(super) use lines;

pub(super) fn read<T: DeserializeOwned>(mut fields: Value) -> Result<T, Fault> {
    whole_numbers(&mut fields);
    serde_path_to_error::deserialize(fields).map_err(Fault::new)
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Some engines hold every number as a float, and write 4 as `4.0`.
fn whole_numbers(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let is_whole = |it: &f64| it.fract() == 0.0 && it.is_sign_positive() && *it < 9e15;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *value = (whole as u64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(whole_numbers),
        Value::Object(fields) => fields.values_mut().for_each(whole_numbers),
        _ => {}
    }
}
