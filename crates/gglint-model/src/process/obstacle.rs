//! The unknown text that hides what a process does with its tables. Reports name it as not covered.

use gglint_source::Span;
use gglint_syntax::BranchId;

use super::{Hidden, Process, Switch, Unknown, UnknownCause};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Obstacle {
    Template,
    SyntaxError,
    Unread,
    Wildcards,
    Masked,
}

impl Obstacle {
    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        ["template", "syntax-error", "unread", "wildcards", "masked"][self as usize]
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Template => "depends on a template or a placeholder",
            Self::SyntaxError => "has a syntax error",
            Self::Unread => "stands for text that could not be read, such as a missing include",
            Self::Wildcards => "has wildcards whose overlap could not be worked out",
            Self::Masked => "has text that is masked in the snapshot",
        }
    }
}

pub fn obstacles(process: &Process) -> impl Iterator<Item = (Span, Obstacle)> {
    process.unknowns().filter_map(|it| Some((it.statement.span, obstacle(&it)?)))
}

/// Returns `None` if the unknown text cannot change which tables the process handles, or how.
pub(crate) fn obstacle(unknown: &Unknown) -> Option<Obstacle> {
    let Unknown { statement, cause, hides } = unknown;
    let hides_tables = *hides == Hidden::Statements
        || statement.mapping().is_some()
        || bears_on_tables(statement.name());
    match cause {
        UnknownCause::SyntaxError => Some(Obstacle::SyntaxError),
        // Mistyped text can be read, so it is compared like any other parameter.
        UnknownCause::Misspelt if statement.branch == BranchId::ALWAYS => None,
        _ if !hides_tables => None,
        UnknownCause::Unread if *hides == Hidden::Statements => Some(Obstacle::Unread),
        _ => Some(Obstacle::Template),
    }
}

fn bears_on_tables(parameter: &str) -> bool {
    const ENDINGS: [&str; 6] =
        ["COLMATCH", "EXCLUDE", "CATALOG", "REPERROR", "EXTTRAIL", "RMTTRAIL"];
    Switch::named(parameter).is_some() || ENDINGS.iter().any(|end| parameter.ends_with(end))
}
