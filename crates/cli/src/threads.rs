//! Spreads work over the cores. Where no thread can be started, it is all done on this one.

use std::num::NonZero;
use std::sync::OnceLock;
use std::thread::available_parallelism;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// As much as the main thread has. The limits on nesting are chosen to fit in it.
const STACK_BYTES: usize = 8 << 20;

/// Fewer tasks than this, if each is as quick as reading a file, are done before a thread has started.
const MIN_QUICK_TASKS: usize = 64;

/// Begins the tasks in their order, each as soon as a thread is free.
pub(crate) fn for_each<T: Sync>(tasks: &[T], work: impl Fn(&T) + Send + Sync) {
    match pool_for(tasks.len()) {
        Some(pool) => pool.install(|| tasks.iter().par_bridge().for_each(work)),
        None => tasks.iter().for_each(work),
    }
}

/// The results of quick tasks, in their order.
pub(crate) fn map<T: Send, R: Send>(tasks: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    let pool = (tasks.len() >= MIN_QUICK_TASKS).then(|| pool_for(tasks.len()));
    match pool.flatten() {
        Some(pool) => pool.install(|| tasks.into_par_iter().map(work).collect()),
        None => tasks.into_iter().map(work).collect(),
    }
}

/// The first use decides its size, so that a small run on a large machine starts few threads.
fn pool_for(tasks: usize) -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    if tasks < 2 {
        return None;
    }
    let start = || {
        let cores = available_parallelism().map_or(1, NonZero::get);
        let builder = ThreadPoolBuilder::new().num_threads(cores.min(tasks));
        builder.use_current_thread().stack_size(STACK_BYTES).build().ok()
    };
    POOL.get_or_init(start).as_ref()
}
