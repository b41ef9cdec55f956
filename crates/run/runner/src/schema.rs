//! What is stored, as the code has it. A test compares it with a snapshot.

use dragnet_core::Shape;
use dragnet_sim::{Catalog, Engine, Simulation};
use dragnet_store::{Chunk, Film, SaveHead, section_versions};

use crate::run::Progress;

/// One section, as the code has it and as the history has it. The two must agree.
pub struct SectionSchema {
    pub name: String,
    pub shape: Option<Shape>,
    pub version: Option<u32>,
}

/// Every section of a save or a recording, in order of name.
pub fn schema(simulation: &Simulation) -> Vec<SectionSchema> {
    let own = [
        ("head", Shape::of::<SaveHead>()),
        ("chunk", Shape::of::<Chunk>()),
        ("film", Shape::of::<Film>()),
        ("run/rules", Shape::of::<serde_json::Value>()),
        ("run/catalog", Shape::of::<Catalog>()),
        ("run/progress", Shape::of::<Progress>()),
    ];
    let shapes = own.map(|(name, shape)| (name.to_owned(), shape)).into_iter();
    let mut versions = section_versions();
    let mut all: Vec<_> = shapes
        .chain(simulation.schema())
        .map(|(name, shape)| SectionSchema {
            version: versions.remove(&name),
            shape: Some(shape),
            name,
        })
        .collect();
    all.extend(versions.into_iter().map(|(name, version)| SectionSchema {
        name,
        shape: None,
        version: Some(version),
    }));
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}
