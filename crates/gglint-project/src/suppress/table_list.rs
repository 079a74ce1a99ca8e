//! Lists of accepted tables, which may be thousands long.

use gglint_model::PatternIndex;
use gglint_names::{Case, Name, Pattern, TableName};

/// Table patterns, each with the index of its owner: the comment or `[[accept]]` that it came from.
#[derive(Debug, Default)]
pub(super) struct TableList {
    patterns: Vec<(Pattern, usize)>,
    index: PatternIndex,
}

impl TableList {
    pub fn push(&mut self, pattern: &Pattern, owner: usize) {
        // The index leaves out the schema, because a finding's table may have none.
        self.index.insert(&Pattern { schema: None, ..pattern.clone() }, self.patterns.len());
        self.patterns.push((pattern.clone(), owner));
    }

    /// The owners of the patterns that select the table.
    pub fn owners(&self, table: &TableName) -> Vec<usize> {
        let name = Name::exact(&table.table, false);
        let candidates = self.index.candidates_for(None, &name).map(|at| &self.patterns[at]);
        candidates.filter(|(pattern, _)| selects(pattern, table)).map(|&(_, owner)| owner).collect()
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
