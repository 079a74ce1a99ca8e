//! Lists of accepted tables, which may be thousands long.

use gglint_model::PatternIndex;
use gglint_names::{Case, Name, Pattern, TableName};

/// Table patterns, each with the index of its owner: the comment or `[[accept]]` that it came from.
#[derive(Debug, Default)]
pub(crate) struct TableList {
    patterns: Vec<(Pattern, usize)>,
    index: PatternIndex,
    /// The same without the schemas, because a finding's table may have none.
    by_table: PatternIndex,
}

impl TableList {
    pub fn push(&mut self, pattern: &Pattern, owner: usize) {
        self.index.insert(pattern, self.patterns.len());
        self.by_table.insert(&Pattern { schema: None, ..pattern.clone() }, self.patterns.len());
        self.patterns.push((pattern.clone(), owner));
    }

    /// The owners of the patterns that select the table, in order.
    pub fn owners(&self, table: &TableName) -> Vec<usize> {
        let exact = |text: &str| Name::exact(text, false);
        let schema = table.schema.as_deref().map(exact);
        let name = Pattern { container: None, schema, table: exact(&table.table) };
        let index = if name.schema.is_some() { &self.index } else { &self.by_table };
        let candidates = index.candidates(&name).map(|at| &self.patterns[at]);
        let selecting = candidates.filter(|(pattern, _)| selects(pattern, table));
        let mut owners: Vec<_> = selecting.map(|&(_, owner)| owner).collect();
        owners.sort_unstable();
        owners
    }
}

/// Letter case is ignored unless the pattern is quoted, because a suppression is not tied to one
/// database's rules for case.
fn selects(pattern: &Pattern, table: &TableName) -> bool {
    let is_quoted = pattern.parts().any(|part| part.quoted);
    let case = if is_quoted { Case::FoldsToUpper } else { Case::Insensitive };
    // A finding can be about a wildcard, and the `?` of `a.x?` must not pass for the `*` of `a.x*`.
    let is_as_wide = |own: &Name, other: &str| {
        !other.contains('*') || own.covers(&Name::part(other, own.quoted), case)
    };
    let mut schemas = pattern.schema.iter().zip(&table.schema);
    pattern.matches(table, case)
        && is_as_wide(&pattern.table, &table.table)
        && schemas.all(|(own, other)| is_as_wide(own, other))
}
