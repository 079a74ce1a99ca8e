//! Sends the client the diagnostics and messages that changed since the last check.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gglint_ide::Analysis;
use gglint_ide::diagnostics::{self, NoteKey, Notice};
use gglint_project::Error;
use serde::Serialize;
use serde_json::json;
use tower_lsp::lsp_types::notification::{LogMessage, PublishDiagnostics, ShowMessage};
use tower_lsp::lsp_types::{Diagnostic, MessageType, Position, Range, Url};

use crate::capabilities::ClientSupport;
use crate::convert::{self, Converter, SOURCE};
use crate::document::{Documents, uri_of};
use crate::rule_pages::RulePages;
use crate::transport::notify;

/// Remembers what the client was last sent.
#[derive(Default)]
pub struct Publisher(Publication);

/// All that the client should show.
#[derive(Default)]
pub struct Publication {
    shown: BTreeMap<PathBuf, FileDiagnostics>,
    /// Why files could not be checked. Each error pops up once, however long it lasts.
    errors: BTreeMap<Error, String>,
    /// Notes for the log on what was not checked.
    notes: BTreeMap<NoteKey, String>,
}

#[derive(PartialEq, Serialize)]
struct FileDiagnostics {
    uri: Url,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

impl Publisher {
    /// Makes the next publication send this file's diagnostics, even if they have not changed.
    pub fn invalidate(&mut self, path: &Path) {
        if let Some(shown) = self.0.shown.get_mut(path) {
            shown.version = None;
        }
    }

    pub fn publish(&mut self, Publication { shown, errors, notes }: Publication) {
        for (path, old) in &self.0.shown {
            if shown.get(path).is_none_or(|new| new.uri != old.uri) {
                notify::<PublishDiagnostics>(&json!({"uri": old.uri, "diagnostics": []}));
            }
        }
        let changed = shown.iter().filter(|&(path, new)| self.0.shown.get(path) != Some(new));
        changed.for_each(|(_, new)| notify::<PublishDiagnostics>(new));

        for (_, error) in errors.iter().filter(|(error, _)| !self.0.errors.contains_key(*error)) {
            // VS Code would make a link of `[text](address)` in a value that the message quotes.
            let message = format!("gglint: {error}").replace("](", "] (");
            notify::<ShowMessage>(&json!({"type": MessageType::ERROR, "message": message}));
        }
        for (_, message) in notes.iter().filter(|(key, _)| !self.0.notes.contains_key(*key)) {
            notify::<LogMessage>(&json!({"type": MessageType::WARNING, "message": message}));
        }
        self.0 = Publication { shown, errors, notes };
    }
}

impl Publication {
    pub fn link_rules(&mut self, pages: &mut RulePages) {
        let all = self.shown.values_mut().flat_map(|file| &mut file.diagnostics);
        all.for_each(|diagnostic| pages.link(diagnostic));
    }

    pub fn of(analysis: &Analysis, documents: &Documents, support: ClientSupport) -> Self {
        let system = analysis.workspace.system();
        let all = by_file(analysis, documents, support);
        let shown = all.into_iter().filter_map(|(path, diagnostics)| {
            let version = documents.get(path).map(|document| document.version);
            Some((
                path.to_owned(),
                FileDiagnostics { uri: uri_of(documents, path)?, version, diagnostics },
            ))
        });
        Self {
            shown: shown.collect(),
            errors: analysis.failures().map(|it| (it.clone(), it.describe(system))).collect(),
            notes: diagnostics::log_notes(analysis),
        }
    }
}

/// The diagnostics of every open file, and of any other file that has some.
fn by_file<'a>(
    analysis: &'a Analysis,
    documents: &'a Documents,
    support: ClientSupport,
) -> BTreeMap<&'a Path, Vec<Diagnostic>> {
    let mut all: BTreeMap<_, _> =
        documents.keys().map(|path| (path.as_path(), Vec::new())).collect();
    for report in analysis.reports() {
        let converter = Converter::new(documents, support, report);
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
