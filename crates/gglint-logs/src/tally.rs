//! Counts the repeats of each failure, and forgets the oldest when there are too many kinds.

use rustc_hash::FxHashMap;

use crate::failure::{Facts, Failure, Outcome};

/// The most different failures that are kept for one file.
pub const MAX_FAILURES: usize = 1000;

#[derive(Default)]
pub(crate) struct Tally {
    failures: FxHashMap<(Facts, Outcome), Failure>,
    /// How many failures were forgotten, counting repeats.
    forgotten: u64,
}

impl Tally {
    pub fn add(&mut self, failure: Failure) {
        let known = self.failures.entry((failure.facts.clone(), failure.outcome));
        let known = known.or_insert_with(|| Failure { count: 0, ..failure.clone() });
        known.count += 1;
        known.first = known.first.into_iter().chain(failure.first).min();
        known.last = known.last.max(failure.last);
        known.line = failure.line;
        if self.failures.len() >= 2 * MAX_FAILURES {
            self.forget_oldest();
        }
    }

    /// An abend outlasts any number of discarded changes.
    fn forget_oldest(&mut self) {
        let mut all: Vec<_> = self.failures.drain().collect();
        all.sort_unstable_by_key(|(_, it)| (it.outcome >= Outcome::Failed, it.line));
        let surplus = all.len().saturating_sub(MAX_FAILURES);
        self.forgotten += all.drain(..surplus).map(|(_, it)| it.count).sum::<u64>();
        self.failures.extend(all);
    }

    /// The failures in the order of the file, and how many were forgotten.
    pub fn finish(mut self) -> (Vec<Failure>, u64) {
        self.forget_oldest();
        let mut failures: Vec<_> = self.failures.into_values().collect();
        failures.sort_unstable_by_key(|failure| failure.line);
        (failures, self.forgotten)
    }
}
