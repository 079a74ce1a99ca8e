//! The words of diagnostics and of the editor's log.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gglint_model::wording::{count, joined};
use gglint_project::{Error, Gap, Reason};
use gglint_rules::{Finding, Severity};
use gglint_source::SourceFile;
use gglint_tables::Problem;

use crate::{Analysis, FileView};

/// The most gaps that are logged for each reason, or marked in one file. The JSON output of `check`
/// lists them all.
const MAX_LOGGED: usize = 100;

/// The most other tables that a message names. The hover on a wildcard lists the rest.
const MAX_OTHER_TABLES: usize = 4;
/// About as many characters as fit on one line of VS Code's hover.
const LINE_LENGTH: usize = 95;
/// A message that is only a little longer than a line stays whole, as a cut would gain little.
const MAX_UNCUT_LENGTH: usize = 120;
/// The most findings that are marked in one file. With the notice about the others, that makes the
/// 1,000 that VS Code shows.
const MAX_MARKED: usize = 999;

/// The message of one diagnostic, which stands for all the findings that share a rule and a span.
/// It is short, because editors show it above the hover's explanation.
pub fn message(group: &[Finding]) -> String {
    let (message, help) = in_short(&group[0]);
    let others = Finding::other_tables_at_most(group, MAX_OTHER_TABLES);
    let lines = [Some(group[0].headline_of(message)), others, help.map(str::to_owned)];
    plain(&joined(lines.into_iter().flatten(), "\n"))
}

/// What the diagnostics at an offset leave out: the whole message if it was cut, and the help.
pub(crate) fn left_out(view: FileView<'_>, offset: u32) -> impl Iterator<Item = String> {
    let here = view.report.groups().filter(move |it| it[0].span.touches(view.file.id, offset));
    let rest = here.map(|group| {
        let (finding, (message, help)) = (&group[0], in_short(&group[0]));
        let whole = (message != finding.message).then(|| finding.headline() + ".");
        let help = finding.help.as_deref().map(|it| it[help.map_or(0, str::len)..].trim_start());
        joined(whole.as_deref().into_iter().chain(help), " ")
    });
    rest.filter(|it| !it.is_empty())
}

/// The message, or if it is long the clauses that fit on a line, and at least one. After a whole
/// message come the sentences of the help that fit on a line. A question such as "did you mean …?"
/// always stays, because it is the answer to a slip.
fn in_short(finding: &Finding) -> (&str, Option<&str>) {
    let message = &finding.message;
    let is_whole = message.len() <= MAX_UNCUT_LENGTH || message.ends_with('?');
    let end = match is_whole {
        true => message.len(),
        false => last_end_on_line(message, &[": ", ", so ", ". "], LINE_LENGTH),
    };
    let help = finding.help.as_deref().filter(|it| end == message.len() || it.ends_with('?'));
    let help = help.and_then(|help| {
        let end = match help.len() <= LINE_LENGTH {
            true => help.len(),
            false => last_end_on_line(help, &[". "], LINE_LENGTH - 1) + 1,
        };
        help.get(..end).filter(|_| end <= LINE_LENGTH)
    });
    (&message[..end], help)
}

/// The offset of the last separator up to `limit`, or else of the first after it, or else the end.
/// A separator inside code, quotes or brackets does not count.
fn last_end_on_line(text: &str, separators: &[&str], limit: usize) -> usize {
    let (mut quote, mut depth, mut last) = (None, 0_usize, None);
    for (at, byte) in text.bytes().enumerate() {
        if let Some(end) = last.filter(|_| at > limit) {
            return end;
        }
        match (quote, byte) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != byte),
            (None, b'`' | b'"') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') => depth = depth.saturating_sub(1),
            (None, b':' | b',' | b'.')
                if depth == 0 && separators.iter().any(|it| text[at..].starts_with(it)) =>
            {
                last = Some(at);
            }
            _ => {}
        }
    }
    last.unwrap_or(text.len())
}

/// Keeps the findings of a file that are marked, and gives a notice that counts the others. The
/// worst stay, and rules of one severity take turns, so that a common fault hides no rare one.
pub fn keep_worst<'a>(groups: &mut Vec<&[Finding]>, file: &'a SourceFile) -> Option<Notice<'a>> {
    if groups.len() <= MAX_MARKED + 1 {
        return None;
    }
    let mut turns = BTreeMap::<&str, usize>::new();
    let ranked = groups.iter().enumerate().map(|(at, &group)| {
        let turn = *turns.entry(group[0].rule.name).and_modify(|turn| *turn += 1).or_default();
        (Reverse(group[0].severity), turn, at)
    });
    let mut ranked: Vec<_> = ranked.collect();
    let (kept, &mut (Reverse(severity), _, next), _) = ranked.select_nth_unstable(MAX_MARKED);
    kept.sort_unstable_by_key(|&(.., at)| at);
    let message = format!(
        "This file has {}, here and elsewhere. Only the worst {MAX_MARKED} are marked, and \
         `gglint check` lists them all.",
        count(groups.len() - MAX_MARKED, "more finding")
    );
    let line = file.line_of(groups[next][0].span.start);
    *groups = kept.iter().map(|&(.., at)| groups[at]).collect();
    Some(Notice { path: &file.path, line, severity, message: plain(&message) })
}

/// Turns the backticks around code into quotes, because editors show a message as plain text.
pub fn plain(mut text: &str) -> String {
    let mut done = String::with_capacity(text.len());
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

const EXPORT_ADVICE: &str = "To have its key checked, export it with `gglint defs query`.";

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
                let detail = gap.detail.as_deref().unwrap_or_default();
                let (severity, message) = match detail.ends_with(Problem::BORROWED) {
                    true => (Severity::Info, format!("{detail}. {EXPORT_ADVICE}")),
                    false => (Severity::Warning, format!("{opening} {detail}")),
                };
                all.push(notice(&gap.path, gap.line, severity, &message));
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
