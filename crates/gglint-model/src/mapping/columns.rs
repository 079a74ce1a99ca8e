//! Where each column of a target gets its value.

use gglint_names::{Caseless, NameKind, same_ignoring_case};
use gglint_syntax::{Assignment, ClauseKind, Expr, ExprKind};
use gglint_tables::{Column, Table};
use rustc_hash::FxHashMap;

use super::Mapping;

/// The source of one target column's value.
#[derive(Clone, Copy, Debug)]
pub enum Feed<'a> {
    /// The source column of the same name, or the one that COLMAP assigns as it is.
    Column(&'a Column),
    /// Any other COLMAP value.
    Expression(&'a Expr),
    /// No value is mapped to the column.
    Nothing,
    Unknown,
}

/// The column mapping between two tables that each have a definition of their own.
#[derive(Clone, Copy, Debug)]
pub struct Feeds<'a> {
    pub source: &'a Table,
    pub target: &'a Table,
    assigned: &'a [Assignment],
    maps_by_name: bool,
    /// True if COLMATCH or unknown text may map a column that is otherwise unmapped.
    pub(super) may_map_more: bool,
}

impl<'a> Mapping<'a> {
    pub fn feeds(&self) -> Option<Feeds<'a>> {
        let (source, target) = self.both_tables()?;
        let (assigned, maps_by_name) = match self.map().clause("COLMAP").map(|it| &it.kind) {
            Some(ClauseKind::ColMap { use_defaults, entries }) => {
                (&entries[..], use_defaults.is_some())
            }
            _ => (&[][..], true),
        };
        if self.hides_options()
            || assigned.iter().any(|it| it.target.name.kind == NameKind::Unknown)
        {
            return None;
        }
        let may_map_more = self.model.may_match_other_names || !source.has_all_columns();
        Some(Feeds { source, target, assigned, maps_by_name, may_map_more })
    }

    /// Whether a placeholder or an unexpanded macro may stand for any option.
    #[inline]
    pub fn hides_options(&self) -> bool {
        self.model.hides_options(self.entry)
    }
}

impl<'a> Feeds<'a> {
    /// Every target column, with what feeds it.
    pub fn iter(self) -> impl Iterator<Item = (&'a Column, Feed<'a>)> {
        let values = self.assigned_values();
        self.target.columns().iter().enumerate().map(move |(at, column)| {
            (column, self.at(at, column, values.get(&Caseless(&column.name)).copied()))
        })
    }

    /// The first value that COLMAP assigns to each name.
    fn assigned_values(&self) -> FxHashMap<Caseless<'a>, &'a Expr> {
        self.assigned.iter().rev().map(|it| (Caseless(&it.target.name.text), &it.value)).collect()
    }

    /// Like [`Self::iter`], but it may skip columns that are copied from an identical source
    /// column.
    pub fn without_identical_columns(self) -> impl Iterator<Item = (&'a Column, Feed<'a>)> {
        let is_identical = self.has_identical_columns();
        let assigned = if is_identical { self.assigned } else { &[] };
        let assigned = assigned.iter().filter_map(move |it| self.target.column(&it.target.name));
        let all = (!is_identical).then(|| self.iter()).into_iter().flatten();
        all.chain(assigned.map(move |column| (column, self.of(column))))
    }

    /// Whether the tables have identical columns that are mapped by name.
    fn has_identical_columns(&self) -> bool {
        self.maps_by_name && self.source.has_columns_of(self.target)
    }

    /// A quick test that spares most tables a search for lost columns. A COLMAP without USEDEFAULTS
    /// loses none, because it shows that the others are meant to be left out.
    #[inline]
    pub(super) fn may_lose_columns(&self) -> bool {
        // The target mostly has the source's columns in the same order, with its own in between.
        let mut targets = self.target.columns().iter();
        let is_next =
            |column: &Column| targets.any(|it| same_ignoring_case(&it.name, &column.name));
        self.maps_by_name
            && !self.has_identical_columns()
            && !self.source.columns().iter().all(is_next)
    }

    pub fn of(&self, target: &Column) -> Feed<'a> {
        let is_target = |it: &&Assignment| same_ignoring_case(&it.target.name.text, &target.name);
        let assigned = self.assigned.iter().find(is_target).map(|it| &it.value);
        self.at(self.target.columns().element_offset(target).unwrap_or(0), target, assigned)
    }

    /// The source columns that a target column's value comes from.
    pub fn sources_of(&self, target: &Column) -> Vec<&'a Column> {
        match self.of(target) {
            Feed::Column(column) => vec![column],
            Feed::Expression(value) => self.read_by(value),
            Feed::Nothing | Feed::Unknown => Vec::new(),
        }
    }

    /// The source columns that an expression reads.
    pub fn read_by(&self, expression: &'a Expr) -> Vec<&'a Column> {
        let mut columns = Vec::new();
        expression.walk(&mut |inner| {
            if let ExprKind::Name(name) = &inner.kind {
                columns.extend(self.source.column(name));
            }
        });
        columns
    }

    /// What feeds the target's column at this position, given what COLMAP assigns to it.
    #[inline]
    fn at(&self, position: usize, target: &Column, assigned: Option<&'a Expr>) -> Feed<'a> {
        if let Some(value) = assigned {
            let column = match &value.kind {
                ExprKind::Name(name) => self.source.column(name),
                _ => None,
            };
            return column.map_or(Feed::Expression(value), Feed::Column);
        }
        // Tables mostly list their columns in the same order.
        let beside = self.source.columns().get(position);
        let namesake = || {
            let beside = beside.filter(|it| same_ignoring_case(&it.name, &target.name));
            beside.or_else(|| self.source.namesake(&target.name))
        };
        match self.maps_by_name.then(namesake).flatten() {
            Some(column) => Feed::Column(column),
            None if self.may_map_more => Feed::Unknown,
            None => Feed::Nothing,
        }
    }
}
