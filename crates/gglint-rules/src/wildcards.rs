//! Records the wildcards in a finding's scope. A wildcard can select tables that the definitions do
//! not list, and a baseline must notice when a scope grows in that way.

use std::ops::Range;

use gglint_model::{EntryId, Model, PatternOverlaps, Process};
use gglint_names::{Pattern, TableName, Text, upper};
use gglint_tables::Side;
use rustc_hash::FxHashMap;

use crate::Covered;

/// A wildcard that was expanded into the defined tables. A wildcard that was not expanded is listed
/// among the finding's tables instead.
#[derive(Clone, Debug)]
pub struct Wildcard {
    entry: EntryId,
    pub name: TableName,
    /// Whether the definitions list every table that it selects.
    pub is_listed: bool,
}

impl Covered<Wildcard> {
    /// The expanded wildcards among these entries.
    pub(crate) fn among(model: &Model, entries: impl IntoIterator<Item = EntryId>) -> Self {
        let is_replaced = |&at: &EntryId| {
            let entry = &model.entries[at];
            entry.source.has_wildcard()
                && entry.is_live()
                && model.mappings_of(at).next().is_none_or(|first| first.is_expanded())
        };
        let wildcard = |entry: EntryId| Wildcard {
            entry,
            name: model.entries[entry].source.folded(model.database(Side::Source)),
            is_listed: model.lists_tables_of(entry),
        };
        entries.into_iter().filter(is_replaced).map(wildcard).collect()
    }

    /// The wildcards of a range of entries. `self` must be in statement order.
    pub(crate) fn within(&self, entries: &Range<EntryId>) -> Self {
        let before = |end: EntryId| self.partition_point(|it| it.entry < end);
        self.part(before(entries.start)..before(entries.end))
    }
}

/// The patterns that excludes and earlier statements take out of each wildcard, keyed by the
/// wildcard's name in upper case.
pub fn wildcard_exceptions(process: &Process) -> FxHashMap<Text, Vec<&Pattern>> {
    let excludes = process.excludes().iter().map(|exclude| &exclude.pattern);
    let all: PatternOverlaps =
        excludes.chain(process.entries.iter().map(|entry| &entry.source)).collect();
    let database = process.database(Side::Source);
    let mut exceptions = FxHashMap::<_, Vec<_>>::default();
    for (position, entry) in process.entries.iter_enumerated() {
        let source = &entry.source;
        if !source.has_wildcard() || !entry.is_live() {
            continue;
        }
        let candidates = all.candidates(source).map(|(_, pattern)| pattern);
        let is_taken = |other: &&Pattern| {
            other.may_overlap(source) && !process.fate_for(position, other, database).is_live()
        };
        let name = upper(&source.folded(database).to_string());
        exceptions.entry(name).or_default().extend(candidates.filter(is_taken));
    }
    exceptions
}
