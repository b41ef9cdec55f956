//! What a script keeps count of, and what it has told the players.

use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Log, Reason, Refusal, RegisterState};
use dragnet_view::Said;
use serde::{Deserialize, Serialize};

const MAX_COUNTERS: usize = 1024;
const MESSAGES_KEPT: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("counters", Counters::default());
    app.insert_state_resource("messages_said", MessagesSaid::default()).add_observer(say);
}

/// One that has never been added to is 0.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Counters(pub BTreeMap<String, i64>);

/// The last few, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct MessagesSaid(pub VecDeque<Said>);

impl Counters {
    /// Gives the new value.
    pub fn add(&mut self, name: &str, by: i64) -> Result<i64, Refusal> {
        if self.0.len() >= MAX_COUNTERS && !self.0.contains_key(name) {
            return Err(Reason::Budget.because(format!("the limit is {MAX_COUNTERS} counters")));
        }
        let value = self.0.entry(name.to_owned()).or_default();
        *value = value.saturating_add(by);
        Ok(*value)
    }
}

/// To one escapee, or to all.
#[derive(Event)]
pub struct Say {
    pub text: String,
    pub to: Option<String>,
}

fn say(intent: On<Say>, mut said: ResMut<MessagesSaid>, mut log: Log) {
    let (text, to, kept) = (intent.text.clone(), intent.to.clone(), &mut said.0);
    log.record(GameEvent::MessageSaid { text: text.clone(), to: to.clone() });
    kept.push_back(Said { tick: log.now().0, text, to });
    kept.drain(..kept.len().saturating_sub(MESSAGES_KEPT));
}
