use std::sync::Arc;

use dragnet::{Body, JournalEntry, Overrides, Run, Scenario};
use dragnet_map::Map;

use super::straight_road;

/// A scenario's run, which keeps its journal.
pub struct Play {
    pub run: Run,
    pub journal: Vec<JournalEntry>,
}

impl Play {
    /// Of version 2, with `fields` beside the script's `lines`.
    pub fn text(fields: &str, lines: &str) -> String {
        format!(
            r#"Scenario(version: 2, name: "t", map: "road.map", time_limit: 1200, {fields}
            script: [{lines}])"#
        )
    }

    pub fn parse(map: Arc<Map>, fields: &str, lines: &str) -> Result<Scenario, String> {
        let overrides = Overrides::default().built_map(map);
        dragnet::parse_scenario(&Self::text(fields, lines), &overrides).map_err(|it| it.to_string())
    }

    /// On the straight road.
    #[track_caller]
    pub fn new(fields: &str, lines: &str) -> Self {
        Self::of(Self::parse(straight_road(), fields, lines).unwrap())
    }

    /// What is wrong with a scenario on the straight road.
    #[track_caller]
    pub fn fault(fields: &str, lines: &str) -> String {
        Self::parse(straight_road(), fields, lines).unwrap_err()
    }

    pub fn of(scenario: Scenario) -> Self {
        let run = Run::new(scenario);
        Self { journal: run.events().to_vec(), run }
    }

    #[track_caller]
    pub fn act(&mut self, action: &str) -> &mut Self {
        self.run.apply(&dragnet::parse_action(action).unwrap()).unwrap();
        self
    }

    #[track_caller]
    pub fn teleport(&mut self, who: &str, (x, z): (i32, i32)) -> &mut Self {
        self.act(&format!("Teleport(who: {who:?}, to: Xz({x}, {z}))"))
    }

    /// Or less, if the run ends.
    pub fn seconds(&mut self, seconds: f64) -> &mut Self {
        let end = self.run.simulation().seconds() + seconds;
        self.until(|play| play.run.simulation().seconds() >= end)
    }

    pub fn until(&mut self, mut holds: impl FnMut(&Self) -> bool) -> &mut Self {
        while !self.run.has_ended() && !holds(self) {
            self.journal.extend_from_slice(self.run.step());
        }
        self
    }

    pub fn outcome(&mut self) -> String {
        self.until(|play| play.run.simulation().stage().outcome().is_some());
        self.run.simulation().round().outcome.unwrap_or_default()
    }

    pub fn events(&self, kind: &str) -> impl Iterator<Item = &JournalEntry> {
        self.journal.iter().filter(move |entry| entry.kind() == kind)
    }

    pub fn count(&self, kind: &str) -> usize {
        self.events(kind).count()
    }

    pub fn refusal(&mut self, action: &str) -> Option<dragnet::Reason> {
        self.run.apply(&dragnet::parse_action(action).unwrap()).err().map(|it| it.reason)
    }

    pub fn times(&self, kind: &str) -> Vec<f64> {
        self.events(kind).map(JournalEntry::seconds).collect()
    }

    /// One field of each event of a kind.
    pub fn texts(&self, kind: &str, field: &str) -> Vec<&str> {
        self.events(kind).filter_map(|entry| entry.text(field)).collect()
    }

    #[track_caller]
    pub fn body(&self, name: &str) -> Body {
        self.run.simulation().body(name).unwrap()
    }
}

/// A line for each, at the start.
pub fn at_once(actions: &[&str]) -> String {
    actions.iter().map(|action| format!("(when: At(0), then: {action}),")).collect()
}
