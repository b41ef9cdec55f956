//! The simulation's own threads.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const BATCH: usize = 8;
/// With fewer items than this for each thread, waking it costs more than it saves.
const MIN_SHARE: usize = 32;

/// Runs independent work inside a system. The result never depends on the number of threads.
///
/// The pool is one thread short, since the caller works too, and so loses no time while the others wake.
#[derive(Resource, Clone, Default)]
pub struct Workers(Option<Arc<ThreadPool>>);

impl Workers {
    pub fn new(threads: NonZeroUsize) -> Self {
        let pool = || ThreadPoolBuilder::new().num_threads(threads.get() - 1).build().ok();
        Self((threads.get() > 1).then(pool).flatten().map(Arc::new))
    }

    /// Does two jobs at once, if the first has enough items to be worth a thread.
    pub fn join(&self, items: usize, elsewhere: impl FnOnce() + Send, here: impl FnOnce()) {
        let Some(pool) = self.pool_for(items) else {
            elsewhere();
            return here();
        };
        pool.in_place_scope(|scope| {
            scope.spawn(|_| elsewhere());
            here();
        });
    }

    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        let Some(pool) = self.pool_for(items.len()) else {
            return items.iter_mut().for_each(work);
        };
        let helpers = pool.current_num_threads().min(items.len() / MIN_SHARE - 1);
        let batches = Mutex::new(items.chunks_mut(BATCH));
        // Working from opposite ends keeps most items in the same core's cache from tick to tick.
        let take = |is_helper| {
            let mut left = batches.lock().ok()?;
            if is_helper { left.next_back() } else { left.next() }
        };
        let drain = |is_helper| std::iter::from_fn(|| take(is_helper)).flatten().for_each(&work);
        pool.in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| drain(true)));
            drain(false);
        });
    }

    fn pool_for(&self, items: usize) -> Option<&ThreadPool> {
        self.0.as_deref().filter(|_| items >= 2 * MIN_SHARE)
    }
}
