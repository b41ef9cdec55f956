//! What a way of hunting must be able to do.

use dragnet_signals::core::{TICKS_PER_SECOND, Ticks};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Decision, Knowledge};

/// A way of hunting. It sees what HQ knows, and returns orders, which go out by radio.
///
/// Its fields are its memory. They go through `serde` between two plans, and are part of every
/// save and of the state hash. So keep to types with a fixed order: a `BTreeMap`, not a `HashMap`.
pub trait Strategy: Serialize + DeserializeOwned {
    /// What saves and recordings know it by.
    const NAME: &'static str;

    /// Called once a simulated second, unless [`Self::interval`] says otherwise. A unit that it
    /// leaves out keeps its task.
    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision>;

    /// [`Self::plan`] is called on the ticks that are multiples of this. It may change with each
    /// plan: return 1 while a long piece of work is being spread over ticks.
    fn interval(&self) -> u64 {
        TICKS_PER_SECOND
    }

    /// A tick before which it will decide nothing between two whole seconds, unless a report comes.
    /// `newest_lead` is the time of the newest belief's observation. A game in another process waits less often for HQ.
    #[doc(hidden)]
    fn idle_until(&self, _newest_lead: Option<Ticks>) -> Ticks {
        Ticks(0)
    }
}
