//! The account of what happened, in order.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use crate::{Clock, Event, GameEvent, Ticks};

/// One event. It serialises as a line of the journal file.
#[derive(Clone, Debug, PartialEq)]
pub struct JournalEntry {
    tick: Ticks,
    kind: Cow<'static, str>,
    fields: Vec<(Cow<'static, str>, Value)>,
}

impl JournalEntry {
    #[doc(hidden)]
    pub fn new(tick: Ticks, event: Event) -> Self {
        let (kind, fields) = event.into_parts();
        let given = fields.into_iter().filter(|(_, value)| !value.is_null());
        let fields = given.map(|(name, value)| (name.into(), value)).collect();
        Self { tick, kind: kind.into(), fields }
    }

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
        &self.kind
    }

    /// The fields that its kind has.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(name, value)| (&**name, value))
    }

    /// One field, such as `index`.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.fields().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    /// One field that is text, such as `who` or `reason`.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    /// The same event, to `match` on. `None` for a kind that only a newer version knows.
    pub fn event(&self) -> Option<GameEvent> {
        GameEvent::of(self)
    }

    /// An older recording may lack a field of text, which then reads as empty.
    pub(crate) fn read<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        match self.get(field) {
            Some(value) => T::deserialize(value).ok(),
            None => [Value::Null, "".into()].iter().find_map(|it| T::deserialize(it).ok()),
        }
    }
}

impl Serialize for JournalEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3 + self.fields.len()))?;
        map.serialize_entry("tick", &self.tick)?;
        map.serialize_entry("t", &self.seconds())?;
        map.serialize_entry("kind", &self.kind)?;
        self.fields().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

impl<'de> Deserialize<'de> for JournalEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut line = serde_json::Map::deserialize(deserializer)?;
        let [tick, _, kind] = ["tick", "t", "kind"].map(|field| line.shift_remove(field));
        let (Some(tick), Some(Value::String(kind))) = (tick.as_ref().and_then(Value::as_u64), kind)
        else {
            return Err(Error::custom("an event has a tick and a kind"));
        };
        Ok(Self {
            tick: Ticks(tick),
            kind: kind.into(),
            fields: line.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        })
    }
}

/// Entries not yet taken. It is output, not state: nothing in the simulation reads it.
#[derive(Resource, Default)]
pub struct Journal(Vec<JournalEntry>);

impl Journal {
    pub fn record(&mut self, tick: Ticks, event: Event) {
        self.0.push(JournalEntry::new(tick, event));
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
