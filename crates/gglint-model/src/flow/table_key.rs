//! Table names in a form that compares quickly. Letter case is ignored, so that doubt is a match.

use std::fmt;
use std::sync::Arc;

use gglint_names::{Database, Name, Pattern};

/// One table, or the tables of a wildcard.
#[derive(Clone, Debug)]
pub struct TableKey {
    pub table: Name,
    pub(super) key: u64,
    owner: Arc<Owner>,
}

/// The parts before the table's name, which neighbouring statements share.
#[derive(Debug)]
struct Owner {
    container: Option<Name>,
    schema: Option<Name>,
    container_key: Option<u64>,
    schema_key: Option<u64>,
}

impl TableKey {
    /// It shares what it can with `like`.
    #[inline]
    pub fn new(pattern: &Pattern, like: Option<&Self>) -> Self {
        let Pattern { container, schema, table } = pattern;
        let exact_key =
            |part: &Option<Name>| part.as_ref().filter(|it| it.is_exact()).map(Name::key);
        let owner = match like.map(|it| &it.owner) {
            Some(owner) if owner.schema == *schema && owner.container == *container => {
                owner.clone()
            }
            _ => Arc::new(Owner {
                container_key: exact_key(container),
                schema_key: exact_key(schema),
                container: container.clone(),
                schema: schema.clone(),
            }),
        };
        Self { table: table.clone(), key: table.key(), owner }
    }

    /// The same schema with another's table.
    pub(super) fn with_table_of(&self, other: &Self) -> Self {
        Self { table: other.table.clone(), key: other.key, owner: self.owner.clone() }
    }

    pub fn pattern(&self) -> Pattern {
        let Owner { container, schema, .. } = &*self.owner;
        Pattern { container: container.clone(), schema: schema.clone(), table: self.table.clone() }
    }

    pub fn container(&self) -> Option<&Name> {
        self.owner.container.as_ref()
    }

    /// Whether the two were made to share their container and schema.
    #[inline]
    pub(super) fn has_owner_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.owner, &other.owner)
    }

    pub(super) fn whole_schema(&self) -> Self {
        let table = Name::part("*", false);
        Self { key: table.key(), table, owner: self.owner.clone() }
    }

    /// `None` unless it names one schema.
    #[inline]
    pub(super) fn schema_key(&self) -> Option<u64> {
        self.owner.schema_key
    }

    /// Whether it names one table of one schema.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.table.is_exact() && self.owner.schema_key.is_some()
    }

    /// Whether the two may share a table, if their containers agree.
    #[inline]
    pub(super) fn overlaps_in_schema(&self, other: &Self) -> bool {
        let (own, others) = (&*self.owner, &*other.owner);
        let tables_agree = match self.table.is_exact() && other.table.is_exact() {
            true => self.key == other.key,
            false => self.table.may_overlap(&other.table),
        };
        tables_agree && agree((&own.schema, own.schema_key), (&others.schema, others.schema_key))
    }

    /// A name without a container agrees with any.
    #[inline]
    pub fn container_agrees(&self, other: &Self) -> bool {
        let (a, b) = (&*self.owner, &*other.owner);
        agree((&a.container, a.container_key), (&b.container, b.container_key))
    }

    /// False only if it is certain that the two share no table.
    #[inline]
    pub fn may_overlap(&self, other: &Self) -> bool {
        self.overlaps_in_schema(other) && self.container_agrees(other)
    }

    /// Whether it is certain to select every table that `other` selects.
    pub fn covers(&self, other: &Self) -> bool {
        self.pattern().covers(&other.pattern(), Database::Oracle)
    }
}

#[inline]
fn agree(a: (&Option<Name>, Option<u64>), b: (&Option<Name>, Option<u64>)) -> bool {
    match (a, b) {
        ((_, Some(a)), (_, Some(b))) => a == b,
        ((Some(a), _), (Some(b), _)) => a.may_overlap(b),
        _ => true,
    }
}

impl fmt::Display for TableKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern().folded(Database::Oracle).fmt(f)
    }
}
