//! The table definitions that a model uses.

use std::sync::Arc;

use gglint_names::{Name, Pattern};
use gglint_tables::{Side, TableSet};

/// The tables of both sides, which may share one set.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub source: Arc<TableSet>,
    pub target: Arc<TableSet>,
}

impl Definitions {
    #[inline]
    pub fn side(&self, side: Side) -> &TableSet {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    /// The candidates for a spelling suggestion: tables in the same schema with the same first two
    /// letters.
    pub fn similar(&self, side: Side, name: &Pattern) -> Vec<&str> {
        const MOST: usize = 200;
        let start: String = name.table.text.chars().take(2).chain(['*']).collect();
        let similar = Pattern { table: Name::part(&start, false), ..name.clone() };
        let set = self.side(side);
        set.matching(&similar).take(MOST).map(|id| &*set.get(id).name.table).collect()
    }

    pub(super) fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && Arc::ptr_eq(&self.target, &other.target)
    }

    pub fn has_schemaless(&self) -> bool {
        self.source.has_schemaless() || self.target.has_schemaless()
    }
}
