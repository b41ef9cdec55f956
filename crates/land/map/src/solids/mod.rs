//! What is between two points: for a body, an eye, a round, a sound, a hand and a stone.
//!
//! Everything solid but the terrain is a [`Block`]. A barrier is a row of short ones, its *panels*.

mod block;
mod changes;
mod lines;
mod panels;
mod standing;

pub use self::block::{Block, NEAR_M, Stuff};
pub use self::changes::Changes;
pub use self::lines::{Passer, Solids};
pub(crate) use self::standing::Standing;
