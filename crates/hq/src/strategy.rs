//! What a way of hunting must be able to do.

use dragnet_signals::core::{StableId, TICKS_PER_SECOND, Ticks};

use crate::{Assignment, Knowledge};

/// HQ's own random stream.
pub type Draws = rand_chacha::ChaCha8Rng;

/// Sees HQ's knowledge and returns orders. It is given nothing else, and so cannot cheat.
pub trait Strategy: Send + Sync + 'static {
    /// Whether HQ is to keep guesses for it.
    const NEEDS_GUESSES: bool = false;

    /// Whether it has work to do on this tick.
    fn is_due(&self, now: Ticks) -> bool {
        now.0.is_multiple_of(TICKS_PER_SECOND)
    }

    /// A unit that it leaves out keeps its task. HQ repeats each order until it is answered.
    fn plan(&mut self, knowledge: &Knowledge, draws: &mut Draws) -> Vec<Decision>;
}

/// Each names a unit by its ID in the knowledge.
#[derive(Clone, Debug)]
pub enum Decision {
    /// No command goes out if the unit is on that very order.
    Assign(StableId, Assignment),
    /// With no other task, the unit is sent back.
    Release(StableId),
    /// The unit keeps its task and so many men, and the rest become a unit of their own.
    Split(StableId, usize),
}
