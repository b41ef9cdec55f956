//! Takes a host's lines from before its first game on.

use serde_json::Value;

use super::commander::Hq;
use super::maps::MapFiles;
use crate::fault::Fault;
use crate::wire::{Answer, Message};

/// One game at a time.
#[derive(Default)]
pub struct Desk {
    hq: Option<Hq>,
    files: MapFiles,
}

impl Desk {
    pub fn new(files: MapFiles) -> Self {
        Self { hq: None, files }
    }

    /// Takes one line's JSON. A refused line changes nothing.
    pub fn take(&mut self, line: Value) -> Result<Vec<Answer>, Fault> {
        self.tell(Message::from_json(line)?)
    }

    pub fn tell(&mut self, message: Message) -> Result<Vec<Answer>, Fault> {
        match (message, &mut self.hq) {
            (Message::Begin(begin), hq) => {
                *hq = Some(Hq::begin_with(*begin, self.files)?);
                Ok(vec![Hq::ready()])
            }
            (message, Some(hq)) => hq.tell(&message),
            (_, None) => Err(Fault::at("type", "no game has begun, so send `begin` first")),
        }
    }

    /// See [`Hq::catch_up`].
    pub fn catch_up(&mut self) -> Vec<Answer> {
        self.hq.as_mut().map(Hq::catch_up).unwrap_or_default()
    }

    pub(super) fn seconds(&self) -> Option<f64> {
        self.hq.as_ref().map(Hq::seconds)
    }
}
