//! The simulation's own threads.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many vehicles a thread takes at a time.
const BATCH: usize = 8;
/// With fewer batches than this for each thread, waking it costs more than it saves.
const MIN_SHARE: usize = 4;
/// About a tenth of a millisecond.
const MAX_SPINS: usize = 3_000;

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
        let Some(pool) = self.pool_for(items / BATCH) else {
            elsewhere();
            return here();
        };
        run_beside(pool, [elsewhere], here);
    }

    /// For items that each take about as long as one vehicle's tick.
    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.for_each_by(BATCH, items, work);
    }

    /// For slower items, of which a thread takes `batch` at a time.
    pub fn for_each_by<T: Send>(
        &self,
        batch: usize,
        items: &mut [T],
        work: impl Fn(&mut T) + Sync,
    ) {
        let Some(pool) = self.pool_for(items.len() / batch) else {
            return items.iter_mut().for_each(work);
        };
        let helpers = pool.current_num_threads().min(items.len() / batch / MIN_SHARE - 1);
        let batches = Mutex::new(items.chunks_mut(batch));
        // Working from opposite ends keeps most items in the same core's cache from tick to tick.
        let take = |is_helper| {
            let mut left = batches.lock().ok()?;
            if is_helper { left.next_back() } else { left.next() }
        };
        let drain = |is_helper| std::iter::from_fn(|| take(is_helper)).flatten().for_each(&work);
        run_beside(pool, (0..helpers).map(|_| || drain(true)), || drain(false));
    }

    fn pool_for(&self, batches: usize) -> Option<&ThreadPool> {
        self.0.as_deref().filter(|_| batches >= 2 * MIN_SHARE)
    }
}

fn run_beside(
    pool: &ThreadPool,
    elsewhere: impl IntoIterator<Item = impl FnOnce() + Send>,
    here: impl FnOnce(),
) {
    let unfinished = Arc::new(());
    pool.in_place_scope(|scope| {
        for job in elsewhere {
            let token = Arc::clone(&unfinished);
            scope.spawn(|_| {
                job();
                drop(token);
            });
        }
        here();
        // The scope waits by sleeping, and waking takes longer than a last batch does.
        // Yielding would be worse: on a busy machine it gives away whole time slices.
        let spins = (0..MAX_SPINS).take_while(|_| Arc::strong_count(&unfinished) > 1);
        spins.for_each(|_| std::hint::spin_loop());
    });
}
