//! Combines the tables of several files. Files of one format are combined first, and then the
//! formats are merged by rank.

use std::sync::Arc;

use gglint_names::TableName;
use rustc_hash::FxHashMap;

use super::file_in_set::FileInSet;
use super::merge::merge;
use super::run_ddl::run_ddl;
use crate::table_store::TableStore;
use crate::{Format, KeyKind, KeyRules, Place, Table, choose_key};

/// Returns the combined tables, and the names that were altered but never created. The files must
/// be in order of rank.
pub(crate) fn combine(sources: &[FileInSet<'_>]) -> (Vec<Arc<Table>>, Vec<TableName>) {
    let mut merged = TableStore::default();
    let mut undefined = Vec::new();
    for rank in sources.chunk_by(|a, b| a.file.content.format == b.file.content.format) {
        let mut tables: Vec<_> = if rank[0].file.content.format == Format::Ddl {
            let store;
            (store, undefined) = run_ddl(rank);
            store.into_tables().collect()
        } else {
            rank.iter().flat_map(|source| source.tables()).collect()
        };
        mark_keyless_as_unknown(&mut tables, rank);
        // Copies of one rank are reconciled before they are merged with a higher rank.
        let mut own = TableStore::with_capacity(tables.len());
        tables.into_iter().for_each(|table| merge(&mut own, table));
        if merged.len() == 0 {
            merged = own;
        } else {
            own.into_tables().for_each(|table| merge(&mut merged, table));
        }
    }

    (merged.into_tables().collect(), undefined)
}

/// Makes keyless tables unknown if a statement may add a key to an unidentified table. This affects
/// the tables of the statement's own file or, if that file creates none, all tables.
fn mark_keyless_as_unknown(tables: &mut [Arc<Table>], sources: &[FileInSet<'_>]) {
    const CAUSE: &str = "this may give it a key, but gglint cannot tell which table is meant";
    let contents = sources.iter().map(|source| &source.file.content);
    let doubts = contents.filter_map(|content| {
        Some((content.key_for_unknown_table.as_ref()?, content.tables.is_empty()))
    });
    let general = doubts.clone().find(|&(_, is_general)| is_general).map(|(place, _)| place);
    let by_file: FxHashMap<_, &Place> = doubts.map(|(place, _)| (&place.file, place)).collect();
    for table in tables.iter_mut().filter(|_| !by_file.is_empty()) {
        if let Some(place) = by_file.get(&table.place.file).copied().or(general)
            && choose_key(table, &KeyRules::default()).kind == KeyKind::AllColumns
        {
            Arc::make_mut(table).make_unknown(place, CAUSE);
        }
    }
}
