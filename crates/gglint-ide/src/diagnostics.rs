//! The words of diagnostics and of the editor's log.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gglint_model::wording::joined;
use gglint_project::{Error, Gap, Reason};
use gglint_rules::{Finding, Severity};

use crate::{Analysis, FileView};

/// The most gaps that are logged for each reason, or marked in one file. The JSON output of `check`
/// lists them all.
const MAX_LOGGED: usize = 100;

/// The most other tables that a message names. The hover on a wildcard lists the rest.
const MAX_OTHER_TABLES: usize = 4;
/// The sentences of the help that end past this many bytes are left to the hover.
const MAX_HELP_BYTES: usize = 160;

/// The message of one diagnostic, which stands for all the findings that share a rule and a span.
/// It is short, because editors show it above the hover's explanation.
pub fn message(group: &[Finding]) -> String {
    let others = Finding::other_tables_at_most(group, MAX_OTHER_TABLES);
    let help = group[0].help.as_deref().map(|help| split_help(help).0.to_owned());
    plain(&joined([Some(group[0].headline()), others, help].into_iter().flatten(), "\n"))
}

/// The help that the messages at an offset leave out.
pub(crate) fn further_help(view: FileView<'_>, offset: u32) -> impl Iterator<Item = &str> {
    let here = view.report.groups().filter(move |it| it[0].span.touches(view.file.id, offset));
    here.filter_map(|it| Some(split_help(it[0].help.as_deref()?).1)).filter(|it| !it.is_empty())
}

/// Splits a help after as many sentences as are short enough, and at least one.
fn split_help(help: &str) -> (&str, &str) {
    let mut ends = help.match_indices(". ").map(|(at, _)| at + 1).chain([help.len()]);
    let first = ends.next().unwrap_or_default();
    let end = ends.take_while(|&end| end <= MAX_HELP_BYTES).last().unwrap_or(first);
    (&help[..end], help[end..].trim_start())
}

/// Turns the backticks around code into quotes, because editors show a message as plain text.
pub fn plain(mut text: &str) -> String {
    let mut done = String::new();
    while let Some((before, after)) = text.split_once('`') {
        // The code may itself be a backtick, so its first character never closes it.
        let first = after.chars().next().map_or(0, char::len_utf8);
        let Some(end) = after[first..].find('`').map(|at| first + at) else { break };
        let quote = if after[..end].contains('"') { "'" } else { "\"" };
        done.extend([before, quote, &after[..end], quote]);
        text = &after[end + 1..];
    }
    done + text
}

/// A diagnostic on a whole line that comes from a failure rather than from a rule.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Notice<'a> {
    pub path: &'a Path,
    /// Counts from 0.
    pub line: u32,
    pub severity: Severity,
    pub message: String,
}

/// Marks what could not be read or checked, so that it does not look clean.
pub fn notices(analysis: &Analysis) -> Vec<Notice<'_>> {
    let notice = |path, line: Option<u32>, severity, message: &str| Notice {
        path,
        line: line.unwrap_or(1).saturating_sub(1),
        severity,
        message: plain(message),
    };
    let mut all = Vec::new();
    for (path, error) in &analysis.unchecked {
        let (line, cause) = match error.path == *path {
            true => (error.line, error.message.clone()),
            false => (None, error.describe(analysis.workspace.system())),
        };
        let message = format!("This file was not checked: {cause}");
        all.push(notice(&**path, line, Severity::Warning, &message));
    }
    for error in &analysis.broken_configs {
        all.push(notice(&error.path, error.line, Severity::Error, &error.message));
    }
    for gaps in gaps_by_reason(analysis) {
        let opening = match gaps[0].reason {
            Reason::UnreadDefinitions => "This definition was not read:",
            Reason::UnreadHost => "Parameters here were not checked, because",
            _ => continue,
        };
        for own in gaps.chunk_by(|a, b| a.path == b.path) {
            for gap in own.iter().filter(|it| it.line.is_some()).take(MAX_LOGGED) {
                let message = format!("{opening} {}", gap.detail.as_deref().unwrap_or_default());
                all.push(notice(&gap.path, gap.line, Severity::Warning, &message));
            }
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

fn gaps_by_reason(analysis: &Analysis) -> impl Iterator<Item = &[Gap]> {
    let gaps = analysis.reports().iter().map(|report| report.summary.coverage.gaps());
    gaps.flat_map(|gaps| gaps.chunk_by(|a, b| a.reason == b.reason))
}

/// Identifies a note, so that it is logged once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    /// This leaves out lines and counts, because those change as the user types.
    Gap(Reason, Arc<Path>, Option<String>),
    Failure(Error),
}

/// Notes on what was not checked.
pub fn log_notes(analysis: &Analysis) -> BTreeMap<Note, String> {
    let by_reason = gaps_by_reason(analysis);
    // Until the definitions have loaded, every mapping would be reported as lacking a definition.
    let is_waiting = analysis.reports().iter().any(|report| report.summary.is_waiting);
    let gaps = by_reason.filter(|_| !is_waiting).flat_map(|gaps| gaps.iter().take(MAX_LOGGED));
    let mut notes = BTreeMap::new();
    for gap in gaps.chain(&analysis.skipped) {
        let problem = gap.detail.clone().filter(|_| gap.reason == Reason::UnreadDefinitions);
        notes
            .entry(Note::Gap(gap.reason, gap.path.clone(), problem))
            .or_insert_with(|| gap.note(analysis.workspace.system()));
    }
    for error in analysis.unchecked.iter().map(|(_, it)| it).chain(&analysis.broken_configs) {
        notes.insert(Note::Failure(error.clone()), error.describe(analysis.workspace.system()));
    }
    notes
}
