//! How much of a search is done in one tick.
//!
//! Work is counted in steps and never in time, so that runs stay exact. Each searcher has a budget
//! of his own. With a shared one, searches that he cannot know of would delay him.
//!
//! A save holds only a search's question and its count of steps. Loading takes those steps again.

/// A search gets more steps a tick the longer it has run. So many short ones at once are cheap,
/// and a long one still ends soon.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The steps of the first tick, and the most of any.
    pub first: u32,
    pub most: u32,
    /// A tick gets one step more for each so many that have been taken.
    pub growth: u32,
}

impl Budget {
    /// The count that a search may have reached after one more tick.
    pub fn after_a_tick(self, steps: u32) -> u32 {
        steps.saturating_add((self.first + steps / self.growth).min(self.most))
    }
}
