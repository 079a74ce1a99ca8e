//! Keys, indexes and foreign keys.

use std::fmt;

use gglint_names::{TableName, Text};
use smallvec::SmallVec;

use crate::Place;

/// Positions in [`crate::Table::columns`].
pub type Positions = SmallVec<[u16; 8]>;

/// A primary key, a unique constraint or an index.
#[derive(Clone, Debug)]
pub struct Index {
    /// `None` if the database generates the name.
    pub name: Option<Text>,
    pub kind: IndexKind,
    /// The plain columns, without expressions. [`crate::Table::columns_at`] looks them up.
    pub columns: Positions,
    /// False also for an unusable or invalid index.
    pub enabled: bool,
    pub validated: bool,
    pub deferrable: bool,
    pub visible: bool,
    pub function_based: bool,
    /// True if the index has a WHERE clause.
    pub partial: bool,
    /// True if the index holds only the first characters of a column, as MySQL allows.
    pub has_prefix: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IndexKind {
    PrimaryKey,
    UniqueConstraint,
    UniqueIndex,
    NonUnique,
}

#[derive(Clone, Debug)]
pub struct ForeignKey {
    pub name: Option<Text>,
    pub columns: Positions,
    /// The parent's name as written. [`crate::TableSet::parent`] finds the table.
    pub parent: TableName,
    pub enabled: bool,
    pub deferrable: bool,
    /// ON DELETE CASCADE or SET NULL.
    pub cascades: bool,
    pub place: Place,
}

impl Index {
    /// Creates an enabled, validated and visible index that has no columns yet.
    pub(crate) fn new(name: Option<Text>, kind: IndexKind, place: Place) -> Self {
        Self {
            name,
            kind,
            columns: Positions::new(),
            enabled: true,
            validated: true,
            deferrable: false,
            visible: true,
            function_based: false,
            partial: false,
            has_prefix: false,
            place,
        }
    }

    pub(crate) fn is_constraint(&self) -> bool {
        matches!(self.kind, IndexKind::PrimaryKey | IndexKind::UniqueConstraint)
    }

    /// Whether the index guarantees that plain columns are unique in every row.
    pub(crate) fn is_sound_key(&self) -> bool {
        self.is_unique() && self.enabled && self.validated && !self.function_based && !self.partial
    }

    #[inline]
    pub fn is_unique(&self) -> bool {
        self.kind != IndexKind::NonUnique
    }
}

/// Such as `primary key ITEM_PK`.
impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            IndexKind::PrimaryKey => "primary key",
            IndexKind::UniqueConstraint => "unique key",
            IndexKind::UniqueIndex => "unique index",
            IndexKind::NonUnique => "index",
        })?;
        self.name.as_ref().map_or(Ok(()), |name| write!(f, " {name}"))
    }
}
