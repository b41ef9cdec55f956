//! The weighted guesses at what each escapee is doing.

mod batch;
mod heat;
mod journeys;
mod tending;
mod trails;
mod traveller;
mod weighing;

pub use self::batch::{Batch, Guess};
pub(crate) use self::heat::heat_map;
pub(crate) use self::tending::{Guesses, plugin};
