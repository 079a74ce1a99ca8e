//! A qualified table name that may hold wildcards.

use std::borrow::Cow;
use std::fmt;

use crate::{Case, Database, Name, NameKind, TableName};

/// `[container.][schema.]table` as a parameter file writes it. Any part may be a wildcard.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub container: Option<Name>,
    pub schema: Option<Name>,
    pub table: Name,
}

impl Pattern {
    /// `None` for no parts or more than three.
    #[inline]
    pub fn from_parts(mut parts: impl DoubleEndedIterator<Item = Name>) -> Option<Self> {
        let (table, schema, container) = (parts.next_back()?, parts.next_back(), parts.next_back());
        parts.next().is_none().then_some(Self { container, schema, table })
    }

    /// Reads a name from an option, a comment or a command, such as `pdb.hr."Jobs"` or `hr.*`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut in_quotes = false;
        let parts = text.trim().split(|character| {
            in_quotes ^= character == '"';
            character == '.' && !in_quotes
        });
        let parts = parts.map(|part| {
            let bare = part.trim_matches('"');
            (!bare.is_empty()).then(|| Name::part(bare, bare.len() < part.len()))
        });
        Self::from_parts(parts.collect::<Option<Vec<_>>>()?.into_iter())
    }

    /// How a parameter file would write a table that `database` stores.
    pub fn stored(name: &TableName, database: Database) -> Self {
        let part = |text: &crate::Text| Name::stored(text, database);
        Self {
            container: name.container.as_ref().map(part),
            schema: name.schema.as_ref().map(part),
            table: part(&name.table),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Name> {
        self.container.iter().chain(&self.schema).chain([&self.table])
    }

    /// Whether the pattern names one table.
    #[inline]
    pub fn is_exact(&self) -> bool {
        !self.has_wildcard() && !self.has_unknown()
    }

    #[inline]
    pub fn has_wildcard(&self) -> bool {
        self.has_part(NameKind::Wildcard)
    }

    /// Whether a template placeholder hides part of the name.
    #[inline]
    pub fn has_unknown(&self) -> bool {
        self.has_part(NameKind::Unknown)
    }

    #[inline]
    fn has_part(&self, kind: NameKind) -> bool {
        let is = |part: &Option<Name>| part.as_ref().is_some_and(|part| part.kind == kind);
        self.table.kind == kind || is(&self.schema) || is(&self.container)
    }

    pub fn folded(&self, case: impl Into<Case>) -> TableName {
        let case = case.into();
        let part = |name: &Name| name.folded(case);
        TableName {
            container: self.container.as_ref().map(part),
            schema: self.schema.as_ref().map(part),
            table: part(&self.table),
        }
    }

    /// Whether the pattern selects a stored table. A container or a schema is not compared if
    /// either name leaves it out.
    pub fn matches(&self, name: &TableName, case: impl Into<Case>) -> bool {
        let case = case.into();
        let agrees = |part: &Option<Name>, stored: &Option<crate::Text>| match (part, stored) {
            (Some(part), Some(stored)) => part.matches(stored, case),
            _ => true,
        };
        self.table.matches(&name.table, case)
            && agrees(&self.schema, &name.schema)
            && agrees(&self.container, &name.container)
    }

    /// Whether this is certain to select every table that `other` selects. Both must have the same
    /// number of parts.
    pub fn covers(&self, other: &Pattern, case: impl Into<Case>) -> bool {
        let case = case.into();
        let covers = |wide: &Option<Name>, narrow: &Option<Name>| match (wide, narrow) {
            (Some(wide), Some(narrow)) => wide.covers(narrow, case),
            (wide, narrow) => wide.is_none() && narrow.is_none(),
        };
        self.table.covers(&other.table, case)
            && covers(&self.schema, &other.schema)
            && covers(&self.container, &other.container)
    }

    /// False only if it is certain that no table is selected by both.
    pub fn may_overlap(&self, other: &Pattern) -> bool {
        let overlaps = |a: &Option<Name>, b: &Option<Name>| match (a, b) {
            (Some(a), Some(b)) => a.may_overlap(b),
            _ => true,
        };
        self.table.may_overlap(&other.table)
            && overlaps(&self.schema, &other.schema)
            && overlaps(&self.container, &other.container)
    }

    /// The target that this TARGET clause gives to `source`.
    pub fn receiving(&self, source: &Pattern) -> Pattern {
        let receive = |target: &Option<Name>, source: &Option<Name>| {
            let target = target.as_ref()?;
            Some(source.as_ref().map_or_else(|| target.clone(), |source| target.receiving(source)))
        };
        Pattern {
            container: receive(&self.container, &source.container),
            schema: receive(&self.schema, &source.schema),
            table: self.table.receiving(&source.table),
        }
    }

    /// Whether this TARGET clause and `other` are certain to give `source` the same target.
    pub fn gives_same_target(&self, other: &Self, source: &Self, case: impl Into<Case>) -> bool {
        let case = case.into();
        let is_same = |a: &Name, b: &Name, source: Option<&Name>| {
            let [a, b] = [a, b].map(|it| source.map_or(Cow::Borrowed(it), |from| it.given(from)));
            (a == b && a.is_exact()) || (a.covers(&b, case) && b.covers(&a, case))
        };
        let agree = |a: &Option<Name>, b: &Option<Name>, source: &Option<Name>| match (a, b) {
            (Some(a), Some(b)) => is_same(a, b, source.as_ref()),
            (a, b) => a.is_none() && b.is_none(),
        };
        is_same(&self.table, &other.table, Some(&source.table))
            && agree(&self.schema, &other.schema, &source.schema)
            && agree(&self.container, &other.container, &source.container)
    }
}

/// As a parameter file writes it.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in self.container.iter().chain(&self.schema) {
            write!(f, "{part}.")?;
        }
        self.table.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_keeps_dots_inside_quotes() {
        let pattern = Pattern::parse("pdb.hr.\"a.b\"").unwrap();
        assert_eq!(pattern.folded(Database::Oracle).table, "a.b");
        assert_eq!(pattern.to_string(), "pdb.hr.\"a.b\"");
        assert_eq!(Pattern::parse("a.b.c.d"), None);
        assert_eq!(Pattern::parse("a."), None);
    }

    #[test]
    fn a_name_without_a_container_matches_any() {
        let stored = Pattern::parse("hr.jobs").unwrap().folded(Database::Oracle);
        assert!(Pattern::parse("pdb.hr.*").unwrap().matches(&stored, Database::Oracle));
        assert!(!Pattern::parse("pdb.oe.*").unwrap().matches(&stored, Database::Oracle));
    }
}
