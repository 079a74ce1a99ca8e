//! Uses every core, but only for work that repays it: starting the threads would be most of the
//! cost of checking one small file.

use std::cell::Cell;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// How many statements or tables make a share of work.
pub const SHARE: usize = 512;

thread_local! {
    static LEADS: Cell<bool> = const { Cell::new(false) };
}

/// Has this thread, which must outlive all the work, do its part and not wait for one more thread.
/// Waking that one can take a millisecond.
pub fn lead() {
    LEADS.set(true);
}

fn start_pool() {
    if LEADS.replace(false) {
        // It fails only if the pool has started without us, which serves too.
        _ = ThreadPoolBuilder::new().use_current_thread().build_global();
    }
}

/// The result for each item, in order. A thread takes at least `share` items at a time.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    share: usize,
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < 2 * share {
        return items.iter().map(work).collect();
    }
    start_pool();
    items.par_iter().with_min_len(share).with_max_len(share).map(work).collect()
}

/// Two jobs that each go through `size` statements.
pub fn join<A: Send, B: Send>(
    size: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if size < 2 * SHARE {
        return (a(), b());
    }
    start_pool();
    rayon::join(a, b)
}

/// Frees something while the caller goes on, if there is another core to do it.
pub fn discard(garbage: impl Send + 'static) {
    start_pool();
    if rayon::current_num_threads() > 1 {
        rayon::spawn(move || drop(garbage));
    }
}
