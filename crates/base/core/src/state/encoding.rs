//! Turns state into bytes, for a hash or a save.

use std::io::BufWriter;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3Default;

/// Where encoded state goes. A hash takes it as it comes, since all of it can be tens of megabytes.
pub(super) enum Sink<'a> {
    Hash(&'a mut Xxh3Default),
    Save(&'a mut Vec<u8>),
}

/// Encodes a copy of some state.
pub(super) type Deferred = Box<dyn FnOnce(Sink) + Send + Sync>;

pub(super) fn encode(state: &impl Serialize, sink: Sink) {
    let is_written = match sink {
        Sink::Hash(hasher) => postcard::to_io(state, BufWriter::new(hasher)).is_ok(),
        Sink::Save(bytes) => ciborium::into_writer(state, bytes).is_ok(),
    };
    assert!(is_written, "state is plain data, and a sink takes any amount of it");
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    ciborium::from_reader(bytes).map_err(|error| error.to_string())
}
