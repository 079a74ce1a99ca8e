//! Which DDL on mapped tables the DDL parameter selects.

use gglint_names::{Case, Pattern};
use gglint_syntax::{Arg, ArgKind, Statement};

use super::Process;

#[derive(Clone, Copy, Debug)]
pub struct Ddl<'a> {
    pub statement: &'a Statement,
}

impl Process {
    pub fn ddl(&self) -> Option<Ddl<'_>> {
        self.named("DDL").next().map(|statement| Ddl { statement })
    }
}

impl<'a> Ddl<'a> {
    /// The ALL of an `INCLUDE ALL` that takes the DDL of unmapped objects in any schema.
    pub fn unlimited_all(&self) -> Option<&'a Arg> {
        let has = |clause: &[Arg], word| clause.iter().any(|arg| arg.is(word));
        let limits = |it: &[Arg]| ["OBJNAME", "UNMAPPED"].into_iter().any(|word| has(it, word));
        if !self.is_known() || self.clauses("EXCLUDE").any(limits) {
            return None;
        }
        let unlimited = self.clauses("INCLUDE").filter(|clause| !limits(clause));
        unlimited.flatten().find(|arg| arg.is("ALL"))
    }

    /// Whether it is certain to take no DDL but that of the tables which the process names.
    pub fn takes_only_mapped(&self) -> bool {
        let is_mapped = |clause: &[Arg]| clause.iter().any(|arg| arg.is("MAPPED"));
        // DDL without any clause takes everything.
        let has_clauses = self.clauses("INCLUDE").chain(self.clauses("EXCLUDE")).next().is_some();
        self.is_known() && has_clauses && self.clauses("INCLUDE").all(is_mapped)
    }

    fn is_known(&self) -> bool {
        !self.statement.is_broken && !self.statement.has_placeholder()
    }

    /// The filters of each INCLUDE, or of each EXCLUDE.
    fn clauses(&self, keyword: &'static str) -> impl Iterator<Item = &'a [Arg]> + use<'a> {
        let starts_clause = |arg: &Arg| arg.is("INCLUDE") || arg.is("EXCLUDE");
        let clauses = self.statement.args().chunk_by(move |_, next| !starts_clause(next));
        clauses.filter(move |clause| clause[0].is(keyword)).map(|clause| &clause[1..])
    }

    /// `Some(true)` if an operation such as TRUNCATE is replicated for all of these mapped tables,
    /// and `Some(false)` if for none. `None` if it is replicated for only some, or the answer is
    /// unknown.
    pub fn carries(&self, operation: &str, tables: &Pattern) -> Option<bool> {
        if !self.is_known() {
            return None;
        }
        let any = |keyword| self.clauses(keyword).map(|it| selects(it, operation, tables)).max();
        match (any("INCLUDE"), any("EXCLUDE")) {
            (_, Some(Selects::All)) | (Some(Selects::Nothing), _) => Some(false),
            (None, None) | (Some(Selects::All), None | Some(Selects::Nothing)) => Some(true),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Selects {
    Nothing,
    Perhaps,
    All,
}

/// All the filters of one INCLUDE or EXCLUDE must hold.
fn selects(filters: &[Arg], operation: &str, tables: &Pattern) -> Selects {
    let only_if = |holds| if holds { Selects::All } else { Selects::Nothing };
    let says = |value: Option<&Arg>, word: &str| {
        only_if(value.and_then(Arg::text).is_some_and(|text| text.eq_ignore_ascii_case(word)))
    };
    let (mut rest, mut selects) = (filters.iter(), Selects::All);
    while let Some(filter) = rest.next() {
        selects = selects.min(match &*gglint_names::upper(filter.text().unwrap_or_default()) {
            "MAPPED" | "ALL" | "ALLCATALOGS" => Selects::All,
            "UNMAPPED" | "OTHER" => Selects::Nothing,
            "OPTYPE" => says(rest.next(), operation),
            "OBJTYPE" => says(rest.next(), "TABLE"),
            // Before release 12 the whole name stood in one pair of quotes.
            "OBJNAME" => match rest.next().filter(|it| matches!(it.kind, ArgKind::Word(_))) {
                Some(name) => name.pattern().map_or(Selects::Perhaps, |it| names(&it, tables)),
                None => Selects::Perhaps,
            },
            _ => Selects::Perhaps,
        });
    }
    selects
}

fn names(written: &Pattern, tables: &Pattern) -> Selects {
    let container = written.container.as_ref().and(tables.container.clone());
    if written.covers(&Pattern { container, ..tables.clone() }, Case::FoldsToUpper) {
        Selects::All
    } else if written.may_overlap(tables) {
        Selects::Perhaps
    } else {
        Selects::Nothing
    }
}
