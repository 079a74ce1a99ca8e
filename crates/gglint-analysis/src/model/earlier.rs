//! What the model before an edit can spare the next one.
//!
//! An entry's tables depend only on its names and on the definitions. What the rules on mappings
//! say of a table also depends on the statement, on the settings and on the file's parameters, but
//! not on any other TABLE or MAP.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use gglint_syntax::{Body, Parsed, Statement};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::resolve::{Resolution, Resolved, Wildcard};
use super::{Definitions, Fate, MapEntry, Model, Process, SchemaBindings};
use crate::Settings;

#[derive(Debug)]
pub struct Earlier {
    entries: Vec<MapEntry>,
    settings: Settings,
    definitions: Definitions,
    bindings: SchemaBindings,
    resolution: Resolution,
}

impl Model {
    /// Takes it apart for the parser and for the next model, unless its process is still in use.
    pub fn retire(self) -> Option<(Parsed, Earlier)> {
        let Self { process, definitions, bindings, resolution, .. } = self;
        let Process { parsed, entries, settings, .. } = Arc::into_inner(process)?;
        Some((parsed, Earlier { entries, settings, definitions, bindings, resolution }))
    }
}

/// For each entry, a hash of its statement, of the parameters and of its place among them. There
/// are none for a file that is not being edited.
pub(super) fn stamps(process: &Process) -> Vec<u64> {
    let parsed = &process.parsed;
    if parsed.seams.is_none() {
        return Vec::new();
    }
    let stamp = |it: &Statement| (it.fingerprint, it.is_broken, it.branch);
    // From zero, it would not tell that a gap, which is all zeros, stands first.
    let mut parameters = FxHasher::with_seed(1);
    let mut stamps = Vec::with_capacity(process.entries.len());
    for statement in &parsed.statements {
        match statement.body {
            Body::Mapping(_) => {
                stamps.push(FxBuildHasher.hash_one((stamp(statement), parameters.finish())));
            }
            // A word or a MAP that is only half typed sets nothing.
            Body::Parameter(_) if gglint_catalog::parameter(statement.name()).is_none() => {}
            Body::Unknown if !statement.name().is_empty() => {}
            _ => stamp(statement).hash(&mut parameters),
        }
    }
    (&parsed.branches, process.kind).hash(&mut parameters);
    stamps.iter_mut().for_each(|stamp| *stamp ^= parameters.finish().rotate_left(1));
    stamps
}

/// Pairs the entries of a process with those that it had.
pub(super) struct Counterparts<'a> {
    earlier: &'a Earlier,
    entries: &'a [MapEntry],
    stamps: &'a [u64],
    has_same_settings: bool,
}

/// The earlier entry that had the same names.
pub(super) struct Counterpart<'a> {
    all: &'a Counterparts<'a>,
    now: usize,
    then: usize,
    pub resolved: &'a [Resolved],
}

impl Earlier {
    /// `None` if names now find other tables.
    pub(super) fn beside<'a>(
        &'a self,
        process: &'a Process,
        stamps: &'a [u64],
        definitions: &Definitions,
        bindings: &SchemaBindings,
    ) -> Option<Counterparts<'a>> {
        (self.definitions.are(definitions) && self.bindings == *bindings).then(|| Counterparts {
            earlier: self,
            entries: &process.entries,
            stamps,
            has_same_settings: self.settings == process.settings,
        })
    }
}

/// An edit leaves the distance to the start of a list as it was, or the distance to its end.
fn aligned(position: usize, own_len: usize, other_len: usize) -> impl Iterator<Item = usize> {
    let from_end = other_len.checked_sub(own_len - position);
    [position].into_iter().chain(from_end).filter(move |&other| other < other_len)
}

impl Counterparts<'_> {
    pub fn of(&self, now: usize) -> Option<Counterpart<'_>> {
        let then = aligned(now, self.entries.len(), self.earlier.entries.len()).find(|&then| {
            let (old, new) = (&self.earlier.entries[then], &self.entries[now]);
            old.source == new.source && old.target == new.target
        })?;
        Some(Counterpart { all: self, now, then, resolved: self.earlier.resolution.of_entry(then) })
    }

    fn is_unchanged(&self, now: usize, then: usize) -> bool {
        let stamps = self.stamps.get(now).zip(self.earlier.resolution.stamps.get(then));
        self.has_same_settings && stamps.is_some_and(|(new, old)| new == old)
    }
}

impl<'a> Counterpart<'a> {
    pub fn wildcard(&self) -> Option<&'a Wildcard> {
        self.all.earlier.resolution.wildcard(self.then)
    }

    /// Whether one of its mappings was clean, and must be so still.
    pub fn keeps_clean(&self, mapping: &Resolved) -> bool {
        mapping.is_clean.load(Ordering::Relaxed) && self.all.is_unchanged(self.now, self.then)
    }

    /// The new position of an entry that took a table from this wildcard, if it must do so still.
    pub fn still_loses_to(&self, winner: usize) -> Option<usize> {
        let Counterparts { earlier, entries, .. } = self.all;
        let mut places = aligned(winner, earlier.entries.len(), entries.len());
        places.find(|&now| self.all.is_unchanged(now, winner)).filter(|&now| {
            now < self.now
                && entries[now].fate == Fate::Applies
                && self.all.is_unchanged(self.now, self.then)
        })
    }
}
