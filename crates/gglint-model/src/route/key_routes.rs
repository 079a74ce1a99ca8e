//! The statements on one table's routes that take its key, and what each of them calls a column.

use gglint_names::{Name, Pattern, TableName, closest, same_ignoring_case, upper};
use gglint_source::Span;
use gglint_syntax::{Assignment, ClauseKind, ExprKind};
use gglint_tables::{Side, Table};
use rustc_hash::FxHashSet;

use super::{Leg, ListedRoute};
use crate::mapping::Mapping;
use crate::process::Switch;
use crate::summary::Reshaping;
use crate::wording::{either, list};

/// The routes of one source table. There is at least one.
#[derive(Debug)]
pub struct KeyRoutes<'a> {
    pub routes: Vec<ListedRoute<'a>>,
}

/// A choice of key, in the words of each statement.
#[derive(Debug)]
pub struct RouteKey<'a> {
    /// The columns of the source table.
    pub columns: Vec<Name>,
    /// In the order of the data.
    pub statements: Vec<KeyedStatement<'a>>,
}

#[derive(Debug)]
pub struct KeyedStatement<'a> {
    pub leg: Leg<'a>,
    /// What its KEYCOLS lists: source columns in an Extract, and target columns in a Replicat.
    pub columns: Vec<Name>,
    pub exemption: Option<Exemption>,
}

/// Why a statement on the route gets no KEYCOLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exemption {
    PassThru,
    OnlyInserts,
}

/// One column's name in the source table, and in the KEYCOLS of each leg of a route.
pub(super) struct ColumnNames {
    pub source: Name,
    pub by_leg: Vec<Name>,
}

impl KeyedStatement<'_> {
    /// The columns of the KEYCOLS that it should have. There are none if it is exempt.
    pub fn keycols(&self) -> &[Name] {
        if self.exemption.is_some() { &[] } else { &self.columns }
    }
}

impl Exemption {
    pub fn of(mapping: &Mapping) -> Option<Self> {
        if mapping.is_on(Switch::PassThru) {
            Some(Self::PassThru)
        } else {
            let has_keycols = mapping.map().clause("KEYCOLS").is_some();
            (mapping.only_inserts() && !has_keycols).then_some(Self::OnlyInserts)
        }
    }

    /// Completes "it gets no KEYCOLS, because …".
    pub fn describe(self) -> &'static str {
        match self {
            Self::PassThru => "it passes records through unread",
            Self::OnlyInserts => "it only inserts, and so looks for no row",
        }
    }
}

impl<'a> KeyRoutes<'a> {
    /// Picks the routes of one source table from all that were found for the name `asked`.
    pub fn new(asked: &Pattern, mut routes: Vec<ListedRoute<'a>>) -> Result<Self, String> {
        routes.retain(|route| route.legs[0].fate().is_live());
        let is_captured = |route: &ListedRoute| route.legs[0].mapping().is_captured();
        let starts_as = |route: &ListedRoute, name| route.legs[0].source().may_overlap(name);
        // The name may also be the target of another table, as it is in a cascade.
        let own = routes.iter().filter(|it| is_captured(it) && starts_as(it, asked));
        let written: Vec<_> = own.map(|route| route.last_leg().output()).collect();
        if !written.is_empty() {
            routes.retain(|route| {
                starts_as(route, asked)
                    || (!is_captured(route) && written.iter().any(|name| starts_as(route, name)))
            });
        }
        routes.sort_by_key(|route| !is_captured(route));
        let Some(first) = routes.first() else {
            return Err(format!("no TABLE or MAP replicates {asked}"));
        };
        let starts = routes.iter().filter(|it| is_captured(it) == is_captured(first));
        let mut names: Vec<_> = starts.map(ListedRoute::source_name).collect();
        names.sort_unstable();
        names.dedup();
        if names.len() > 1 {
            return Err(format!("{asked} may be {}; name one source table", either(&names)));
        }
        if let Some(route) = routes.iter().find(|it| it.legs[0].source().has_wildcard()) {
            let source = route.legs[0].source();
            return Err(format!("{asked} is known only as {source}; give its full name"));
        }
        Ok(Self { routes })
    }

    /// The first statement of the first route. It captures the table, if any statement does.
    pub fn origin(&self) -> Mapping<'_> {
        self.routes[0].legs[0].mapping()
    }

    pub fn name(&self) -> TableName {
        self.origin().source_name()
    }

    /// Each statement once, in the order of the data.
    pub fn legs(&self) -> Vec<&Leg<'a>> {
        self.places().into_iter().map(|(route, at)| &self.routes[route].legs[at]).collect()
    }

    /// The position of each statement: that of a route, and that of a leg in it.
    fn places(&self) -> Vec<(usize, usize)> {
        let leg = |(route, at): (usize, usize)| &self.routes[route].legs[at];
        let routes = self.routes.iter().enumerate();
        let all = routes.flat_map(|(route, it)| (0..it.legs.len()).map(move |at| (route, at)));
        let mut seen = FxHashSet::default();
        let mut places: Vec<_> =
            all.filter(|&it| seen.insert((&raw const *leg(it).model, leg(it).position))).collect();
        places.sort_by_key(|&it| (leg(it).model.role(), it.1));
        places
    }

    /// The key on these columns, or why they cannot be one. A column may have its target's name.
    pub fn key_on(&self, typed: &[Name]) -> Result<RouteKey<'a>, String> {
        let mut followed = Vec::<Vec<ColumnNames>>::new();
        for name in typed {
            let on_each = |name: &Name| -> Result<Vec<_>, _> {
                self.routes.iter().map(|route| route.names_of(name)).collect()
            };
            let source = self.origin().table(Side::Source);
            let as_target = || {
                let mut routes = self.routes.iter();
                routes.find_map(|route| route.source_column(route.legs.len() - 1, name))
            };
            let names = match source.is_some_and(|table| find(table, name).is_none()) {
                true => on_each(as_target().as_ref().unwrap_or(name))?,
                false => on_each(name)?,
            };
            if followed.iter().any(|other| is_same(&other[0].source, &names[0].source)) {
                return Err(format!("{} is given twice", names[0].source));
            }
            followed.push(names);
        }
        let statements = self.places().into_iter().map(|(route, at)| {
            let leg = self.routes[route].legs[at].clone();
            let columns = followed.iter().map(|names| names[route].by_leg[at].clone()).collect();
            KeyedStatement { exemption: Exemption::of(&leg.mapping()), leg, columns }
        });
        let columns = followed.iter().map(|names| names[0].source.clone()).collect();
        Ok(RouteKey { columns, statements: statements.collect() })
    }
}

