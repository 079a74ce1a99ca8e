//! The model: a process together with the tables of each entry.

use std::ops::{Deref, Range};
use std::sync::Arc;

use gglint_catalog::Mode;
use gglint_names::TableName;
use gglint_tables::KeyRules;

use super::resolve::Resolution;
use super::{Definitions, Mapping, PreviousModel, SchemaBindings};
use crate::process::{EntryId, Process};
use crate::upstream::Upstream;

#[derive(Debug)]
pub struct Model {
    pub process: Arc<Process>,
    pub definitions: Definitions,
    pub bindings: SchemaBindings,
    pub upstream: Upstream,
    pub key_rules: KeyRules,
    pub(super) has_java_target: bool,
    /// True if the file has COLMATCH, or unknown text that may hide it.
    pub(super) may_match_other_names: bool,
    pub(super) resolution: Resolution,
}

impl Deref for Model {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl Model {
    /// After an edit, `previous` supplies the results that the edit did not invalidate.
    pub fn new(
        process: Arc<Process>,
        definitions: Definitions,
        bindings: SchemaBindings,
        upstream: Upstream,
        previous: Option<&PreviousModel>,
    ) -> Self {
        Self {
            resolution: Resolution::of(&process, &definitions, &bindings, &upstream, previous),
            key_rules: super::key::rules(&process),
            has_java_target: process.has_java_target(),
            may_match_other_names: !process.gaps.is_empty()
                || process.named("COLMATCH").next().is_some(),
            process,
            definitions,
            bindings,
            upstream,
        }
    }

    /// Whether the process only inserts the rows of an initial load.
    pub fn is_initial_load(&self) -> bool {
        self.modes.has(Mode::InitialLoad) || self.upstream.is_load()
    }

    /// The mappings in effect, in statement order. A wildcard has none for a table that is certain
    /// not to be in the process's trail.
    pub fn mappings(&self) -> impl ExactSizeIterator<Item = Mapping<'_>> + Clone {
        self.resolution.resolved.iter().map(|resolved| Mapping::new(self, resolved))
    }

    /// The mapping at this position in [`Self::mappings`].
    pub fn mapping_at(&self, position: usize) -> Mapping<'_> {
        Mapping::new(self, &self.resolution.resolved[position])
    }

    /// The source tables of the entries at these positions.
    pub fn source_names(
        &self,
        entries: impl IntoIterator<Item = EntryId>,
    ) -> impl Iterator<Item = TableName> {
        entries.into_iter().flat_map(|entry| self.mappings_of(entry)).map(|it| it.source_name())
    }

    /// The positions in [`Self::mappings`] that belong to a range of entries.
    pub fn positions_of_mappings(&self, entries: Range<EntryId>) -> Range<usize> {
        self.resolution.positions(entries)
    }

    /// The mappings of the entry at this position.
    pub fn mappings_of(
        &self,
        entry: EntryId,
    ) -> impl ExactSizeIterator<Item = Mapping<'_>> + Clone {
        self.resolution.of_entry(entry).iter().map(|resolved| Mapping::new(self, resolved))
    }

    /// The positions of the wildcards that expanded to some tables, but may select others that the
    /// definitions do not list.
    pub fn partly_known(&self) -> impl Iterator<Item = EntryId> {
        self.resolution.wildcards.iter().filter(|it| !it.is_listed).map(|it| it.entry)
    }

    /// Whether the definitions list every table that the wildcard at this position selects.
    pub fn lists_tables_of(&self, entry: EntryId) -> bool {
        let is_listed = match self.resolution.wildcard(entry) {
            Some(wildcard) => wildcard.is_listed,
            None => self.mappings_of(entry).len() == 0,
        };
        is_listed || self.definitions.source.lists_schema(&self.entries[entry].source)
    }
}
