//! The words of diagnostics and of the editor's log.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gglint_model::wording::{MAX_NAMED, joined};
use gglint_project::{Reason, config};
use gglint_rules::{Finding, Related, Severity};

use crate::Analysis;

/// The most gaps that are logged for each reason. The JSON output of `check` lists them all.
const MAX_LOGGED: usize = 100;

/// The message of one diagnostic, which stands for all the findings that share a rule and a span.
pub fn message(group: &[Finding]) -> String {
    let lines = [Some(group[0].headline()), Finding::other_tables(group), group[0].help.clone()];
    joined(lines.into_iter().flatten(), "\n")
}

/// The related places of the tables that the message names, without duplicates.
pub fn related(group: &[Finding]) -> Vec<&Related> {
    let mut all: Vec<&Related> = Vec::new();
    for related in group.iter().take(MAX_NAMED).flat_map(|finding| &finding.related) {
        if all.len() < 2 * MAX_NAMED && !all.iter().any(|known| known.is_same_as(related)) {
            all.push(related);
        }
    }
    all
}

/// A diagnostic on a whole line that comes from a failure rather than from a rule.
pub struct Notice<'a> {
    pub path: &'a Path,
    /// Counts from 0.
    pub line: u32,
    pub severity: Severity,
    pub message: String,
    /// Many files can fail on one broken `gglint.toml`, which should show its error only once.
    pub replaces_others: bool,
}

/// Marks each file that could not be checked, so that the file does not look clean.
pub fn failure_notices(analysis: &Analysis) -> Vec<Notice<'_>> {
    let mut all = Vec::new();
    for (path, error) in &analysis.unchecked {
        let cause = if error.path == *path {
            error.message.clone()
        } else {
            error.describe(analysis.workspace.system())
        };
        all.push(Notice {
            path,
            line: 0,
            severity: Severity::Warning,
            message: format!("This file was not checked: {cause}"),
            replaces_others: false,
        });
        if error.path.ends_with(config::FILE_NAME) {
            all.push(Notice {
                path: &error.path,
                line: error.line.unwrap_or(1).saturating_sub(1),
                severity: Severity::Error,
                message: error.message.clone(),
                replaces_others: true,
            });
        }
    }
    all
}

/// Identifies a note, so that it is logged once. It leaves out lines and counts, because those
/// change as the user types.
pub type NoteKey = (Reason, Arc<Path>, Option<String>);

/// Notes on what was not checked.
pub fn log_notes(analysis: &Analysis) -> BTreeMap<NoteKey, String> {
    let gaps = analysis.reports().iter().map(|report| report.summary.coverage.gaps());
    let by_reason = gaps.flat_map(|gaps| gaps.chunk_by(|a, b| a.reason == b.reason));
    // Until the definitions have loaded, every mapping would be reported as lacking a definition.
    let is_waiting = analysis.reports().iter().any(|report| report.summary.is_waiting);
    let gaps = by_reason.filter(|_| !is_waiting).flat_map(|gaps| gaps.iter().take(MAX_LOGGED));
    let mut notes = BTreeMap::new();
    for gap in gaps.chain(&analysis.skipped) {
        let problem = gap.detail.clone().filter(|_| gap.reason == Reason::UnreadDefinitions);
        notes
            .entry((gap.reason, gap.path.clone(), problem))
            .or_insert_with(|| gap.note(analysis.workspace.system()));
    }
    notes
}
