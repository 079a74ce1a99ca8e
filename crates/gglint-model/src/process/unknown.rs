//! Decides which text of a process is unknown, why, and what it may hide.

use std::ops::Range;

use gglint_names::{NameKind, closest};
use gglint_syntax::{
    Arg, Assignment, Body, BranchId, Clause, ClauseKind, ColumnName, Expr, ExprKind, ObjectName,
    Statement,
};

use super::{MapEntry, Process, StatementId};

/// A statement whose meaning is not fully known.
#[derive(Clone, Copy, Debug)]
pub struct Unknown<'a> {
    pub statement: &'a Statement,
    pub cause: UnknownCause,
    pub hides: Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnknownCause {
    SyntaxError,
    /// A parameter that may be a mistyped TABLE, MAP, include or trail, or may have swallowed one.
    Misspelt,
    /// A placeholder, or a template's condition.
    Template,
    /// An include that was not read, or a macro that could not be expanded.
    Unread,
}

/// What unknown text may stand for, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    /// A value in a parameter or an option.
    Value,
    /// Whether the statement applies, or which tables it is about.
    Reach,
    /// Any options of the statement.
    Options,
    /// Any statements.
    Statements,
}

impl Process {
    /// Every statement that is not fully known, in order.
    pub fn unknowns(&self) -> impl Iterator<Item = Unknown<'_>> {
        self.unknown.iter().filter_map(|&position| self.unknown(self.statement(position)))
    }

    /// The positions of [`Self::unknowns`], which [`Self::read`] stores.
    pub(super) fn find_unknown(&self) -> Vec<StatementId> {
        let statements = self.parsed.statements.iter_enumerated();
        statements.filter(|(_, it)| self.unknown(it).is_some()).map(|(at, _)| at).collect()
    }

    fn unknown_among(&self, statements: Range<StatementId>) -> impl Iterator<Item = &Statement> {
        let rest = &self.unknown[self.unknown.partition_point(|&at| at < statements.start)..];
        rest.iter().take_while(move |&&at| at < statements.end).map(|&at| self.statement(at))
    }

    /// Whether no statement is hidden, so that a parameter missing from the file is really not set.
    pub fn is_whole(&self) -> bool {
        !self.is_fragment
            && !self.has_unknown_text(StatementId::FIRST..self.parsed.statements.next_key())
    }

    /// Whether these statements hold a gap, or a TABLE or MAP whose source could not be read.
    pub fn has_unknown_text(&self, statements: Range<StatementId>) -> bool {
        self.unknown_among(statements).any(hides_statements)
    }

    /// Whether every TABLE, MAP and trail that the author meant is in the model. A rule must ask
    /// this before it says that a statement covers nothing.
    pub fn shows_all_entries(&self) -> bool {
        !self.is_fragment
            && !self.may_hide_entries(StatementId::FIRST..self.parsed.statements.next_key())
    }

    /// Whether these statements hold unknown text, or text that may be meant as a TABLE, a MAP, an
    /// include or a trail.
    pub fn may_hide_entries(&self, statements: Range<StatementId>) -> bool {
        self.unknown_among(statements).any(|it| hides_statements(it) || self.is_mistyped(it))
    }

    /// How many placeholders, unread includes and failed macro calls stand among these statements.
    pub fn gaps_in(&self, statements: Range<StatementId>) -> usize {
        let before = |end| self.gaps.partition_point(|&gap| gap < end);
        before(statements.end).saturating_sub(before(statements.start))
    }

    fn is_mistyped(&self, statement: &Statement) -> bool {
        const MEANT: [&str; 7] =
            ["MAP", "TABLE", "SEQUENCE", "INCLUDE", "OBEY", "EXTTRAIL", "RMTTRAIL"];
        let Body::Parameter(args) = &statement.body else { return false };
        let (name, is_dotted) = (statement.name(), |it: &Arg| it.text().is_some_and(has_dot));
        if gglint_catalog::parameter(name).is_some() {
            // A stray `&` or a lost line break joins a TABLE or MAP to the parameter above it.
            let is_verb = |arg: &Arg| arg.is("MAP") || arg.is("TABLE");
            return args.windows(2).any(|pair| is_verb(&pair[0]) && is_dotted(&pair[1]));
        }
        let is_declared = || self.settings.declared_parameters.iter().any(|it| it == name);
        (has_dot(name) || args.iter().any(is_dotted) || closest(name, MEANT).is_some())
            && !name.starts_with('_')
            && !is_declared()
    }

    /// Whether the entry may have options that could not be read.
    pub fn hides_options(&self, entry: &MapEntry) -> bool {
        hides_options(self.statement(entry.statement), self.rare_options(entry))
    }

    /// Whether the text names every table that the process handles, and where each goes.
    pub fn shows_all_tables(&self) -> bool {
        self.parsed.branches.is_empty()
            && !self.has_auto_capture()
            && self.unknowns().all(|unknown| unknown.hides == Hidden::Value)
    }

    #[inline(always)]
    fn unknown<'a>(&self, statement: &'a Statement) -> Option<Unknown<'a>> {
        let found = |cause, hides| Some(Unknown { statement, cause, hides });
        let cause = match self.parsed.is_template {
            _ if statement.is_broken => UnknownCause::SyntaxError,
            true => UnknownCause::Template,
            false => UnknownCause::Unread,
        };
        let map = statement.mapping();
        let clauses = map.map_or(&[][..], |map| &map.clauses);
        if hides_statements(statement) {
            return found(cause, Hidden::Statements);
        } else if hides_options(statement, clauses.iter()) {
            return found(cause, Hidden::Options);
        } else if map.is_none() && self.is_mistyped(statement) {
            return found(UnknownCause::Misspelt, Hidden::Reach);
        }
        let has_placeholder = statement.has_placeholder();
        let hides_tables = match map {
            Some(map) => map.target.iter().chain([&map.source]).any(is_unknown_table),
            None => {
                let name = statement.name();
                has_placeholder && (name.ends_with("EXCLUDE") || name.ends_with("CATALOG"))
            }
        };
        if hides_tables || statement.branch != BranchId::ALWAYS {
            return found(cause, Hidden::Reach);
        }
        // Most files cannot hold a placeholder, so this test saves a walk through every expression.
        let may_hide =
            self.parsed.is_template || !self.parsed.errors.is_empty() || !self.gaps.is_empty();
        found(cause, Hidden::Value)
            .filter(|_| has_placeholder || (may_hide && clauses.iter().any(is_partly_unknown)))
    }
}

