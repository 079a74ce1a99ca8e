//! The words of one diagnostic, which stands for all the findings that share a rule and a span.

use gglint_model::wording::{MAX_NAMED, joined};
use gglint_rules::{Finding, Related};

pub fn message(group: &[Finding]) -> String {
    let lines = [Some(group[0].headline()), Finding::other_tables(group), group[0].help.clone()];
    joined(lines.into_iter().flatten(), "\n")
}

/// The related places of the tables that the message names, each once.
pub fn related(group: &[Finding]) -> Vec<&Related> {
    let mut all: Vec<&Related> = Vec::new();
    for related in group.iter().take(MAX_NAMED).flat_map(|finding| &finding.related) {
        if all.len() < 2 * MAX_NAMED && !all.iter().any(|known| known.is_same_as(related)) {
            all.push(related);
        }
    }
    all
}
