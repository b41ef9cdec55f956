//! The protocol's JSON Schema, made from its types.

use schemars::{JsonSchema, schema_for};
use serde_json::Value;

use super::answer::Answer;
use super::message::Message;
use super::tagged::VERSION;

/// A line of Dragnet's HQ protocol.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Line {
    Message(Message),
    Answer(Answer),
}

/// Any line fits it. `#/$defs/Message` is a host's line, and `#/$defs/Answer` is HQ's.
pub fn schema() -> Value {
    let mut schema = schema_for!(Line);
    schema.insert("title".to_owned(), format!("Dragnet's HQ protocol, version {VERSION}").into());
    schema.to_value()
}
