//! The text that hides what a process does, and so cannot be compared.

use gglint_source::Span;
use gglint_syntax::{Body, BranchId, Statement};

use super::written::is_partly_unknown;
use crate::model::{Process, Switch};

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
    process.parsed.statements.iter().filter_map(|statement| {
        let obstacle = match &statement.body {
            _ if statement.is_broken => Obstacle::SyntaxError,
            Body::Unknown if !process.parsed.is_template => Obstacle::Unread,
            Body::Unknown => Obstacle::Template,
            _ if is_templated(process, statement) => Obstacle::Template,
            _ => return None,
        };
        Some((statement.span, obstacle))
    })
}

fn is_templated(process: &Process, statement: &Statement) -> bool {
    let is_conditional = statement.branch != BranchId::ALWAYS;
    let Some(map) = statement.mapping() else {
        return (is_conditional || statement.has_placeholder())
            && bears_on_tables(statement.name());
    };
    let may_hide =
        process.parsed.is_template || !process.parsed.errors.is_empty() || !process.gaps.is_empty();
    is_conditional
        || map.source.pattern.has_unknown()
        || map.target.as_ref().is_some_and(|target| target.pattern.has_unknown())
        || (may_hide && map.clauses.iter().any(is_partly_unknown))
}

fn bears_on_tables(parameter: &str) -> bool {
    const ENDINGS: [&str; 6] =
        ["COLMATCH", "EXCLUDE", "CATALOG", "REPERROR", "EXTTRAIL", "RMTTRAIL"];
    Switch::named(parameter).is_some() || ENDINGS.iter().any(|end| parameter.ends_with(end))
}
