//! The open documents, and the reports on them.

use std::collections::BTreeMap;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_ide::View;
use gglint_project::{Error, Gap, Options, Reason, Report, Workspace, config, reason_to_skip};
use gglint_source::{LFS_POINTER, too_large};
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use crate::capabilities::Abilities;
use crate::convert::Converter;
use crate::document::{Document, nowhere, path_of};
use crate::loading;
use crate::publish::{Publisher, State};
use crate::worker::Worker;

pub struct Session {
    pub abilities: Abilities,
    pub documents: BTreeMap<PathBuf, Document>,
    /// One for each project that has an open file.
    pub reports: Vec<Report>,
    /// The open files that could not be checked, and why.
    pub unchecked: Vec<(PathBuf, Error)>,
    /// The open files that a run of `check` would pass over too.
    pub skipped: Vec<Gap>,
    pub workspace: Workspace,
    publisher: Publisher,
    is_stale: bool,
    is_disk_suspect: bool,
    client: Client,
    runtime: Handle,
    worker: Worker,
}

fn new_workspace() -> Workspace {
    Workspace::new(Options { live: true, ..Options::default() })
}

impl Session {
    pub fn new(client: Client, worker: Worker) -> Self {
        Self {
            abilities: Abilities::of(&Default::default()),
            documents: BTreeMap::new(),
            reports: Vec::new(),
            unchecked: Vec::new(),
            skipped: Vec::new(),
            workspace: new_workspace(),
            publisher: Publisher::default(),
            is_stale: false,
            is_disk_suspect: false,
            client,
            runtime: Handle::current(),
            worker,
        }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let path = path_of(&item.uri);
        self.publisher.repeat(&path);
        self.documents.insert(path, Document::new(item));
        (self.is_stale, self.is_disk_suspect) = (true, true);
    }

    pub fn edit(&mut self, params: &DidChangeTextDocumentParams) {
        let Some(document) = self.documents.get_mut(&path_of(&params.text_document.uri)) else {
            return;
        };
        document.version = params.text_document.version;
        params.content_changes.iter().for_each(|change| document.edit(change, self.abilities.unit));
        self.is_stale = true;
    }

    pub fn close(&mut self, uri: &Url) {
        let path = path_of(uri);
        self.documents.remove(&path);
        self.workspace.close_buffer(&path);
        (self.is_stale, self.is_disk_suspect) = (true, true);
    }

    pub fn suspect_disk(&mut self) {
        self.is_disk_suspect = true;
    }

    pub fn definitions_loaded(&mut self) {
        self.workspace.definitions_loaded();
        self.is_stale = true;
    }

    /// Brings the reports and the client's diagnostics up to date.
    pub fn refresh(&mut self) {
        self.is_stale |= mem::take(&mut self.is_disk_suspect) && self.workspace.rescan();
        if !mem::take(&mut self.is_stale) {
            return;
        }
        // The workspace can reuse only what no report holds.
        self.reports.clear();
        self.unchecked.clear();
        self.skipped.clear();
        self.take_edits();
        self.check();
        self.publisher.publish(State::of(self));
        self.refresh_hints();
        if let Some(pending) = self.workspace.take_pending() {
            let client = self.abilities.shows_progress.then(|| self.client.clone());
            loading::start(pending, client, self.worker.clone());
        }
    }

    /// Gives the workspace the texts that have changed.
    fn take_edits(&mut self) {
        for (path, document) in self.documents.iter_mut().filter(|(_, it)| it.checked.is_none()) {
            document.checked = document.snapshot(path, self.abilities.unit);
            match &document.checked {
                Some(file) => {
                    document.is_ours = document.is_ours || reason_to_skip(file).is_none();
                    self.workspace.set_buffer(file.clone());
                }
                None => {
                    let reason = format!("it is {}", too_large());
                    self.unchecked.push((path.clone(), Error::new(path, reason)));
                }
            }
        }
    }

    /// Each project is checked alone, so that one's broken configuration spares the others.
    fn check(&mut self) {
        let mut projects = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
        for (path, document) in &self.documents {
            let Some(file) = &document.checked else { continue };
            if path.ends_with(config::FILE_NAME) {
                continue;
            }
            if !document.is_ours
                && let Some(reason) = reason_to_skip(file)
            {
                match reason {
                    Reason::LfsPointer => {
                        let cause = Error::new(path, format!("it is {LFS_POINTER}"));
                        self.unchecked.push((path.clone(), cause));
                    }
                    _ => self.skipped.push(Gap::new(reason, &**path)),
                }
                continue;
            }
            match self.workspace.config_in(path.parent().unwrap_or(path)) {
                Ok((config, _)) if config.excludes(path) => {
                    self.skipped.push(Gap::new(Reason::Excluded, &**path))
                }
                Ok((_, root)) => projects.entry(root).or_default().push(path.clone()),
                Err(error) => self.unchecked.push((path.clone(), error)),
            }
        }
        for paths in projects.into_values() {
            let outcome = catch_unwind(AssertUnwindSafe(|| self.workspace.check(&paths)));
            match outcome
                .unwrap_or_else(|_| Err(Error::new(&paths[0], "gglint met an internal error")))
            {
                Ok(report) => {
                    self.unchecked
                        .extend(report.failures.iter().map(|it| (it.path.clone(), it.clone())));
                    self.reports.push(report);
                }
                Err(error) => {
                    self.unchecked.extend(paths.into_iter().map(|it| (it, error.clone())))
                }
            }
        }
    }

    /// A client asks again for the hints of a file that it has changed, but not for the others.
    fn refresh_hints(&mut self) {
        let mut has_changed = false;
        for document in self.documents.values_mut() {
            let Some(file) = &document.checked else { continue };
            let view = self.reports.iter().find_map(|report| View::of(file, report));
            let model = view.map(|view| Arc::downgrade(view.model)).unwrap_or_default();
            let before = document.seen.replace((file.id, model.clone()));
            has_changed |=
                before.is_some_and(|(id, before)| id == file.id && !before.ptr_eq(&model));
        }
        if has_changed && self.abilities.refreshes_hints {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    /// The client's own spelling for a file that it has open.
    pub fn uri_of(&self, path: &Path) -> Option<Url> {
        let own = self.documents.get(path).map(|document| document.uri.clone());
        own.or_else(|| Url::from_file_path(path).ok())
    }

    /// Answers a request about an open document.
    pub fn read<T>(
        &self,
        uri: &Url,
        answer: impl FnOnce(View, &Converter) -> Option<T>,
    ) -> Option<T> {
        let document = self.documents.get(&path_of(uri))?;
        let file = document.checked.as_ref()?;
        let answer = |view: View| answer(view, &Converter::for_request(self, view, uri));
        if let Some(view) = self.reports.iter().find_map(|report| View::of(file, report)) {
            return answer(view);
        }
        // It is excluded, barely begun or its configuration is broken, but its text still tells
        // much.
        let (mut workspace, file) =
            (new_workspace(), document.snapshot(&nowhere(uri), self.abilities.unit)?);
        workspace.set_buffer(file.clone());
        let mut report = workspace.check(&[file.path.to_path_buf()]).ok()?;
        report.findings.clear();
        answer(View::of(&file, &report)?)
    }
}
