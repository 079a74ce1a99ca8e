//! Assembles one table from its rows in an export.

use gglint_names::{TableName, Text};

use super::{Row, part};
use crate::change::Change;
use crate::column_list::ColumnList;
use crate::{Format, IndexKind, Place, ReplicaIdentity, SupportMode, Table};

/// The rows of one table, which can come in any order.
pub(super) struct TableRows {
    /// Its columns are in the order of their rows until [`Self::finish`] sorts them.
    pub table: Box<Table>,
    /// One change for each column of a key or a log group, with the column's sequence number.
    pub parts: Vec<(u16, Change)>,
    pub has_own_row: bool,
    /// The columns that MySQL shows as the primary key, whether or not one was declared.
    pub primary: Vec<Text>,
}

impl TableRows {
    pub(super) fn new(table: Table) -> Self {
        Self { table: Box::new(table), parts: Vec::new(), has_own_row: false, primary: Vec::new() }
    }

    pub(super) fn own_row(&mut self, row: &Row<'_>, place: Place) {
        self.has_own_row = true;
        if let Some(word) = row.detail.strip_prefix("REPLICA IDENTITY ") {
            let identity = word.split(' ').next().and_then(ReplicaIdentity::named);
            self.table.rare_facts_mut().replica_identity = identity.map(|it| (it, place.clone()));
        }
        if let [schema, Some(table)] = row.parent.map(part) {
            self.table.rare_facts_mut().partition_of =
                Some(Box::new(TableName { container: None, schema, table }));
        }
        self.table.place = place;
        self.table.partitioned = row.has("partitioned");
        let modes = [
            SupportMode::Full,
            SupportMode::IdKey,
            SupportMode::PlSql,
            SupportMode::Internal,
            SupportMode::None,
        ];
        let mode = modes
            .into_iter()
            .filter(|_| !row.detail.is_empty())
            .find(|mode| mode.to_string() == row.detail);
        if mode.is_some() {
            self.table.support_mode = mode;
        }
        if row.kind == "VIEW" {
            self.table.make_other_object("it is a view, or another object that no log covers");
        }
    }

    pub(super) fn finish(mut self) -> Table {
        let (place, mut table) = (self.table.place.clone(), *self.table);
        if !table.columns.is_sorted_by(|a, b| a.offset <= b.offset && a.name != b.name) {
            let columns = table.columns.edit();
            columns.sort_by_key(|column| column.offset);
            columns.dedup_by(|a, b| a.name == b.name);
        }
        if !table.is_known() {
            table.columns = ColumnList::default();
        } else if !self.has_own_row || table.columns.is_empty() {
            table.make_unknown(&place, "the export lacks some of its rows");
        } else {
            table.check_limits().unwrap_or_else(|cause| table.make_unknown(&place, &cause));
        }
        self.parts.sort_by(|a, b| (identity(&a.1), a.0).cmp(&(identity(&b.1), b.0)));
        for rows in self.parts.chunk_by(|a, b| identity(&a.1) == identity(&b.1)) {
            let has_gap = rows[0].0 > 1 || rows.windows(2).any(|pair| pair[1].0 - pair[0].0 > 1);
            if has_gap && rows[0].1.adds_unique_key() {
                table.make_unknown(&place, "the export lacks a column of one of its keys");
            }
        }
        self.parts.dedup_by(|(seq, next), (last_seq, first)| {
            identity(next) == identity(first)
                && join(first, next, std::mem::replace(last_seq, *seq) == *seq)
        });
        // The index that MySQL shows as primary goes first, because it was created first.
        self.parts.sort_by_key(|(_, change)| {
            !matches!(change, Change::AddIndex(_, names)
                if names.len() == self.primary.len()
                    && !names.is_empty()
                    && names.iter().all(|name| self.primary.contains(name)))
        });
        for (_, change) in &self.parts {
            match change {
                Change::Log(group, place) => {
                    table.log(std::slice::from_ref(group), Format::Export, place)
                }
                _ => table.apply(change, &place),
            }
        }
        table
    }
}

/// The value that all rows of one key share.
fn identity(change: &Change) -> (Option<IndexKind>, Option<&Text>) {
    match change {
        Change::AddIndex(index, _) => (Some(index.kind), index.name.as_ref()),
        Change::AddForeignKey(key, _) => (None, key.name.as_ref()),
        _ => (None, None),
    }
}

/// Merges `next` into `first` if both are rows of a key, and returns whether it did.
fn join(first: &mut Change, next: &mut Change, is_repeat: bool) -> bool {
    let (names, more) = match (first, next) {
        (Change::AddIndex(index, names), Change::AddIndex(next, more)) => {
            index.function_based |= next.function_based;
            index.has_prefix |= next.has_prefix;
            (names, more)
        }
        (Change::AddForeignKey(_, names), Change::AddForeignKey(_, more)) => (names, more),
        _ => return false,
    };
    if !is_repeat {
        names.append(more);
    }
    true
}
