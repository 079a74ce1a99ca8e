//! What the rules on REPERROR and exceptions maps share.

use gglint_model::ErrorRule;
use gglint_syntax::{Clause, ClauseKind, MapStatement};

/// EXCEPTIONSONLY or MAPEXCEPTION.
pub fn exceptions_clause(map: &MapStatement) -> Option<&Clause> {
    map.clauses.iter().find(|it| matches!(&*it.keyword.text, "EXCEPTIONSONLY" | "MAPEXCEPTION"))
}

pub fn is_exceptions_only(map: &MapStatement) -> bool {
    map.clause("EXCEPTIONSONLY").is_some()
}

/// Whether the rule sends failures to an exceptions map.
pub fn diverts(rule: &ErrorRule) -> bool {
    matches!(&*rule.response, "EXCEPTION" | "TRANSEXCEPTION")
}

/// The error numbers that the statement's filters raise, as [`ErrorRule::error`] spells them.
pub fn raised_errors(map: &MapStatement) -> impl Iterator<Item = &str> {
    map.clauses.iter().filter_map(|clause| {
        let ClauseKind::Filter { options, .. } = &clause.kind else { return None };
        let number = options.iter().skip_while(|option| !option.is("RAISEERROR")).nth(1)?;
        Some(number.text()?.trim_start_matches(['-', '0']))
    })
}
