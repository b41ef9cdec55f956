//! The account of what happened, in order.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use crate::{Clock, Event, Ticks};

/// One event. It serialises as a line of the journal file.
#[derive(Clone, Debug, PartialEq)]
pub struct JournalEntry {
    tick: Ticks,
    kind: &'static str,
    fields: Vec<(&'static str, Value)>,
}

impl JournalEntry {
    /// The tick that it happened on.
    pub fn tick(&self) -> u64 {
        self.tick.0
    }

    /// The simulated time, to the millisecond.
    pub fn seconds(&self) -> f64 {
        (self.tick.seconds() * 1000.0).round() / 1000.0
    }

    /// Its kind, such as `vehicle.arrived`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// The fields that its kind has.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(name, value)| (*name, value))
    }

    /// One field, such as `index`.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.fields().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    /// One field that is text, such as `who` or `reason`.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }
}

impl Serialize for JournalEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3 + self.fields.len()))?;
        map.serialize_entry("tick", &self.tick)?;
        map.serialize_entry("t", &self.seconds())?;
        map.serialize_entry("kind", self.kind)?;
        self.fields().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

/// Entries not yet taken. It is output, not state: nothing in the simulation reads it.
#[derive(Resource, Default)]
pub struct Journal(Vec<JournalEntry>);

impl Journal {
    pub fn record(&mut self, tick: Ticks, event: Event) {
        let (kind, mut fields) = event.into_parts();
        fields.retain(|(_, value)| !value.is_null());
        self.0.push(JournalEntry { tick, kind, fields });
    }

    /// Adds another world's entries.
    pub fn extend(&mut self, entries: Vec<JournalEntry>) {
        self.0.extend(entries);
    }

    pub fn take(&mut self) -> Vec<JournalEntry> {
        std::mem::take(&mut self.0)
    }
}

/// Lets a system write to the journal.
#[derive(SystemParam)]
pub struct Log<'w> {
    clock: Res<'w, Clock>,
    journal: ResMut<'w, Journal>,
}

impl Log<'_> {
    pub fn now(&self) -> Ticks {
        self.clock.now()
    }

    pub fn record(&mut self, event: Event) {
        self.journal.record(self.clock.now(), event);
    }
}
