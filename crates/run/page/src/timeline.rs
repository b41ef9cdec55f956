//! What something has been, from second to second.

use serde::Serialize;

/// Each value with the second from which it held.
#[derive(Clone, Serialize)]
pub(crate) struct Timeline<T>(Vec<(f64, T)>);

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq> Timeline<T> {
    /// Says whether it has changed.
    pub fn set(&mut self, seconds: f64, value: T) -> bool {
        let is_new = self.0.last().is_none_or(|last| last.1 != value);
        self.0.extend(is_new.then_some((seconds, value)));
        is_new
    }

    pub fn latest(&self) -> Self {
        Self(Vec::from_iter(self.0.last().cloned()))
    }
}
