//! Dragnet inside a Bevy app: one view of a run, a recording or a server.
//!
//! ```
//! use bevy::prelude::*;
//! use dragnet::view::{DragnetPlugin, Source};
//! use dragnet::{Identity, Overrides, Run};
//!
//! let run = Run::new(dragnet::open_scenario("demo", &Overrides::default())?);
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, DragnetPlugin)).insert_resource(Source::run(run));
//! app.add_observer(|added: On<Add, Identity>| println!("hang a model on {}", added.entity));
//! app.update();
//! # Ok::<(), dragnet::InputError>(())
//! ```
//!
//! A host's own world takes the place of a scenario's map:
//!
//! ```
//! let map = dragnet::view::MapBuilder::new([1600.0, 400.0], |x, _| 10.0 + x / 200.0)
//!     .road([[-750.0, 0.0], [750.0, 0.0]], 6.0)
//!     .obstacle([-380.0, 25.0], [24.0, 7.0, 8.0], 0.0)
//!     .place("harbour", [-500.0, 0.0])
//!     .place("helipad", [500.0, 0.0])
//!     .build()?;
//! let run = dragnet::Run::new(dragnet::open_scenario("demo", &map)?);
//! assert_eq!(run.simulation().convoys().len(), 1);
//! # Ok::<(), dragnet::InputError>(())
//! ```

use std::io::Read;

pub use dragnet_client::{
    Barrier, Block, BodyVelocity, Compound, Corrected, DragnetPlugin, DragnetSystems, Footway,
    FootwayKind, Gate, Ground, HostControlled, Landscape, Mast, Mind, Panel, Parts, Playback,
    Shape, Source, Tree, Wheel,
};
pub use dragnet_scenario::MapBuilder;
pub use dragnet_sim::{Act, Happened};

use crate::{InputError, LIBRARY};

/// One round of a recording, counted from 1, as a source. It is held in memory.
pub fn open_recording(input: impl Read, round: usize) -> Result<Source, InputError> {
    Source::recorded(input, round, &LIBRARY)
}

/// Whether a file is a recording, by its first bytes.
pub fn is_recording(path: &std::path::Path) -> bool {
    dragnet_scenario::begins_with(path, dragnet_store::RECORDING.magic)
}
