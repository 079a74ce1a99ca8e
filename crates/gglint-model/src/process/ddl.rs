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

impl Ddl<'_> {
    /// `Some(true)` if an operation such as TRUNCATE is replicated for all of these mapped tables,
    /// and `Some(false)` if for none. `None` if it is replicated for only some, or the answer is
    /// unknown.
    pub fn carries(&self, operation: &str, tables: &Pattern) -> Option<bool> {
        if self.statement.is_broken || self.statement.has_placeholder() {
            return None;
        }
        let starts_clause = |arg: &Arg| arg.is("INCLUDE") || arg.is("EXCLUDE");
        let clauses = self.statement.args().chunk_by(|_, next| !starts_clause(next));
        let any = |keyword: &str| {
            let own = clauses.clone().filter(|clause| clause[0].is(keyword));
            own.map(|clause| selects(&clause[1..], operation, tables)).max()
        };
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
