//! Format version 1 of saves and recordings, whose sections had no versions. Never change it.

use ciborium::Value;
use dragnet_core::{Sections, Versioned};
use serde::Deserialize;
use serde_bytes::ByteBuf;

use crate::stored::{StoredBody, StoredPart};

#[derive(Deserialize)]
pub(crate) struct Head(Value);

#[derive(Deserialize)]
pub(crate) struct Body {
    rules: Value,
    catalog: Value,
    map: ByteBuf,
    progress: Value,
    worlds: Worlds,
    physics: ByteBuf,
}

#[derive(Deserialize)]
struct Worlds {
    field: Sections,
    hq: Sections,
}

#[derive(Deserialize)]
pub(crate) enum Part {
    Start { head: Head, body: Box<Body> },
    Chunk(Value),
}

impl From<Head> for Versioned {
    fn from(Head(head): Head) -> Self {
        Self::first(Sections::default().with("head", &head))
    }
}

impl From<Body> for StoredBody {
    fn from(Body { rules, catalog, map, progress, worlds, physics }: Body) -> Self {
        let sections = Sections::default()
            .with("run/rules", &rules)
            .with("run/catalog", &catalog)
            .with("run/progress", &progress)
            .with_all("field", worlds.field)
            .with_all("hq", worlds.hq);
        Self { state: Versioned::first(sections), map, physics }
    }
}

impl From<Part> for StoredPart {
    fn from(part: Part) -> Self {
        match part {
            Part::Start { head, body } => Self::Start { head: head.into(), body: (*body).into() },
            Part::Chunk(chunk) => {
                Self::Chunk(Versioned::first(Sections::default().with("chunk", &chunk)))
            }
        }
    }
}
