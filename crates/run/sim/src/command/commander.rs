//! Who is HQ in a run.

use dragnet_hq_protocol::{Answer, Launch, Message};

#[derive(Clone, Debug, Default)]
pub enum Commander {
    #[default]
    BuiltIn,
    /// Another program, which is started for each run.
    Program(Launch),
    /// What such a program once said, as a recording holds it.
    Recorded,
}

impl Commander {
    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn)
    }
}

/// What has crossed the border lately.
#[derive(Default)]
pub struct HqLines {
    /// Kept only if the run was asked to.
    pub told: Vec<Message>,
    /// What another program has said, each with its tick. A recording needs it.
    pub answered: Vec<(u64, Answer)>,
}
