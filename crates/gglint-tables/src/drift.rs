//! Compares a table in a DEFGEN file with its definition in DDL or an export.

use gglint_names::{Caseless, same_ignoring_case};
use rustc_hash::FxHashSet;

use crate::capacity::Capacity;
use crate::{Column, Table, TypeKind};

/// How a table differs from its copy in a DEFGEN file. The trail identifies a column by its
/// position, so each of these makes a reader misread the table's records.
#[derive(Debug)]
pub enum Drift<'a> {
    /// The table has these columns, and the copy does not.
    Added(Vec<&'a Column>),
    /// The copy has these columns, and the table does not.
    Dropped(Vec<&'a Column>),
    /// These character columns of the table hold longer values than the copy allows.
    Widened(Vec<&'a Column>),
    /// The copy has another column at the position of this column of the table.
    Moved(&'a Column),
}

impl Table {
    /// The first kind of difference from `copy`, a table of a DEFGEN file. The result is `None` if
    /// they agree, or if either is not known well enough to compare.
    pub fn drift_from<'a>(&'a self, copy: &'a Table) -> Option<Drift<'a>> {
        if !self.has_constraints() || !copy.is_known() {
            return None;
        }
        // Whether DEFGEN lists such a column depends on the release and its parameters.
        let is_optional = |column: &&Column| column.is_computed() || column.is_invisible();
        let optional = names(self.columns().iter().filter(is_optional));
        let is_compared = |column: &&Column| {
            !optional.contains(&Caseless(&column.name)) && !is_made_by_oracle(column)
        };
        let [own, copied] = [self, copy].map(|table| table.columns().iter().filter(is_compared));

        let only_in = |these: &mut dyn Iterator<Item = &'a Column>, other: &Table| {
            let others = names(other.columns().iter());
            let only: Vec<_> = these.filter(|it| !others.contains(&Caseless(&it.name))).collect();
            (!only.is_empty()).then_some(only)
        };
        if let Some(added) = only_in(&mut own.clone(), copy) {
            return Some(Drift::Added(added));
        }
        if let Some(dropped) = only_in(&mut copied.clone(), self) {
            return Some(Drift::Dropped(dropped));
        }
        let pairs = own.zip(copied);
        let is_moved =
            |(own, copied): &(&Column, &Column)| !same_ignoring_case(&own.name, &copied.name);
        if let Some((moved, _)) = pairs.clone().find(is_moved) {
            return Some(Drift::Moved(moved));
        }
        let widened: Vec<_> =
            pairs.filter(|(own, copied)| is_wider(own, copied)).map(|(own, _)| own).collect();
        (!widened.is_empty()).then_some(Drift::Widened(widened))
    }
}

fn names<'a>(columns: impl Iterator<Item = &'a Column>) -> FxHashSet<Caseless<'a>> {
    columns.map(|column| Caseless(&column.name)).collect()
}

/// Oracle adds hidden columns such as SYS_NC00004$, for example for an index on an expression.
fn is_made_by_oracle(column: &Column) -> bool {
    column.name.starts_with("SYS_") && column.name.ends_with('$')
}

/// A character takes at least one byte, so a buffer of fewer bytes than the declared length is too
/// short in any character set.
fn is_wider(own: &Column, copied: &Column) -> bool {
    let (own, Capacity::String(buffer)) = (own.data_type(), copied.data_type().capacity) else {
        return false;
    };
    own.kind == TypeKind::Character && own.length.is_some_and(|length| length > buffer.length)
}
