//! The table definitions that a model uses.

use std::sync::Arc;

use gglint_names::{Name, Pattern, Text};
use gglint_tables::{DefinitionFile, Side, TableSet};
use rustc_hash::FxHashMap;

/// The most names that one spelling suggestion chooses from.
const MOST_SIMILAR: usize = 200;

/// The tables of both sides, which may share one set.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub source: Arc<TableSet>,
    pub target: Arc<TableSet>,
    /// The files that SOURCEDEFS names, by their paths as written. `source` includes their tables.
    pub source_defs: FxHashMap<Text, Arc<DefinitionFile>>,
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
        let start: String = name.table.text.chars().take(2).chain(['*']).collect();
        let similar = Pattern { table: Name::part(&start, false), ..name.clone() };
        let set = self.side(side);
        set.matching(&similar).take(MOST_SIMILAR).map(|id| &*set.get(id).name.table).collect()
    }

    /// The candidates for a schema's spelling: the schemas with the same first letter.
    pub fn similar_schemas(&self, side: Side, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let start: String = name.chars().take(1).chain(['*']).collect();
        self.side(side).schema_names(&Name::part(&start, false)).take(MOST_SIMILAR)
    }

    pub(super) fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && Arc::ptr_eq(&self.target, &other.target)
    }

    pub fn has_schemaless(&self) -> bool {
        self.source.has_schemaless() || self.target.has_schemaless()
    }
}
