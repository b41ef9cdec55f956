//! The weighted guesses at what each escapee is doing.

mod approach;
mod batch;
mod drives;
mod heat;
mod journeys;
mod past_looks;
mod tending;
mod traveller;
mod weighing;

pub use self::batch::{Batch, GUARDED_M, Guess};
pub(crate) use self::heat::heat_map;
pub(crate) use self::tending::{Guesses, plugin};
