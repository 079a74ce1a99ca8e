//! The text that hides what a process does, and so cannot be compared.

use gglint_source::Span;
use gglint_syntax::BranchId;
use rustc_hash::FxHashMap;

use super::item::is_harmless;
use crate::process::{Hidden, Process, Switch, Unknown, UnknownCause};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Obstacle {
    Template,
    SyntaxError,
    Unread,
    Wildcards,
}

impl Obstacle {
    /// Its spelling in JSON.
    pub fn id(self) -> &'static str {
        ["template", "syntax-error", "unread", "wildcards"][self as usize]
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Template => "depends on a template or a placeholder",
            Self::SyntaxError => "has a syntax error",
            Self::Unread => "stands for text that could not be read, such as a missing include",
            Self::Wildcards => "has wildcards whose overlap could not be worked out",
        }
    }
}

pub fn obstacles(process: &Process) -> impl Iterator<Item = (Span, Obstacle)> {
    process.unknowns().filter_map(|it| Some((it.statement.span, obstacle(&it)?)))
}

/// `None` for what can be compared as it is typed.
fn obstacle(unknown: &Unknown) -> Option<Obstacle> {
    let Unknown { statement, cause, hides } = unknown;
    let hides_tables = *hides == Hidden::Statements
        || statement.mapping().is_some()
        || bears_on_tables(statement.name());
    match cause {
        UnknownCause::SyntaxError => Some(Obstacle::SyntaxError),
        _ if !hides_tables => None,
        UnknownCause::Unread if *hides == Hidden::Statements => Some(Obstacle::Unread),
        _ => Some(Obstacle::Template),
    }
}

/// What else hides a difference between statements, although it hides no table: a branch that may
/// or may not be rendered.
pub(super) fn other_obstacles(process: &Process) -> impl Iterator<Item = (Span, Obstacle)> {
    let conditional = process.unknowns().filter(|it| obstacle(it).is_none()).map(|it| it.statement);
    let conditional = conditional.filter(|it| it.branch != BranchId::ALWAYS && !is_harmless(it));
    conditional.map(|it| (it.span, Obstacle::Template))
}

/// The errors that gglint reads past, such as a `#` comment, of each kind that `other` has fewer of.
/// GoldenGate may start with one version and not with the other.
pub(super) fn surplus_errors(process: &Process, other: &Process) -> Vec<Span> {
    let mut surplus = FxHashMap::<u8, isize>::default();
    process.parsed.errors.iter().for_each(|it| *surplus.entry(it.kind as u8).or_default() += 1);
    other.parsed.errors.iter().for_each(|it| *surplus.entry(it.kind as u8).or_default() -= 1);
    let errors = process.parsed.errors.iter().filter(|it| surplus[&(it.kind as u8)] > 0);
    errors.map(|it| it.span).collect()
}

fn bears_on_tables(parameter: &str) -> bool {
    const ENDINGS: [&str; 6] =
        ["COLMATCH", "EXCLUDE", "CATALOG", "REPERROR", "EXTTRAIL", "RMTTRAIL"];
    Switch::named(parameter).is_some() || ENDINGS.iter().any(|end| parameter.ends_with(end))
}
