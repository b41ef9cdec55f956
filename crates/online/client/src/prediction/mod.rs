//! Shows a player's own body, or the vehicle that he drives, where his input will have taken it.
//!
//! Each frame starts again from the server's last word, and replays the steps that it has yet to take.

mod predictor;
mod replay;

pub use predictor::Corrected;
pub(crate) use predictor::{Predictor, predict};
