//! Keeps the client's diagnostics equal to the reports, and sends only what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_project::{Error, Gap, Reason, config};
use serde::Serialize;
use serde_json::json;
use tower_lsp::lsp_types::notification::{LogMessage, PublishDiagnostics, ShowMessage};
use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, MessageType, Position, Range, Url};

use crate::convert::{Converter, SOURCE};
use crate::session::Session;
use crate::transport::notify;

/// For each reason. The JSON output of `check` lists them all.
const MAX_LOGGED: usize = 100;

/// Without a line or a count, which change as the user types and would repeat the note.
type NoteKey = (Reason, Arc<Path>, Option<String>);

/// It holds what the client has been sent.
#[derive(Default)]
pub struct Publisher(State);

#[derive(Default)]
pub struct State {
    shown: BTreeMap<PathBuf, Shown>,
    /// Each gets one message, however long it lasts.
    faults: BTreeSet<Error>,
    /// What was not checked, for the log.
    notes: BTreeMap<NoteKey, String>,
}

#[derive(PartialEq, Serialize)]
struct Shown {
    uri: Url,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

impl Publisher {
    /// Sends a file's diagnostics next time, even if they are the same.
    pub fn repeat(&mut self, path: &Path) {
        if let Some(shown) = self.0.shown.get_mut(path) {
            shown.version = None;
        }
    }

    pub fn publish(&mut self, State { shown, faults, notes }: State) {
        for (path, old) in &self.0.shown {
            if shown.get(path).is_none_or(|new| new.uri != old.uri) {
                notify::<PublishDiagnostics>(&json!({"uri": old.uri, "diagnostics": []}));
            }
        }
        let changed = shown.iter().filter(|&(path, new)| self.0.shown.get(path) != Some(new));
        changed.for_each(|(_, new)| notify::<PublishDiagnostics>(new));

        for fault in faults.difference(&self.0.faults) {
            // VS Code would make a link of `[text](address)` in a value that the message quotes.
            let message = format!("gglint: {fault}").replace("](", "] (");
            notify::<ShowMessage>(&json!({"type": MessageType::ERROR, "message": message}));
        }
        for (_, message) in notes.iter().filter(|(key, _)| !self.0.notes.contains_key(*key)) {
            notify::<LogMessage>(&json!({"type": MessageType::WARNING, "message": message}));
        }
        self.0 = State { shown, faults, notes };
    }
}

impl State {
    pub fn of(session: &Session) -> Self {
        let shown = diagnostics(session).into_iter().filter_map(|(path, diagnostics)| {
            let version = session.documents.get(path).map(|document| document.version);
            Some((path.to_owned(), Shown { uri: session.uri_of(path)?, version, diagnostics }))
        });
        let gaps = session.reports.iter().map(|report| report.summary.coverage.gaps());
        let alike = gaps.flat_map(|gaps| gaps.chunk_by(|a, b| a.reason == b.reason));
        // Until the definitions have loaded, every mapping lacks one.
        let is_waiting = session.reports.iter().any(|report| report.summary.is_waiting);
        let gaps = alike.filter(|_| !is_waiting).flat_map(|gaps| gaps.iter().take(MAX_LOGGED));
        let mut notes = BTreeMap::new();
        for gap in gaps.chain(&session.skipped) {
            notes.entry(note_key(gap)).or_insert_with(|| gap.note());
        }
        Self {
            shown: shown.collect(),
            faults: session.unchecked.iter().map(|(_, fault)| fault.clone()).collect(),
            notes,
        }
    }
}

fn note_key(gap: &Gap) -> NoteKey {
    let problem = gap.detail.clone().filter(|_| gap.reason == Reason::UnreadDefinitions);
    (gap.reason, gap.path.clone(), problem)
}

/// Those of every open file, and of any other file that has some.
fn diagnostics(session: &Session) -> BTreeMap<&Path, Vec<Diagnostic>> {
    let mut all: BTreeMap<_, _> =
        session.documents.keys().map(|path| (path.as_path(), Vec::new())).collect();
    for report in &session.reports {
        let converter = Converter::new(session, report);
        let mut groups = report.groups().peekable();
        while let Some(file) = groups.peek().map(|group| group[0].span.file) {
            let own = std::iter::from_fn(|| groups.next_if(|group| group[0].span.file == file));
            let known = all.entry(&report.sources[file].path).or_default();
            known.extend(own.map(|group| converter.diagnostic(group)));
        }
    }
    // A file that was not checked must not look clean.
    for (path, fault) in &session.unchecked {
        let cause = if fault.path == *path { fault.message.clone() } else { fault.to_string() };
        let message = format!("This file was not checked: {cause}");
        all.entry(path).or_default().push(whole_line(0, DiagnosticSeverity::WARNING, message));
        if fault.path.ends_with(config::FILE_NAME) {
            let line = fault.line.unwrap_or(1).saturating_sub(1);
            let own = whole_line(line, DiagnosticSeverity::ERROR, fault.message.clone());
            all.insert(&fault.path, vec![own]);
        }
    }
    all
}

fn whole_line(line: u32, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    Diagnostic {
        range: Range::new(Position::new(line, 0), Position::new(line + 1, 0)),
        severity: Some(severity),
        source: Some(SOURCE.to_owned()),
        message,
        ..Diagnostic::default()
    }
}