fn hides_statements(statement: &Statement) -> bool {
    matches!(statement.body, Body::Unknown)
}

fn hides_options<'a>(statement: &Statement, mut clauses: impl Iterator<Item = &'a Clause>) -> bool {
    statement.is_broken || clauses.any(|it| matches!(it.kind, ClauseKind::Unknown))
}

fn has_dot(text: &str) -> bool {
    text.contains('.')
}

fn is_unknown_table(name: &ObjectName) -> bool {
    name.pattern.has_unknown()
}

fn is_unknown_column(column: &ColumnName) -> bool {
    column.name.kind == NameKind::Unknown
}

fn is_partly_unknown(clause: &Clause) -> bool {
    let in_args = |args: &[Arg]| args.iter().any(Arg::has_placeholder);
    let in_assignments = |entries: &[Assignment]| {
        entries.iter().any(|it| is_unknown_column(&it.target) || has_unknown_operand(&it.value))
    };
    match &clause.kind {
        ClauseKind::Columns(columns) => columns.iter().any(is_unknown_column),
        ClauseKind::ColMap { entries, .. } | ClauseKind::Tokens(entries) => in_assignments(entries),
        ClauseKind::Filter { options, condition } => {
            in_args(options) || has_unknown_operand(condition)
        }
        ClauseKind::Where(condition) => has_unknown_operand(condition),
        ClauseKind::SqlExec { options, params } => {
            in_args(options) || params.as_deref().is_some_and(in_assignments)
        }
        ClauseKind::MapException { target, clauses } => {
            target.as_deref().is_some_and(is_unknown_table) || clauses.iter().any(is_partly_unknown)
        }
        ClauseKind::Other(args) => in_args(args),
        ClauseKind::Unknown => true,
    }
}

fn has_unknown_operand(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Unknown => true,
        ExprKind::Name(name) => name.kind == NameKind::Unknown,
        ExprKind::Path(parts) => parts.iter().any(|name| name.kind == NameKind::Unknown),
        ExprKind::Call { args, .. } => args.iter().flatten().any(has_unknown_operand),
        ExprKind::Parenthesized(inner) | ExprKind::Prefix(_, inner) => has_unknown_operand(inner),
        ExprKind::Chain(first, rest) => {
            has_unknown_operand(first) || rest.iter().any(|(_, next)| has_unknown_operand(next))
        }
        _ => false,
    }
}
