//! The columns in the trail that reach no target column, and whether that is meant.

use std::cell::LazyCell;
use std::ops::ControlFlow::Continue;

use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_syntax::{ClauseKind, ExprKind};
use gglint_tables::{Column, Side, Table, TableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Feed, Mapping, MappingPass, Model};
use crate::process::{EntryId, Switch};
use crate::summary::{Activity, ColumnUse, Reshaping, TableKey, words_in};

/// Why a mapping takes a column to no target column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unmapped {
    /// The text at this place shows that it is meant, or the column holds no data of its own.
    LeftOut(Span),
    Lost,
    Unknown,
}

/// The columns that a mapping loses, and that no other MAP of the process takes.
#[derive(Debug)]
pub struct LostColumns<'a> {
    pub mapping: Mapping<'a>,
    pub columns: Vec<&'a Column>,
}

impl<'a> Mapping<'a> {
    /// The source columns that feed no target column, under their names in upper case. `None`
    /// unless each side has its own definition.
    pub(crate) fn unmapped_columns(&self) -> Option<FxHashMap<Text, Unmapped>> {
        let feeds = self.feeds()?;
        let mut unmapped = FxHashMap::default();
        let mut read = FxHashSet::default();
        for (_, feed) in feeds.iter() {
            match feed {
                Feed::Column(column) => _ = read.insert(upper(&column.name)),
                Feed::Expression(value) => read.extend(words_in(value)),
                Feed::Nothing | Feed::Unknown => {}
            }
        }
        let (incoming, own) = (self.incoming(), Reshaping::of(&self.map().clauses, false));
        let mut handed_on = self.words_in_assignments();
        if let Some(words) = &mut handed_on {
            let upstream =
                incoming.passage.changes.iter().flat_map(|it| it.reshaping.assignments());
            words.extend(upstream.flat_map(|it| it.reads.iter().cloned()));
        }
        let is_in_doubt = feeds.may_map_more
            || !feeds.target.has_all_columns()
            || incoming.passage.is_unknown
            || own.as_ref().is_some_and(|it| it.is_unknown);
        let other_parts = LazyCell::new(|| self.other_parts(feeds.source, &read));
        for column in feeds.source.columns() {
            let name = upper(&column.name);
            if read.contains(&name) {
                continue;
            }
            let removal = incoming.removal_of(&name).map(|removed| removed.by.span);
            let why = match removal.or_else(|| own.as_ref()?.stop_of(&name)) {
                Some(span) => Unmapped::LeftOut(span),
                None if column.is_computed() || is_internal(&name) => {
                    Unmapped::LeftOut(self.span())
                }
                None if is_in_doubt || handed_on.as_ref().is_none_or(|it| it.contains(&name)) => {
                    Unmapped::Unknown
                }
                None if other_parts.iter().any(|(map, target)| map.stores(&name, target)) => {
                    Unmapped::LeftOut(self.span())
                }
                None => Unmapped::Lost,
            };
            unmapped.insert(name, why);
        }
        Some(unmapped)
    }

    /// The MAPs by which other Replicats store a part of the source table in the same database,
    /// each with its target. `stored` names the columns that this mapping stores. A target that has
    /// the same name, or all those columns too, is a second copy and makes up for no loss in this one.
    fn other_parts(
        &self,
        source: &Table,
        stored: &FxHashSet<Text>,
    ) -> Vec<(&'a ColumnUse, &'a Table)> {
        let (name, targets) = (TableKey::new(self.source, None), &self.definitions().target);
        let own_target = self.target().map(|it| it.table.key());
        let mut parts = Vec::new();
        for replicat in &self.upstream().sharers {
            let _ = replicat.each(Activity::Reads, &name, |item| {
                let (output, map) = (item.output_for(&name), item.columns());
                let copies_rows = item.is_ordinary
                    && item.mirrors
                    && item.takes_every_row()
                    && replicat.takes(item, &name);
                if copies_rows && output.is_exact() && Some(output.key) != own_target {
                    let target =
                        targets.matching(&output.pattern()).next().map(|id| targets.get(id));
                    let is_part = |target: &&Table| {
                        let mut columns = source.columns().iter().map(|it| upper(&it.name));
                        columns.any(|it| stored.contains(&it) && !map.stores(&it, target))
                    };
                    parts.extend(target.filter(is_part).map(|target| (map, target)));
                }
                Continue::<()>(())
            });
        }
        parts
    }

