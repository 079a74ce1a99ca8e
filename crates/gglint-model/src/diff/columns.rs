//! Compares a table's columns between the definitions of two versions.

use gglint_names::{Text, upper};
use gglint_tables::{Side, Table};
use rustc_hash::FxHashSet;

use super::Renames;
use crate::mapping::Mapping;
use crate::wording::list;

/// The columns that differ, as the old version has them and as the new version has them. `None` if
/// no column differs, or if a version does not list all columns.
pub(super) fn changed_columns(mappings: [Mapping; 2], renames: Renames) -> Option<[String; 2]> {
    let mut tables = Vec::new();
    for side in [Side::Source, Side::Target] {
        let [Some(old), Some(new)] = mappings.map(|it| it.definition(side)) else { continue };
        // One file often defines both sides, and formats differ in how they write a type.
        let is_told = tables.iter().any(|&[told, _]: &[&Table; 2]| std::ptr::eq(told, old));
        let is_comparable = renames.is_same_table(&old.name, &new.name)
            && old.format == new.format
            && old.has_all_columns()
            && new.has_all_columns();
        if is_comparable && !is_told && !old.has_columns_of(new) {
            tables.push([old, new]);
        }
    }
    let only_in = |version: usize| {
        let differing = tables.iter().flat_map(|pair| {
            let others: FxHashSet<_> = columns(pair[1 - version]).collect();
            let own = columns(pair[version]).filter(move |it| !others.contains(it));
            own.map(|(name, text)| format!("{}.{name} {text}", pair[version].name))
        });
        list(differing.map(|it| it.trim_end().to_owned()))
    };
    Some([only_in(0), only_in(1)]).filter(|[old, new]| old != new)
}

fn columns(table: &Table) -> impl Iterator<Item = (&Text, String)> {
    table
        .columns()
        .iter()
        .map(|it| (&it.name, upper(&it.data_type().text).replace(", ", ",").replace(" (", "(")))
}
