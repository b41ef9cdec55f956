//! Your own systems inside the tick, with state that is hashed, saved, migrated and replayed.
//!
//! ```
//! use bevy::prelude::*;
//! use dragnet::actions::Say;
//! use dragnet::tick::{Act, Senses, Step, TickApp, TickPlugin};
//!
//! struct Bell;
//!
//! #[derive(Resource, Clone, serde::Serialize, serde::Deserialize)]
//! struct Strokes(u32);
//!
//! impl TickPlugin for Bell {
//!     const NAME: &'static str = "bell";
//!
//!     fn build(&self, app: &mut TickApp) {
//!         app.insert_resource("strokes", Strokes(0)).add_systems(Step::First, ring);
//!     }
//! }
//!
//! fn ring(senses: Senses, mut strokes: ResMut<Strokes>, mut acts: MessageWriter<Act>) {
//!     if senses.tick().is_multiple_of(dragnet::TICKS_PER_SECOND) {
//!         strokes.0 += 1;
//!         acts.write(Say::new("The bell rings").into());
//!     }
//! }
//!
//! let scenario = dragnet::open_scenario("drive-bridge", &Default::default())?.with_plugin(Bell)?;
//! let (mut run, mut save) = (dragnet::Run::new(scenario.clone()), Vec::new());
//! (0..120).for_each(|_| _ = run.step());
//! run.save(&mut save)?;
//! let resumed = dragnet::tick::resume(&save[..], &scenario)?;
//! assert_eq!(resumed.simulation().resource::<Strokes>().map(|it| it.0), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | A plugin's system has | To |
//! |---|---|
//! | [`Senses`] | Read the time, and see escapees as a soldier would |
//! | [`Events`] | Read what has happened in this tick |
//! | [`Units`] | Lead the work of units that are on its own order |
//! | The [`Sighted`] message | Tell HQ, by radio |
//! | The [`Act`] message | Change the game at the end of this tick |
//! | [`StableId`] | Go through a query in the same order in every run: `query.iter().sort::<&StableId>()` |

use std::io::Read;

pub use dragnet_core::StableId;
pub use dragnet_sim::Act;
pub use dragnet_sim::host::{
    AtWork, Events, SavedState, Seen, Senses, Sighted, Soldier, Step, TickApp, TickPlugin, Units,
};

use crate::{InputError, Replay, Run, Scenario};

/// Like [`crate::resume`], for a save that needs plugins or a strategy. Only those are taken from `code`.
pub fn resume(save: impl Read, code: &Scenario) -> Result<Run, InputError> {
    crate::resume_as(save, &code.setup().host)
}

/// Like [`crate::replay`], for a recording that needs plugins or a strategy. Only those are taken from `code`.
pub fn replay(recording: impl Read, code: &Scenario) -> Result<Replay, InputError> {
    crate::replay_as(recording, &code.setup().host)
}
