//! Overrides one value of a file, as if its author had typed it there.

use serde::de::DeserializeOwned;

use super::file::{InputError, RonFile, deserialize, lookalike_behind};
use super::outline::Node;

/// The fields that hold maps, whose keys are quoted, rather than structs.
const MAPS: [&str; 2] = ["places", "with"];

impl RonFile {
    /// `setting` is `PATH=VALUE`. The file must still be a `T` afterwards.
    pub fn set<T: DeserializeOwned>(&mut self, setting: &str) -> Result<(), InputError> {
        let fault =
            |cause: &dyn std::fmt::Display| InputError::at(format!("--set {setting}"), cause);
        let (path, value) = (setting.split_once('='))
            .filter(|(path, value)| {
                path.split('.').all(|step| !step.trim().is_empty()) && !value.trim().is_empty()
            })
            .ok_or_else(|| {
                fault(&"write PATH=VALUE, such as time_limit=600 or rules.convoy.limit=8")
            })?;
        let path: Vec<String> = path.split('.').map(|step| step.trim().to_owned()).collect();
        // A shell strips quotes, so a value that fits only as text is text.
        let [typed, quoted] = [value.to_owned(), format!("{value:?}")].map(|value| {
            let text = self.spliced(&path, &value)?;
            deserialize::<T>(&text).map(|_| text.clone()).map_err(|(_, error)| {
                lookalike_behind(&text, &error).map_or_else(|| explain(&error.code), |it| it.1)
            })
        });
        self.text = typed.or_else(|cause| quoted.map_err(|_| fault(&cause)))?;
        self.overridden.push(path);
        Ok(())
    }

    /// Replaces a field that has been dealt with. It does not count as an override.
    pub fn replace_quietly(&mut self, field: &str, value: &str) {
        if let Ok(text) = self.spliced(&[field.to_owned()], value) {
            self.text = text;
        }
    }

    fn spliced(&self, path: &[String], value: &str) -> Result<String, String> {
        let root = Node::of(&self.text);
        let (node, missing) = root.descend(path);
        let found = &path[..path.len() - missing.len()];
        let (span, text) = match (missing.is_empty(), node.bracket) {
            // Keeping the line breaks keeps the line numbers of what follows.
            (true, _) => (
                node.span.clone(),
                value.to_owned() + &"\n".repeat(self.text[node.span.clone()].matches('\n').count()),
            ),
            (false, Some(bracket)) if self.text[bracket..].starts_with('[') => {
                return Err(format!(
                    "{} has {} items, counted from 0",
                    found.join("."),
                    node.children.len()
                ));
            }
            (false, Some(bracket)) => {
                (bracket + 1..bracket + 1, entry(found.last(), missing, value) + ",")
            }
            (false, None) => return Err(format!("{} has no fields", found.join("."))),
        };
        let mut spliced = self.text.clone();
        spliced.replace_range(span, &text);
        Ok(spliced)
    }
}

/// A fault of syntax says little without the file's text around it.
fn explain(fault: &ron::Error) -> String {
    match fault {
        ron::Error::ExpectedComma | ron::Error::ExpectedIdentifier => {
            format!("{fault}; write the value as in the file, such as 60, \"text\" or [Word, Word]")
        }
        _ => fault.to_string(),
    }
}

/// `key: value`, nested as deep as the path is long.
fn entry(parent: Option<&String>, path: &[String], value: &str) -> String {
    let is_map = |field: &String| MAPS.contains(&field.as_str());
    let key = if parent.is_some_and(is_map) { format!("{:?}", path[0]) } else { path[0].clone() };
    match (&path[1..], is_map(&path[0])) {
        ([], _) => format!("{key}: {value}"),
        (rest, true) => format!("{key}: {{{}}}", entry(path.first(), rest, value)),
        (rest, false) => format!("{key}: ({})", entry(path.first(), rest, value)),
    }
}
