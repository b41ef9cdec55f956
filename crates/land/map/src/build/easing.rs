//! Remembers eased lines. Each try at the roads flares and tests the same ones, at other heights.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Eased, Line, ease};

/// By the bits of each line's points.
#[derive(Default)]
pub(super) struct EasedLines(Mutex<HashMap<Vec<[u32; 2]>, Arc<Eased>>>);

impl EasedLines {
    pub fn of(&self, line: &Line) -> Arc<Eased> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = Vec::from_iter(line.points().iter().map(|it| it.to_array().map(f32::to_bits)));
        let found = known().get(&key).cloned();
        found.unwrap_or_else(|| {
            let eased = Arc::new(ease(line));
            known().insert(key, eased.clone());
            eased
        })
    }
}
