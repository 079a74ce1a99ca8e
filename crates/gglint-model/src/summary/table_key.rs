//! Table names in a form that compares quickly. Letter case is ignored, so that doubt is a match.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use gglint_names::{Database, Name, Pattern};

use crate::patterns::{container_key, schema_key};

/// One table, or the tables of a wildcard.
#[derive(Clone, Debug)]
pub struct TableKey {
    pub table: Name,
    pub(crate) key: u64,
    qualifier: Arc<Qualifier>,
}

/// The parts before the table's name, which neighbouring statements share.
#[derive(Debug)]
struct Qualifier {
    container: Option<Name>,
    schema: Option<Name>,
    container_key: Option<u64>,
    schema_key: Option<u64>,
}

impl TableKey {
    /// The key shares its container and schema with `like` if they are equal, which saves memory.
    #[inline]
    pub fn new(pattern: &Pattern, like: Option<&Self>) -> Self {
        let Pattern { container, schema, table } = pattern;
        let qualifier = match like.map(|it| &it.qualifier) {
            Some(qualifier) if qualifier.schema == *schema && qualifier.container == *container => {
                qualifier.clone()
            }
            _ => Arc::new(Qualifier {
                container_key: container_key(pattern),
                schema_key: schema_key(pattern),
                container: container.clone(),
                schema: schema.clone(),
            }),
        };
        Self { table: table.clone(), key: table.key(), qualifier }
    }

    /// This key's schema with the table of `other`.
    pub(crate) fn with_table_of(&self, other: &Self) -> Self {
        Self { table: other.table.clone(), key: other.key, qualifier: self.qualifier.clone() }
    }

    pub(crate) fn with_container_of(&self, other: &Self) -> Self {
        Self::new(&Pattern { container: other.container().cloned(), ..self.pattern() }, Some(other))
    }

    /// The name without its container, for a search that should also find a wrong container.
    #[inline]
    pub fn in_any_container(&self) -> Cow<'_, Self> {
        match self.container() {
            None => Cow::Borrowed(self),
            Some(_) => Cow::Owned(Self::new(&Pattern { container: None, ..self.pattern() }, None)),
        }
    }

    pub fn pattern(&self) -> Pattern {
        let Qualifier { container, schema, .. } = &*self.qualifier;
        Pattern { container: container.clone(), schema: schema.clone(), table: self.table.clone() }
    }

    pub fn container(&self) -> Option<&Name> {
        self.qualifier.container.as_ref()
    }

    pub(crate) fn schema(&self) -> Option<&Name> {
        self.qualifier.schema.as_ref()
    }

    /// A quick test for equal containers and schemas. It misses keys that were made apart.
    #[inline]
    pub(crate) fn shares_qualifier_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.qualifier, &other.qualifier)
    }

    pub(crate) fn whole_schema(&self) -> Self {
        let table = Name::part("*", false);
        Self { key: table.key(), table, qualifier: self.qualifier.clone() }
    }

    /// `None` unless it names one container.
    #[inline]
    pub(crate) fn container_key(&self) -> Option<u64> {
        self.qualifier.container_key
    }

    /// `None` unless it names one schema.
    #[inline]
    pub(crate) fn schema_key(&self) -> Option<u64> {
        self.qualifier.schema_key
    }

    /// Whether it names one table of one schema.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.table.is_exact() && self.qualifier.schema_key.is_some()
    }

    /// False only if it is certain that the two share no table.
    #[inline]
    pub fn may_overlap(&self, other: &Self) -> bool {
        let (own, others) = (&*self.qualifier, &*other.qualifier);
        let tables_agree = match self.table.is_exact() && other.table.is_exact() {
            true => self.key == other.key,
            false => self.table.may_overlap(&other.table),
        };
        tables_agree
            && agree((&own.schema, own.schema_key), (&others.schema, others.schema_key))
            && self.container_agrees(other)
    }

    /// A name without a container agrees with any.
    #[inline]
    pub fn container_agrees(&self, other: &Self) -> bool {
        let (a, b) = (&*self.qualifier, &*other.qualifier);
        agree((&a.container, a.container_key), (&b.container, b.container_key))
    }

    /// Whether the container of a reader's `name` fits this name in a trail. A name that has a
    /// container in the trail is selected only by one that has a container too.
    #[inline]
    pub(crate) fn is_selected_by(&self, name: &Self) -> bool {
        self.container_agrees(name) && (self.container().is_none() || name.container().is_some())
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
