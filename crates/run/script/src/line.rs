//! A script's lines: when each fires, and the limits that stop one from running away.

use std::borrow::Cow;

use dragnet_core::{Checker, Seconds};
use dragnet_sim::{Action, Catalog, Difficulty, FIRING, Names, Vetting};
use serde::Deserialize;
use serde_json::Value;

use crate::trigger::Trigger;
use crate::watch::{Reading, Watch};

/// The escapees, empty vehicles and wrecks that repeating lines may create. No budget holds those.
pub const MAX_SPAWNED: usize = 256;
/// A line that fires on so many ticks in a row, or has so many events to catch up on, sets itself off.
const MAX_STREAK: u64 = 300;
const MAX_BACKLOG: usize = 1000;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub when: Trigger,
    pub then: Action,
    #[serde(default)]
    pub optional: bool,
    /// Whether it fires each time that its trigger comes.
    #[serde(default)]
    repeat: bool,
    /// The same, up to so many times.
    times: Option<u64>,
    /// It is in play only at these.
    pub difficulty: Option<Vec<Difficulty>>,
}

impl Line {
    /// One that fires as the run begins.
    pub fn at_once(then: Action, difficulty: Option<Vec<Difficulty>>) -> Self {
        Self {
            when: Trigger::At(Seconds(0.0)),
            then,
            optional: false,
            repeat: false,
            times: None,
            difficulty,
        }
    }

    pub fn check(&self, checker: &mut Checker, vetting: Vetting) {
        checker.within("when", |checker| self.when.check(checker, vetting));
        checker.within("then", |checker| vetting.action(checker, &self.then));
        checker.range("times", self.times.unwrap_or(1), 1..=1_000_000_000);
        check_difficulties(checker, &self.difficulty);
    }

    pub fn repeats(&self) -> bool {
        self.repeat || self.times.is_some() || self.when.recurs()
    }

    pub fn firings_left(&self, watch: &Watch) -> u64 {
        self.times
            .unwrap_or(if self.repeats() { u64::MAX } else { 1 })
            .saturating_sub(watch.firings)
    }

    /// How often it fires on this tick.
    pub fn firings_due(&self, watch: &Watch, reading: Reading) -> u64 {
        let due = if self.repeats() { reading.comings as u64 } else { reading.holds.into() };
        due.min(self.firings_left(watch))
    }

    /// Its action for one firing, counted from 1.
    pub fn action(&self, firing: u64) -> Cow<'_, Action> {
        let numbered = || {
            let mut value = serde_json::to_value(&self.then).ok()?;
            number(&mut value, &firing.to_string());
            serde_json::from_value(value).ok()
        };
        self.repeats().then(numbered).flatten().map_or(Cow::Borrowed(&self.then), Cow::Owned)
    }
}

pub fn check_difficulties(checker: &mut Checker, listed: &Option<Vec<Difficulty>>) {
    checker.require("difficulty", listed.as_ref().is_none_or(|it| !it.is_empty()), || {
        "with an empty list it is never in play; list Easy, Normal or Hard".to_owned()
    });
}

fn number(value: &mut Value, firing: &str) {
    match value {
        Value::String(text) => *text = text.replace(FIRING, firing),
        Value::Array(items) => items.iter_mut().for_each(|item| number(item, firing)),
        Value::Object(fields) => fields.values_mut().for_each(|field| number(field, firing)),
        _ => {}
    }
}

/// The names that a script can bring into being.
pub fn names_of<'a>(
    script: impl IntoIterator<Item = &'a Line> + Clone,
    catalog: &Catalog,
) -> Names {
    let mut names = Names::made_by(script.clone().into_iter().map(|line| &line.then), catalog);
    let mut repeated =
        script.into_iter().filter(|line| line.repeats()).flat_map(|line| line.then.parts());
    if repeated.any(|action| matches!(action, Action::PlaceWreck { .. })) {
        names.add_endless_wrecks();
    }
    names
}

pub fn is_outside_the_budget(action: &Action) -> bool {
    matches!(
        action,
        Action::SpawnEscapee { .. } | Action::SpawnVehicle { .. } | Action::PlaceWreck { .. }
    )
}

/// Why a line that has just fired must be in a loop, if it must.
pub fn loop_in(watch: &Watch) -> Option<String> {
    let cause = if watch.streak.1 >= MAX_STREAK {
        format!("it fired on {MAX_STREAK} ticks in a row")
    } else if watch.backlog() > MAX_BACKLOG {
        format!("over {MAX_BACKLOG} events wait for it")
    } else {
        return None;
    };
    Some(format!("{cause}, so it seems to set itself off; give it `times`, or another trigger"))
}
