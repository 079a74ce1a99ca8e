//! Runs work on rayon's thread pool, but only when there is enough of it. Starting the threads
//! would be most of the cost of checking one small file.

use std::cell::Cell;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// How many statements or tables a thread takes at a time.
pub(crate) const CHUNK_SIZE: usize = 512;

thread_local! {
    static JOINS_POOL: Cell<bool> = const { Cell::new(false) };
    static WORKS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Makes the calling thread a member of the pool, so that it works instead of waiting for another
/// thread to wake, which can take a millisecond. The calling thread must outlive all parallel work.
pub fn join_pool() {
    JOINS_POOL.set(true);
}

/// Keeps the calling thread's work out of the pool, so that more urgent work never waits behind it.
pub fn work_alone() {
    WORKS_ALONE.set(true);
}

fn start_pool() {
    if JOINS_POOL.replace(false) {
        // This fails only if the pool is already running, and that pool will do as well.
        _ = ThreadPoolBuilder::new().use_current_thread().build_global();
    }
}

/// Maps the items in order. A thread takes `chunk_size` items at a time.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    chunk_size: usize,
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < 2 * chunk_size || WORKS_ALONE.get() {
        return items.iter().map(work).collect();
    }
    start_pool();
    items.par_iter().with_min_len(chunk_size).with_max_len(chunk_size).map(work).collect()
}

/// Runs two jobs that each visit `size` statements, in parallel if `size` is large enough.
pub fn join<A: Send, B: Send>(
    size: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if size < 2 * CHUNK_SIZE || WORKS_ALONE.get() {
        return (a(), b());
    }
    start_pool();
    rayon::join(a, b)
}

/// Drops a value on another thread, if there is one, so that the caller need not wait.
pub fn drop_in_background(garbage: impl Send + 'static) {
    if WORKS_ALONE.get() {
        return;
    }
    start_pool();
    if rayon::current_num_threads() > 1 {
        rayon::spawn(move || drop(garbage));
    }
}
