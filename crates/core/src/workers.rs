//! The simulation's own threads.

use std::num::NonZeroUsize;

use bevy_ecs::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// With fewer items than this, waking a thread costs more than it saves.
const MIN_BATCH: usize = 24;

/// Runs independent work inside a system. The result never depends on the number of threads.
#[derive(Resource, Default)]
pub struct Workers(Option<ThreadPool>);

impl Workers {
    pub fn new(threads: NonZeroUsize) -> Self {
        let pool = || ThreadPoolBuilder::new().num_threads(threads.get()).build().ok();
        Self((threads.get() > 1).then(pool).flatten())
    }

    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
        match &self.0 {
            Some(pool) if items.len() >= 2 * MIN_BATCH => {
                pool.install(|| items.par_iter_mut().with_min_len(MIN_BATCH).for_each(work));
            }
            _ => items.iter_mut().for_each(work),
        }
    }
}
