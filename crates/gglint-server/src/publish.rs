//! Sends the client the diagnostics and messages that changed since the last check.
//!
//! Two checks give diagnostics. That of the open files is the quicker, and speaks for them. That of
//! the editor's folders speaks for every other file that it covers.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_ide::Analysis;
use gglint_ide::diagnostics::{self, Note, Notice};
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde_json::json;
use tower_lsp::lsp_types::notification::{LogMessage, PublishDiagnostics};
use tower_lsp::lsp_types::{Diagnostic, MessageType, Position, Range, Url};

use crate::capabilities::ClientSupport;
use crate::convert::{self, Converter, SOURCE};
use crate::document::{Documents, uri_of};
use crate::rule_pages::RulePages;
use crate::transport::notify;

type ByFile = BTreeMap<PathBuf, Arc<FileDiagnostics>>;

/// Remembers what each check last gave, and what the client was last sent.
#[derive(Clone, Default)]
pub struct Publisher(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    of_open_files: ByFile,
    of_folders: ByFile,
    sent: ByFile,
    /// The notes that stand, from the open files and from the folders.
    notes: [BTreeSet<Note>; 2],
    /// This is `None` if the client takes no links.
    rule_pages: Option<RulePages>,
}

/// All that one check has to show.
pub struct Publication {
    files: BTreeMap<PathBuf, FileDiagnostics>,
    /// Notes for the log on what was not checked.
    notes: BTreeMap<Note, String>,
}

#[derive(PartialEq, Serialize)]
struct FileDiagnostics {
    uri: Url,
    /// Only an open file that is checked as it is typed has a version.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

impl Publisher {
    /// Starts or stops linking rules' names to their pages. Stopping removes the pages.
    pub fn link_rules(&self, is_on: bool) {
        self.0.lock().rule_pages = is_on.then(RulePages::default);
    }

    /// Makes the next publication send an open file's diagnostics, even if they have not changed.
    pub fn invalidate(&self, path: &Path) {
        if let Some(sent) = self.0.lock().sent.get_mut(path).filter(|it| it.version.is_some()) {
            let (uri, diagnostics) = (sent.uri.clone(), sent.diagnostics.clone());
            *sent = Arc::new(FileDiagnostics { uri, version: None, diagnostics });
        }
    }

    /// Keeps the diagnostics of a file that is being closed, until the folders are checked again.
    pub fn keep(&self, path: &Path) {
        let state = &mut *self.0.lock();
        state.of_folders.extend(state.sent.get(path).map(|it| (path.to_owned(), it.clone())));
    }

    pub fn publish_open_files(&self, Publication { files, notes }: Publication) {
        let mut state = self.0.lock();
        let new = files.into_iter().map(|(path, file)| (path, state.linked(file))).collect();
        let old = mem::replace(&mut state.of_open_files, new);
        let paths: BTreeSet<_> =
            old.into_keys().chain(state.of_open_files.keys().cloned()).collect();
        paths.iter().for_each(|path| state.send(path));
        state.log(0, notes);
    }

    /// Takes the lock for one file at a time, so that a keystroke can get in between.
    pub fn publish_folders(&self, Publication { mut files, notes }: Publication) {
        let mut paths: BTreeSet<_> = self.0.lock().of_folders.keys().cloned().collect();
        paths.extend(files.keys().cloned());
        for path in paths {
            let mut state = self.0.lock();
            match files.remove(&path).map(|file| state.linked(file)) {
                Some(file) => state.of_folders.insert(path.clone(), file),
                None => state.of_folders.remove(&path),
            };
            state.send(&path);
            MutexGuard::unlock_fair(state);
        }
        self.0.lock().log(1, notes);
    }
}

impl State {
    fn linked(&mut self, mut file: FileDiagnostics) -> Arc<FileDiagnostics> {
        if let Some(pages) = &mut self.rule_pages {
            file.diagnostics.iter_mut().for_each(|diagnostic| pages.link(diagnostic));
        }
        Arc::new(file)
    }

    /// Sends a file's diagnostics, unless the client has them already.
    fn send(&mut self, path: &Path) {
        let quick = self.of_open_files.get(path);
        let new = quick.filter(|it| it.version.is_some()).or(self.of_folders.get(path)).or(quick);
        let new = new.filter(|it| it.version.is_some() || !it.diagnostics.is_empty());
        let old = match new {
            Some(new) => self.sent.insert(path.to_owned(), new.clone()),
            None => self.sent.remove(path),
        };
        if let Some(old) = old.as_ref().filter(|old| new.is_none_or(|new| new.uri != old.uri)) {
            notify::<PublishDiagnostics>(&json!({"uri": old.uri, "diagnostics": []}));
        }
        let is_known = |new: &&Arc<FileDiagnostics>| {
            old.as_ref().is_some_and(|old| {
                Arc::ptr_eq(old, new)
                    || (new.version.is_none_or(|_| new.version == old.version)
                        && (&old.uri, &old.diagnostics) == (&new.uri, &new.diagnostics))
            })
        };
        if let Some(new) = new.filter(|new| !is_known(new)) {
            notify::<PublishDiagnostics>(&**new);
        }
    }

    /// Logs each note once, however long it stands.
    fn log(&mut self, check: usize, notes: BTreeMap<Note, String>) {
        for (note, message) in &notes {
            if !self.notes.iter().any(|known| known.contains(note)) {
                notify::<LogMessage>(&json!({"type": MessageType::WARNING, "message": message}));
            }
        }
        self.notes[check] = notes.into_keys().collect();
    }
}

impl Publication {
    pub fn of(analysis: &Analysis, documents: &Documents, support: ClientSupport) -> Self {
        let all = by_file(analysis, documents, support);
        let files = all.into_iter().filter_map(|(path, diagnostics)| {
            let document = documents.get(path).filter(|_| analysis.checks_as_typed(path));
            let (uri, version) = (uri_of(documents, path)?, document.map(|it| it.version));
            Some((path.to_owned(), FileDiagnostics { uri, version, diagnostics }))
        });
        Self { files: files.collect(), notes: diagnostics::log_notes(analysis) }
    }
}

/// The diagnostics of every file that the check speaks for, even if there are none.
fn by_file<'a>(
    analysis: &'a Analysis,
    documents: &'a Documents,
    support: ClientSupport,
) -> BTreeMap<&'a Path, Vec<Diagnostic>> {
    let mut all: BTreeMap<_, _> =
        documents.keys().map(|path| (path.as_path(), Vec::new())).collect();
    for report in analysis.reports() {
        all.extend(report.files.iter().map(|path| (&**path, Vec::new())));
        all.extend(report.summary.definitions.iter().map(|path| (&**path, Vec::new())));
    }
    for report in analysis.reports() {
        let converter = Converter::new(documents, support, report);
        let mut groups = report.groups().peekable();
        while let Some(file) = groups.peek().map(|group| group[0].span.file) {
            let own = std::iter::from_fn(|| groups.next_if(|group| group[0].span.file == file));
            let (mut own, file) = (Vec::from_iter(own), &report.sources[file]);
            let others = diagnostics::keep_worst(&mut own, file);
            let known = all.entry(&file.path).or_default();
            known.extend(own.into_iter().map(|group| converter.diagnostic(group)));
            known.extend(others.map(whole_line));
        }
    }
    for notice in diagnostics::notices(analysis) {
        all.entry(notice.path).or_default().push(whole_line(notice));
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
