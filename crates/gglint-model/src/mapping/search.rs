//! Finds the definitions of the tables that an entry names.

use gglint_names::{Name, Pattern, Text};
use gglint_tables::{Side, Table, TableId};
use rustc_hash::FxHashSet;

use super::resolve::{Selected, Wildcard};
use super::{Definitions, SchemaBindings};
use crate::parallel;
use crate::parallel::CHUNK_SIZE;
use crate::process::{EntryId, MapEntry};

pub(super) struct Search<'a> {
    pub definitions: &'a Definitions,
    pub bindings: &'a SchemaBindings,
}

impl Search<'_> {
    /// Finds the tables that a wildcard selects. Returns `None` if no such table is defined.
    pub(super) fn expand(&self, position: EntryId, entry: &MapEntry) -> Option<Wildcard> {
        let sources = &*self.definitions.source;
        let ids: Vec<_> = self.matching(Side::Source, &entry.source).collect();
        let mut tables =
            parallel::map(&ids, CHUNK_SIZE, |&id| self.select(entry, Side::Source, id));
        let is_listed = (!tables.is_empty() && sources.lists_schema(&entry.source))
            || self.add_from_target(entry, &mut tables);
        (!tables.is_empty()).then_some(Wildcard { entry: position, is_listed, tables })
    }

    fn select(&self, entry: &MapEntry, side: Side, id: TableId) -> Selected {
        let target = entry
            .target
            .as_ref()
            .and_then(|_| self.find_target(entry, &self.source_name(entry, side, id)));
        Selected {
            shown_by: (side, id),
            target,
            database: self.definitions.side(side).get(id).database,
            outcome: Default::default(),
        }
    }

    /// The source name that a wildcard expands to, for a table that is defined on either side.
    pub(super) fn source_name(&self, entry: &MapEntry, side: Side, id: TableId) -> Pattern {
        let mut name = narrowed(&entry.source, self.definitions.side(side).get(id));
        if side == Side::Target {
            name.container.clone_from(&entry.source.container);
        }
        name
    }

    /// If each target has its source's name, a table defined on the target implies one on the
    /// source. Adds those tables, and returns whether the target's definitions list the whole
    /// schema.
    fn add_from_target(&self, entry: &MapEntry, tables: &mut Vec<Selected>) -> bool {
        let keeps_name = |target: &&Pattern| {
            let is_fixed = entry.source.schema.as_ref().is_none_or(Name::is_exact);
            target.table.is_star()
                && (is_fixed || target.schema.as_ref().is_some_and(Name::is_star))
        };
        let Some(target) = entry.target.as_ref().filter(keeps_name) else { return false };
        let (target, targets) = (target.receiving(&entry.source), &*self.definitions.target);
        let found: FxHashSet<_> = tables.iter().filter_map(|table| table.target).collect();
        let others = self.matching(Side::Target, &target).filter(|id| !found.contains(id));
        tables.extend(others.map(|id| self.select(entry, Side::Target, id)));
        targets.lists_schema(&target)
    }

    fn matching(&self, side: Side, pattern: &Pattern) -> impl Iterator<Item = TableId> {
        let set = self.definitions.side(side);
        set.matching(pattern).filter(move |&id| {
            let table = set.get(id);
            table.name.schema.is_some()
                || self.bindings.serves(table, side, pattern.schema.as_ref())
        })
    }

    /// Finds the definition of one table. Returns `None` if several fit equally, as in two
    /// containers.
    pub(super) fn find(&self, side: Side, name: &Pattern) -> Option<TableId> {
        let set = self.definitions.side(side);
        if set.is_empty()
            || !name.table.is_exact()
            || name.schema.as_ref().is_some_and(|it| !it.is_exact())
        {
            return None;
        }
        let parts = |id| {
            let Table { name, format, .. } = set.get(id);
            (std::cmp::Reverse(*format), name.schema.is_some(), name.container.is_some())
        };
        let mut matching = self.matching(side, name);
        let (mut best, mut is_tied) = (matching.next()?, false);
        for id in matching {
            is_tied = parts(id) == parts(best) || (is_tied && parts(id) < parts(best));
            best = if parts(id) > parts(best) { id } else { best };
        }
        (!is_tied).then_some(best)
    }

    pub(super) fn find_target(&self, entry: &MapEntry, source: &Pattern) -> Option<TableId> {
        let target = entry.target.as_ref().filter(|_| !self.definitions.target.is_empty())?;
        if target.has_wildcard() {
            self.find(Side::Target, &target.receiving(source))
        } else {
            self.find(Side::Target, target)
        }
    }
}

/// Replaces each wildcard part of a name with the matching part of a table that it selects.
pub(crate) fn narrowed(wildcard: &Pattern, table: &Table) -> Pattern {
    let stored = |text: &Text| Name::stored(text, table.database);
    let fill = |own: &Option<Name>, found: &Option<Text>| match (own, found) {
        (Some(own), Some(found)) if !own.is_exact() => Some(stored(found)),
        _ => own.clone(),
    };
    Pattern {
        container: fill(&wildcard.container, &table.name.container),
        schema: fill(&wildcard.schema, &table.name.schema),
        table: stored(&table.name.table),
    }
}