    /// The words that COLMAP or SQLEXEC reads. Such a column may reach the target through a lookup,
    /// or under a misspelt name. `None` if a placeholder may read any.
    fn words_in_assignments(&self) -> Option<FxHashSet<Text>> {
        let (mut words, mut has_placeholder) = (FxHashSet::default(), false);
        for clause in &self.map().clauses {
            if let ClauseKind::ColMap { entries, .. }
            | ClauseKind::SqlExec { params: Some(entries), .. } = &clause.kind
            {
                words.extend(entries.iter().flat_map(|entry| words_in(&entry.value)));
                clause.walk(&mut |expr| has_placeholder |= expr.kind == ExprKind::Unknown);
            }
        }
        (!has_placeholder).then_some(words)
    }

    /// Whether the mapping is there to store the values of inserts or updates in a table.
    pub(crate) fn stores_rows(&self) -> bool {
        self.has_database_target()
            && (self.is_on(Switch::GetInserts) || self.is_on(Switch::GetUpdates))
            && !self.model.is_exceptions_map(self.entry)
    }

    /// The process's mappings that store rows of the same source table, this one included.
    pub(crate) fn siblings(&self) -> impl Iterator<Item = Self> {
        let id = self.table_id(Side::Source);
        self.model.mappings().filter(move |it| it.table_id(Side::Source) == id && it.stores_rows())
    }
}

/// Whether Oracle or GoldenGate adds the column for its own use, as they do for an unused column, a
/// function-based index, row archival and automatic conflict resolution.
fn is_internal(name: &str) -> bool {
    let is_generated = name.starts_with("SYS_") && name.ends_with('$');
    is_generated
        || ["SYS_STU", "SYS_STS", "CDRTS$", "KEYVER$"].iter().any(|it| name.starts_with(it))
        || name == "ORA_ARCHIVE_STATE"
}

/// The names of the columns that none of one table's mappings takes. A table can be split over
/// several targets, and a target without a definition may have any column.
pub(crate) fn unmapped_by_all<'a>(mappings: impl Iterator<Item = Mapping<'a>>) -> FxHashSet<Text> {
    let each = mappings.map(|mapping| {
        let unmapped = mapping.unmapped_columns().into_iter().flatten();
        unmapped.filter(|(_, why)| *why != Unmapped::Unknown).map(|(name, _)| name).collect()
    });
    each.reduce(|all: FxHashSet<_>, next| &all & &next).unwrap_or_default()
}

impl Model {
    /// The columns whose values reach no target of the process, where nothing shows that to be
    /// meant.
    pub fn lost_columns(&self) -> Vec<LostColumns<'_>> {
        let losers = self.run_pass(MappingPass::LostColumns, |mapping, losers| {
            if !mapping.feeds().is_some_and(|it| it.may_lose_columns()) || !mapping.stores_rows() {
                return;
            }
            let unmapped = mapping.unmapped_columns().unwrap_or_default();
            if unmapped.values().any(|why| *why == Unmapped::Lost) {
                losers.extend(mapping.table_id(Side::Source).map(|id| (id, mapping.position)));
            }
        });
        if losers.is_empty() {
            return Vec::new();
        }
        let losers: FxHashSet<(TableId, EntryId)> = losers.into_iter().collect();
        let mut by_table: FxHashMap<_, _> = losers.iter().map(|it| (it.0, Vec::new())).collect();
        let defined = self.mappings().filter_map(|it| Some((it.table_id(Side::Source)?, it)));
        for (id, mapping) in defined.clone() {
            if let Some(mappings) = by_table.get_mut(&id).filter(|_| mapping.stores_rows()) {
                mappings.push(mapping);
            }
        }
        let nowhere: FxHashMap<_, _> =
            by_table.into_iter().map(|(id, all)| (id, unmapped_by_all(all.into_iter()))).collect();
        let reported = defined.filter(|(id, it)| {
            losers.contains(&(*id, it.position))
                && it.is_checkable()
                && it.stores_rows()
                && it.supply().may_arrive()
        });
        let lost = reported.filter_map(|(id, mapping)| {
            let unmapped = mapping.unmapped_columns()?;
            let columns = mapping.table(Side::Source)?.columns().iter().filter(|column| {
                let name = upper(&column.name);
                unmapped.get(&name) == Some(&Unmapped::Lost) && nowhere[&id].contains(&name)
            });
            Some(LostColumns { mapping, columns: columns.collect() })
        });
        lost.filter(|it| !it.columns.is_empty()).collect()
    }
}
