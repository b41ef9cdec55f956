//! The account of what happened, in order.

use std::borrow::Cow;
use std::sync::OnceLock;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::de::{Deserialize, Deserializer, Error};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use crate::{Clock, GameEvent, Ticks};

/// One event, and when it happened. It serialises as a line of the journal file.
#[derive(Clone, Debug)]
pub struct JournalEntry {
    tick: Ticks,
    kind: Cow<'static, str>,
    event: Option<GameEvent>,
    /// Made when first asked for, unless the entry was read from a line.
    fields: OnceLock<Vec<(Cow<'static, str>, Value)>>,
}

impl PartialEq for JournalEntry {
    fn eq(&self, other: &Self) -> bool {
        (self.tick, &self.kind) == (other.tick, &other.kind) && self.fields().eq(other.fields())
    }
}

impl JournalEntry {
    #[doc(hidden)]
    pub fn new(tick: Ticks, mut event: GameEvent) -> Self {
        event.round();
        Self { tick, kind: event.kind().into(), event: Some(event), fields: OnceLock::new() }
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
        let fields = self.fields.get_or_init(|| {
            let all = self.event.iter().flat_map(GameEvent::fields);
            all.filter(|it| !it.1.is_null()).map(|(name, value)| (name.into(), value)).collect()
        });
        fields.iter().map(|(name, value)| (&**name, value))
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
        self.event.clone()
    }
}

impl Serialize for JournalEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3 + self.fields().count()))?;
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
        let event = GameEvent::read(&kind, |field| line.get(field));
        let fields = Vec::from_iter(line.into_iter().map(|(name, value)| (name.into(), value)));
        Ok(Self { tick: Ticks(tick), kind: kind.into(), event, fields: fields.into() })
    }
}

/// Entries not yet taken. It is output, not state: no tick reads those of an earlier one.
#[derive(Resource, Default)]
pub struct Journal(Vec<JournalEntry>);

impl Journal {
    pub fn record(&mut self, tick: Ticks, event: GameEvent) {
        self.0.push(JournalEntry::new(tick, event));
    }

    /// Adds another world's entries.
    pub fn extend(&mut self, entries: Vec<JournalEntry>) {
        self.0.extend(entries);
    }

    /// What has happened on one tick so far.
    pub fn on(&self, tick: Ticks) -> impl Iterator<Item = &GameEvent> {
        let first = self.0.partition_point(|entry| entry.tick < tick);
        self.0[first..].iter().filter_map(|entry| entry.event.as_ref())
    }

    pub fn take(&mut self) -> Vec<JournalEntry> {
        std::mem::take(&mut self.0)
    }
}

/// Lets a system write to the journal at once. An event that is triggered gets there in its turn among the intents.
#[derive(SystemParam)]
pub struct Log<'w> {
    clock: Res<'w, Clock>,
    journal: ResMut<'w, Journal>,
}

impl Log<'_> {
    pub fn now(&self) -> Ticks {
        self.clock.now()
    }

    pub fn record(&mut self, event: GameEvent) {
        self.journal.record(self.clock.now(), event);
    }
}

pub(crate) fn write_down(event: On<GameEvent>, mut log: Log) {
    log.record(event.event().clone());
}