impl ListedRoute<'_> {
    /// Follows a source column to the end of the route. The error says why it cannot be in the key.
    pub(super) fn names_of(&self, column: &Name) -> Result<ColumnNames, String> {
        let first = self.legs[0].mapping();
        let source = match first.table(Side::Source) {
            Some(table) => key_column(table, &first.source_name(), column)?,
            None => column.clone(),
        };
        let (mut name, mut by_leg) = (source.clone(), Vec::new());
        for mapping in self.legs.iter().map(Leg::mapping) {
            let is_replicat = mapping.own_side() == Side::Target;
            let output = match is_replicat && Exemption::of(&mapping).is_some() {
                true => name.clone(),
                false => output_of(&mapping, &name)?,
            };
            by_leg.push(if is_replicat { output.clone() } else { name });
            name = output;
        }
        Ok(ColumnNames { source, by_leg })
    }

    /// The source column that the KEYCOLS of the leg at this position calls `name`.
    pub(super) fn source_column(&self, at: usize, name: &Name) -> Option<Name> {
        let mut possible = vec![name.clone()];
        for mapping in self.legs.iter().map(Leg::mapping) {
            possible.extend(copies(&mapping).map(|(_, input)| input.clone()));
        }
        let mut followed = possible.iter().filter_map(|it| self.names_of(it).ok());
        followed.find(|it| is_same(&it.by_leg[at], name)).map(|it| it.source)
    }
}

pub(super) fn is_same(a: &Name, b: &Name) -> bool {
    same_ignoring_case(&a.text, &b.text)
}

/// The COLMAP entries that assign a column as it is, each with that column.
fn copies<'m>(mapping: &Mapping<'m>) -> impl Iterator<Item = (&'m Assignment, &'m Name)> + use<'m> {
    let entries = match mapping.map().clause("COLMAP").map(|it| &it.kind) {
        Some(ClauseKind::ColMap { entries, .. }) => &entries[..],
        _ => &[],
    };
    entries.iter().filter_map(|entry| match &entry.value.kind {
        ExprKind::Name(name) => Some((entry, name)),
        _ => None,
    })
}

/// The name under which a statement writes a column's value unchanged.
fn output_of(mapping: &Mapping, column: &Name) -> Result<Name, String> {
    let reshaping = Reshaping::of(&mapping.map().clauses, false).unwrap_or_default();
    let place = |span: Span| {
        let file = &mapping.model.parsed.files[span.file];
        format!("{}:{}", file.name(), file.line_number(span))
    };
    if let Some(removal) = reshaping.deselection(&upper(&column.text)) {
        return Err(format!("{} at {} removes {column}", removal.keyword, place(removal.span)));
    }
    let stop = reshaping.stop_of(&upper(&column.text));
    let copies = copies(mapping).filter(|(_, input)| is_same(input, column));
    let mut outputs: Vec<_> = copies.map(|(entry, _)| &entry.target.name).collect();
    let target = mapping.own_target().filter(|_| mapping.entry.target.is_some());
    // USEDEFAULTS needs a target column of the same name. Without a definition that shows one, the
    // column that COLMAP names is the more certain.
    match (stop, target.and_then(|table| find(table, column))) {
        (None, Some(_)) => outputs.insert(0, column),
        (None, None) => outputs.push(column),
        (Some(_), _) => {}
    }
    match (outputs.first(), target) {
        (Some(output), Some(table)) => key_column(table, &mapping.name_on(Side::Target), output),
        (Some(&output), None) => Ok(output.clone()),
        (None, _) => Err(format!(
            "COLMAP at {} does not copy {column} unchanged to any column",
            place(stop.unwrap_or(mapping.span()))
        )),
    }
}

/// Looks a column up as it is written, or else in any letter case, as a default mapping does.
fn find<'t>(table: &'t Table, name: &Name) -> Option<&'t gglint_tables::Column> {
    let in_any_case = || table.namesake(&name.text);
    table.column(name).or_else(in_any_case)
}

/// The column as KEYCOLS would write it, or why the table's key cannot hold it.
fn key_column(table: &Table, table_name: &TableName, name: &Name) -> Result<Name, String> {
    let names = || table.columns().iter().map(|it| it.name.as_str());
    match find(table, name).map(|column| (column, column.left_out())) {
        Some((column, None)) => Ok(Name::stored(&column.name, table.database)),
        Some((column, Some(why))) => {
            Err(format!("{} of {table_name} is {why}, which a key cannot hold", column.name))
        }
        None if !table.has_all_columns() => Ok(name.clone()),
        None => Err(match closest(&name.text, names()) {
            Some(meant) => format!("{table_name} has no column {name}; did you mean {meant}?"),
            None => format!("{table_name} has no column {name}; it has {}", list(names())),
        }),
    }
}
