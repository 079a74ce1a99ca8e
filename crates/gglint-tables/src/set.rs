use std::sync::Arc;

use gglint_names::Pattern;

use crate::{DefinitionFile, ForeignKey, Prefix, Problem, Table};

/// Ids run from 0 in name order: by schema, then table, then container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub u32);

/// The tables of one side.
#[derive(Debug, Default)]
pub struct TableSet {
    tables: Vec<Arc<Table>>,
    problems: Vec<Problem>,
    files: Vec<Arc<DefinitionFile>>,
}

impl TableSet {
    /// The order of `files` does not matter.
    pub fn build(files: &[(Arc<DefinitionFile>, Prefix)]) -> Self {
        Self { files: files.iter().map(|(file, _)| file.clone()).collect(), ..Self::default() }
    }

    #[inline]
    pub fn get(&self, id: TableId) -> &Table {
        &self.tables[id.0 as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TableId, &Table)> {
        self.tables.iter().enumerate().map(|(id, table)| (TableId(id as u32), &**table))
    }

    pub fn len(&self) -> usize {
        self.tables.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// The tables that a pattern selects, in name order.
    pub fn matching(&self, pattern: &Pattern) -> impl Iterator<Item = TableId> {
        self.iter().filter(|(_, t)| pattern.matches(&t.name, t.database)).map(|(id, _)| id)
    }

    /// The table that a foreign key of `child` refers to.
    pub fn parent(&self, child: &Table, key: &ForeignKey) -> Option<TableId> {
        self.matching(&Pattern::stored(&key.parent, child.database)).next()
    }

    pub fn has_schemaless(&self) -> bool {
        self.tables.first().is_some_and(|table| table.name.schema.is_none())
    }

    /// Whether a table that the pattern selects, and that the set lacks, does not exist.
    pub fn lists_schema(&self, _pattern: &Pattern) -> bool {
        false
    }

    /// Files and statements that could not be read, and contradictions.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The files that were recognised as definitions.
    pub fn files(&self) -> &[Arc<DefinitionFile>] {
        &self.files
    }
}
