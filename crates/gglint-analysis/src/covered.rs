use std::ops::{Deref, Range};
use std::sync::Arc;

use gglint_names::TableName;

/// The tables of a scope. Scopes that overlap can share one list, so that thousands of them over
/// thousands of tables do not cost the product.
#[derive(Clone, Debug, Default)]
pub struct Covered {
    all: Option<Arc<Vec<TableName>>>,
    own: Range<usize>,
}

impl Covered {
    /// Those at these positions.
    pub(crate) fn part(&self, positions: Range<usize>) -> Self {
        let own = self.own.start + positions.start..self.own.start + positions.end;
        Self { all: self.all.clone(), own }
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = TableName>) {
        let Self { all, own } = std::mem::take(self);
        let mut tables = match all.map(Arc::try_unwrap) {
            Some(Ok(all)) if own.len() == all.len() => all,
            Some(Ok(all)) => all[own].to_vec(),
            Some(Err(shared)) => shared[own].to_vec(),
            None => Vec::new(),
        };
        tables.extend(more);
        *self = tables.into_iter().collect();
    }
}

impl Deref for Covered {
    type Target = [TableName];

    fn deref(&self) -> &[TableName] {
        self.all.as_ref().map_or(&[], |all| &all[self.own.clone()])
    }
}

impl FromIterator<TableName> for Covered {
    fn from_iter<I: IntoIterator<Item = TableName>>(tables: I) -> Self {
        let all = Vec::from_iter(tables);
        Self { own: 0..all.len(), all: (!all.is_empty()).then(|| Arc::new(all)) }
    }
}
