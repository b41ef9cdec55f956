//! Validates parsed files, and names the field at fault.

use std::fmt::Display;
use std::ops::RangeInclusive;

const MAX_NAME_CHARS: usize = 64;
const MAX_TEXT_CHARS: usize = 500;
const MAX_LISTED: usize = 40;

/// Something wrong with one field.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Field names, map keys and list indices, from the file's root.
    pub path: Vec<String>,
    pub message: String,
}

/// Collects problems while walking a value.
#[derive(Default)]
pub struct Checker {
    path: Vec<String>,
    problems: Vec<Problem>,
}

impl Checker {
    pub fn run(check: impl FnOnce(&mut Self)) -> Vec<Problem> {
        let mut checker = Self::default();
        check(&mut checker);
        checker.problems
    }

    pub fn within(&mut self, field: impl Display, check: impl FnOnce(&mut Self)) {
        self.path.push(field.to_string());
        check(self);
        self.path.pop();
    }

    /// What some checks give, if they find no fault.
    pub fn if_sound<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.problems.len();
        Some(check(self)).filter(|_| self.problems.len() == before)
    }

    /// Checks each item of a list.
    pub fn each<T>(&mut self, field: &str, items: &[T], mut check: impl FnMut(&mut Self, &T)) {
        self.within(field, |checker| {
            for (index, item) in items.iter().enumerate() {
                checker.within(index, |checker| check(checker, item));
            }
        });
    }

    /// Faults the value being checked.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.problems.push(Problem { path: self.path.clone(), message: message.into() });
    }

    pub fn require(&mut self, field: impl Display, holds: bool, message: impl FnOnce() -> String) {
        if !holds {
            self.within(field, |checker| checker.fail(message()));
        }
    }

    /// NaN is in no range.
    pub fn range<T: PartialOrd + Display>(
        &mut self,
        field: impl Display,
        value: T,
        allowed: RangeInclusive<T>,
    ) {
        self.require(field, allowed.contains(&value), || {
            format!("{value} is out of range; allowed: {} to {}", allowed.start(), allowed.end())
        });
    }

    /// Checks a reference to something that is defined elsewhere.
    pub fn one_of<S: AsRef<str>>(
        &mut self,
        field: impl Display,
        (what, name): (&str, &str),
        known: impl IntoIterator<Item = S> + Clone,
    ) {
        let is_known = known.clone().into_iter().any(|known| known.as_ref() == name);
        self.require(field, is_known, || {
            // A long list is cut short, so those that hold his word come first.
            let mut known = Vec::from_iter(known);
            let is_long = known.len() > MAX_LISTED;
            known.sort_by_key(|it| is_long && !it.as_ref().contains(name));
            format!("unknown {what} {name:?}; allowed: {}", listed(known))
        });
    }

    /// Checks words that are to be shown to players.
    pub fn text(&mut self, field: impl Display, text: &str) {
        let fits = (1..=MAX_TEXT_CHARS).contains(&text.chars().count());
        self.require(field, fits && !text.contains(|c: char| c.is_control() && c != '\n'), || {
            format!("a text has 1 to {MAX_TEXT_CHARS} characters, with no control character but a line break")
        });
    }

    /// Checks a name being given to something. A slash is kept for the parts of a thing.
    pub fn name(&mut self, field: impl Display, name: &str) {
        let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        self.require(field, fits && !name.contains(|c: char| c.is_control() || c == '/'), || {
            format!(
                "a name has 1 to {MAX_NAME_CHARS} characters, with no slash or control character"
            )
        });
    }
}

/// Names for a message, cut short if they are many.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> =
        names.by_ref().take(MAX_LISTED).map(|n| format!("{:?}", n.as_ref())).collect();
    match (shown.is_empty(), names.count()) {
        (true, _) => "none is defined".to_owned(),
        (false, 0) => shown.join(", "),
        (false, more) => format!("{} and {more} more", shown.join(", ")),
    }
}
