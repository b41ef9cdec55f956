//! One text: its values, and the places of its faults.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use dragnet_core::{Checker, Problem};
use dragnet_script::ron_options;
use dragnet_sim::Action;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::lookalikes;
use super::outline::Node;

const MAX_FILE_MIB: u64 = 1;
const MAX_PROBLEMS_SHOWN: usize = 10;

/// What is wrong with a file or an override: where it is, and what is allowed. One line a fault.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    #[doc(hidden)]
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        // Text from a file must not steer the terminal.
        let shown =
            |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
        Self(format!("{place}: {cause}").chars().map(shown).collect())
    }
}

/// Reads one action, written as in a script.
pub fn parse_action(text: &str) -> Result<Action, InputError> {
    RonFile::new("action", text).parse()
}

/// A RON text, with the name that its faults are reported under.
pub struct RonFile {
    name: String,
    pub(super) text: String,
    /// The paths that overrides have set, whose faults are not the file's.
    pub(super) overridden: Vec<Vec<String>>,
}

impl RonFile {
    pub fn new(name: impl Display, text: &str) -> Self {
        Self {
            name: name.to_string(),
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
            overridden: Vec::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        let fault = |cause: &dyn Display| InputError::at(path.display(), cause);
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes));
        if read.map_err(|error| fault(&error))? as u64 > MAX_FILE_MIB << 20 {
            return Err(fault(&format!("the file is over the limit of {MAX_FILE_MIB} MiB")));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(Self::new(path.display(), &text)),
            (text, ..) => {
                let line = text
                    .split(char::REPLACEMENT_CHARACTER)
                    .next()
                    .unwrap_or_default()
                    .split('\n')
                    .count();
                Err(InputError::at(
                    format!("{}:{line}", path.display()),
                    "this is not UTF-8 text; save the file as UTF-8",
                ))
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The word before the outermost bracket, such as `Scenario`.
    pub fn title(&self) -> &str {
        let root = Node::of(&self.text);
        self.text[root.span.start..root.bracket.unwrap_or(root.span.start)].trim()
    }

    pub fn has_field(&self, field: &str) -> bool {
        Node::of(&self.text).descend(&[field.to_owned()]).1.is_empty()
    }

    pub fn is_overridden(&self, field: &str) -> bool {
        self.overridden.iter().any(|path| path[0] == field)
    }

    /// Looks at the version first, since a newer file's other faults would only mislead.
    pub fn parse_version<T: DeserializeOwned>(&self, newest: u32) -> Result<T, InputError> {
        let (root, path) = (Node::of(&self.text), ["version".to_owned()]);
        if root.span.is_empty() && root.span.start == self.text.len() {
            return Err(InputError::at(&self.name, "the file is empty"));
        }
        if let (node, []) = root.descend(&path)
            && let Ok(version) = self.text[node.span.clone()].parse::<u64>()
            && !(1..=u64::from(newest)).contains(&version)
        {
            return Err(self.fault(
                &path,
                format!("this Dragnet reads up to version {newest}, not version {version}"),
            ));
        }
        self.parse()
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        deserialize(&self.text).map_err(|(field, error)| {
            if let Some((at, advice)) = lookalike_behind(&self.text, &error) {
                let lines = self.text[..at].split('\n');
                let column = lines.clone().next_back().unwrap_or_default().chars().count() + 1;
                return InputError::at(format!("{}:{}:{column}", self.name, lines.count()), advice);
            }
            let place =
                format!("{}:{}:{}{field}", self.name, error.span.end.line, error.span.end.col);
            let is_cut_short = error.code == ron::Error::Eof
                || self.ends_at(error.span.end.line, error.span.end.col);
            InputError::at(
                place,
                format!(
                    "{}{}",
                    error.code,
                    if is_cut_short { "; is the file cut short?" } else { "" }
                ),
            )
        })
    }

    /// Untyped RON drops a bare word such as `Outward`. This puts each back, as text, into the value at a path.
    pub fn restore_words(&self, path: &[String], value: &mut Value) {
        if let (node, []) = Node::of(&self.text).descend(path) {
            node.restore_words(&self.text, value);
        }
    }

    pub fn check(&self, check: impl FnOnce(&mut Checker)) -> Result<(), InputError> {
        let problems = Checker::run(check);
        let shown = problems.iter().take(MAX_PROBLEMS_SHOWN);
        let mut lines: Vec<String> =
            shown.map(|Problem { path, message }| self.fault(path, message).0).collect();
        if problems.len() > lines.len() {
            lines.push(format!("and {} more faults", problems.len() - lines.len()));
        }
        if lines.is_empty() { Ok(()) } else { Err(InputError(lines.join("\n"))) }
    }

    pub fn fault(&self, path: &[String], cause: impl Display) -> InputError {
        let field = path.join(".");
        match self.overridden.iter().any(|set| path.starts_with(set) || set.starts_with(path)) {
            true => InputError::at(format!("--set {field}"), cause),
            false => {
                InputError::at(format!("{}:{}: {field}", self.name, self.line_of(path)), cause)
            }
        }
    }

    /// The line that each item of a list starts on. A list that is left out has none.
    pub fn lines_of(&self, list: &str) -> Vec<usize> {
        let root = Node::of(&self.text);
        let breaks: Vec<usize> = self.text.match_indices('\n').map(|found| found.0).collect();
        let lists = root.children.iter().filter(|(name, _)| name == list);
        let items = lists.flat_map(|(_, list)| &list.children);
        items.map(|(_, item)| breaks.partition_point(|&at| at < item.span.start) + 1).collect()
    }

    fn line_of(&self, path: &[String]) -> usize {
        self.text[..Node::of(&self.text).descend(path).0.span.start].split('\n').count()
    }

    fn ends_at(&self, line: usize, column: usize) -> bool {
        let is_open = !self.text.trim_end().ends_with(')');
        let mut after = self
            .text
            .split('\n')
            .skip(line.saturating_sub(1))
            .flat_map(str::chars)
            .skip(column.saturating_sub(1));
        is_open && after.all(|c| !"()".contains(c))
    }
}

pub(super) fn lookalike_behind(
    text: &str,
    error: &ron::error::SpannedError,
) -> Option<(usize, String)> {
    let ron::error::Position { line, col } = error.span.end;
    let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let before: usize = text[line_start..].chars().take(col - 1).map(char::len_utf8).sum();
    lookalikes::culprit(text, line_start + before)
}

/// The error comes with the field that it is in, ready to append to a place.
pub(super) fn deserialize<T: DeserializeOwned>(
    text: &str,
) -> Result<T, (String, Box<ron::error::SpannedError>)> {
    let mut parser = ron::Deserializer::from_str_with_options(text, &ron_options())
        .map_err(|error| (String::new(), error.into()))?;
    let value = serde_path_to_error::deserialize(&mut parser).map_err(|error| {
        let steps = error.path().iter().filter_map(|step| match step {
            serde_path_to_error::Segment::Seq { index } => Some(index.to_string()),
            serde_path_to_error::Segment::Map { key } => Some(key.clone()),
            _ => None,
        });
        let field = steps.collect::<Vec<_>>().join(".");
        (
            if field.is_empty() { field } else { format!(": {field}") },
            parser.span_error(error.into_inner()).into(),
        )
    })?;
    parser.end().map_err(|error| (String::new(), parser.span_error(error).into()))?;
    Ok(value)
}
