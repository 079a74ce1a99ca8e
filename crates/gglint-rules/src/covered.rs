use std::ops::{Deref, Range};
use std::sync::Arc;

use gglint_names::TableName;

/// The tables or the wildcards of a scope, as a slice of a shared list. Sharing keeps memory linear
/// when thousands of scopes overlap on thousands of tables.
#[derive(Clone, Debug)]
pub struct Covered<T = TableName> {
    all: Option<Arc<Vec<T>>>,
    own: Range<usize>,
}

impl<T> Default for Covered<T> {
    fn default() -> Self {
        Self { all: None, own: 0..0 }
    }
}

impl<T: Clone> Covered<T> {
    /// The items at these positions, without a copy.
    pub(crate) fn part(&self, positions: Range<usize>) -> Self {
        let own = self.own.start + positions.start..self.own.start + positions.end;
        Self { all: self.all.clone(), own }
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = T>) {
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

impl<T> Deref for Covered<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.all.as_ref().map_or(&[], |all| &all[self.own.clone()])
    }
}

impl<T> FromIterator<T> for Covered<T> {
    fn from_iter<I: IntoIterator<Item = T>>(tables: I) -> Self {
        let all = Vec::from_iter(tables);
        Self { own: 0..all.len(), all: (!all.is_empty()).then(|| Arc::new(all)) }
    }
}
