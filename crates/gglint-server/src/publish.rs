//! Keeps the client's diagnostics equal to the reports, and sends only what has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gglint_ide::Analysis;
use gglint_ide::diagnostics::{self, NoteKey, Notice};
use gglint_project::Error;
use serde::Serialize;
use serde_json::json;
use tower_lsp::lsp_types::notification::{LogMessage, PublishDiagnostics, ShowMessage};
use tower_lsp::lsp_types::{Diagnostic, MessageType, Position, Range, Url};

use crate::capabilities::Abilities;
use crate::convert::{self, Converter, SOURCE};
use crate::document::{Documents, uri_of};
use crate::transport::notify;

/// Remembers what the client was last sent.
#[derive(Default)]
pub struct Publisher(State);

/// All that the client should show.
#[derive(Default)]
pub struct State {
    shown: BTreeMap<PathBuf, Shown>,
    /// Each gets one message, however long it lasts.
    /// Each failure, with its text.
    faults: BTreeMap<Error, String>,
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

        for (_, fault) in faults.iter().filter(|(error, _)| !self.0.faults.contains_key(*error)) {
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
    pub fn of(analysis: &Analysis, documents: &Documents, abilities: Abilities) -> Self {
        let system = analysis.workspace.system();
        let all = by_file(analysis, documents, abilities);
        let shown = all.into_iter().filter_map(|(path, diagnostics)| {
            let version = documents.get(path).map(|document| document.version);
            Some((path.to_owned(), Shown { uri: uri_of(documents, path)?, version, diagnostics }))
        });
        Self {
            shown: shown.collect(),
            faults: analysis.failures().map(|it| (it.clone(), it.describe(system))).collect(),
            notes: diagnostics::log_notes(analysis),
        }
    }
}

/// The diagnostics of every open file, and of any other file that has some.
fn by_file<'a>(
    analysis: &'a Analysis,
    documents: &'a Documents,
    abilities: Abilities,
) -> BTreeMap<&'a Path, Vec<Diagnostic>> {
    let mut all: BTreeMap<_, _> =
        documents.keys().map(|path| (path.as_path(), Vec::new())).collect();
    for report in analysis.reports() {
        let converter = Converter::new(documents, abilities, report);
        let mut groups = report.groups().peekable();
        while let Some(file) = groups.peek().map(|group| group[0].span.file) {
            let own = std::iter::from_fn(|| groups.next_if(|group| group[0].span.file == file));
            let known = all.entry(&report.sources[file].path).or_default();
            known.extend(own.map(|group| converter.diagnostic(group)));
        }
    }
    for notice in diagnostics::failure_notices(analysis) {
        let known = all.entry(notice.path).or_default();
        if notice.replaces_others {
            known.clear();
        }
        known.push(whole_line(notice));
    }
    all
}

fn whole_line(Notice { line, severity, message, .. }: Notice) -> Diagnostic {
    Diagnostic {
        range: Range::new(Position::new(line, 0), Position::new(line + 1, 0)),
        severity: Some(convert::severity(severity)),
        source: Some(SOURCE.to_owned()),
        message,
        ..Diagnostic::default()
    }
}
