//! Which columns a statement's COLMAP fills and reads. Only hashes of their names are kept, because
//! a summary outlives the syntax tree and must stay small.

use gglint_names::{Name, caseless_hash};
use gglint_syntax::{Assignment, ExprKind};
use gglint_tables::Table;
use smallvec::SmallVec;

#[derive(Debug, Default)]
pub struct ColumnUse {
    /// The target columns that COLMAP fills from anything but the column of that name.
    assigned: SmallVec<[u64; 3]>,
    /// The words that COLMAP reads.
    read: SmallVec<[u64; 3]>,
    /// Whether a COLMAP lacks USEDEFAULTS.
    lacks_defaults: bool,
}

/// What a statement without COLMAP does.
pub(super) static BY_NAME: ColumnUse = ColumnUse {
    assigned: SmallVec::new_const(),
    read: SmallVec::new_const(),
    lacks_defaults: false,
};

impl ColumnUse {
    pub(super) fn set_assignments(&mut self, entries: &[Assignment], has_defaults: bool) {
        let renames = entries.iter().filter(
            |entry| !matches!(&entry.value.kind, ExprKind::Name(name) if *name == entry.target.name),
        );
        self.lacks_defaults = !has_defaults;
        self.assigned.clear();
        renames.for_each(|entry| self.assigned.push(entry.target.name.key()));
    }

    #[inline]
    pub(super) fn add_read(&mut self, word: &Name) {
        self.read.push(word.key());
    }

    pub fn assigns(&self, column: &str) -> bool {
        self.assigned.contains(&caseless_hash(column))
    }

    pub fn assigns_any(&self) -> bool {
        !self.assigned.is_empty()
    }

    /// Whether the statement stores a source column in a target with this definition.
    pub(crate) fn stores(&self, column: &str, target: &Table) -> bool {
        self.read.contains(&caseless_hash(column))
            || (!self.lacks_defaults && !self.assigns(column) && target.namesake(column).is_some())
    }
}
