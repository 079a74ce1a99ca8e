//! What the model before an edit can spare the next one.
//!
//! An entry's tables depend only on its names and on the definitions. What the rules on mappings
//! say of a table also depends on the statement, on the settings and on the file's parameters, but
//! not on any other TABLE or MAP.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use gglint_source::{TiSlice, TiVec};
use gglint_syntax::{Body, Parsed, Statement};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::quiet::Quiet;
use super::resolve::{Resolution, Resolved, Wildcard};
use super::{Definitions, Model, SchemaBindings};
use crate::Settings;
use crate::process::{EntryId, MapEntry, Process};

#[derive(Debug)]
pub struct Earlier {
    entries: TiVec<EntryId, MapEntry>,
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
pub(super) fn stamps(process: &Process) -> TiVec<EntryId, u64> {
    let parsed = &process.parsed;
    if parsed.seams.is_none() {
        return TiVec::new();
    }
    let stamp = |it: &Statement| (it.fingerprint, it.is_broken, it.branch);
    // From zero, it would not tell that a gap, which is all zeros, stands first.
    let mut parameters = FxHasher::with_seed(1);
    let mut stamps = TiVec::with_capacity(process.entries.len());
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

/// Pairs the entries of a process with the earlier ones that had the same names.
pub(super) struct Counterparts<'a> {
    earlier: &'a Earlier,
    stamps: &'a TiSlice<EntryId, u64>,
    /// The earlier position of each entry, and the reverse.
    then: TiVec<EntryId, Option<EntryId>>,
    now: TiVec<EntryId, Option<EntryId>>,
}

/// What was known of one entry.
pub(super) struct Counterpart<'a> {
    pub resolved: &'a [Resolved],
    pub wildcard: Option<&'a Wildcard>,
    is_unchanged: bool,
}

impl Earlier {
    /// `None` if it was not being edited, or if names may now mean other tables.
    pub(super) fn beside<'a>(
        &'a self,
        process: &Process,
        stamps: &'a TiSlice<EntryId, u64>,
        definitions: &Definitions,
        bindings: &SchemaBindings,
    ) -> Option<Counterparts<'a>> {
        if self.resolution.stamps.is_empty()
            || !self.definitions.are(definitions)
            || (&self.bindings, &self.settings) != (bindings, &process.settings)
        {
            return None;
        }
        let mut now = TiVec::from(vec![None; self.entries.len()]);
        let mut has_slid = false;
        let then = process.entries.iter_enumerated().map(|(position, entry)| {
            // An edit leaves the distance to the start of the list as it was, or that to its end.
            let from_end = process.entries.len() - position.index();
            let places =
                [Some(position), self.entries.len().checked_sub(from_end).map(EntryId::from)];
            let has_names = |slid: &bool| {
                let old = places[usize::from(*slid)].and_then(|then| self.entries.get(then));
                old.is_some_and(|old| old.source == entry.source && old.target == entry.target)
            };
            has_slid = [has_slid, !has_slid].into_iter().find(has_names)?;
            let then = places[usize::from(has_slid)]?;
            now[then] = Some(position);
            Some(then)
        });
        Some(Counterparts { earlier: self, stamps, then: then.collect(), now })
    }
}

impl<'a> Counterparts<'a> {
    pub fn of(&self, position: EntryId) -> Option<Counterpart<'a>> {
        let (then, resolution) = (self.then[position]?, &self.earlier.resolution);
        let stamps = self.stamps.get(position).zip(resolution.stamps.get(then));
        Some(Counterpart {
            resolved: resolution.of_entry(then),
            wildcard: resolution.wildcard(then),
            is_unchanged: stamps.is_some_and(|(new, old)| new == old),
        })
    }

    /// The position of the entry that has the names of an earlier one.
    pub fn position_now(&self, then: EntryId) -> Option<EntryId> {
        self.now[then]
    }
}

impl Counterpart<'_> {
    /// What still holds of one of its mappings.
    pub fn quiet(&self, mapping: &Resolved) -> Quiet {
        if self.is_unchanged { mapping.quiet.clone() } else { Quiet::default() }
    }
}
