//! Uses every core, but only for work that repays it: starting the threads would be most of the
//! cost of checking one small file.

use rayon::prelude::*;

/// How many statements or tables make a share of work.
pub const SHARE: usize = 512;

/// The result for each item, in order. A thread takes at least `share` items at a time.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    share: usize,
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if items.len() < 2 * share {
        return items.iter().map(work).collect();
    }
    items.par_iter().with_min_len(share).with_max_len(share).map(work).collect()
}

/// Two jobs that each go through `size` statements.
pub fn join<A: Send, B: Send>(
    size: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if size < 2 * SHARE { (a(), b()) } else { rayon::join(a, b) }
}

/// Frees something large while the caller goes on.
pub fn discard(garbage: impl Send + 'static) {
    rayon::spawn(move || drop(garbage));
}
