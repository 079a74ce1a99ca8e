//! The server's state: the open documents, and when to check them again.

use std::mem;
use std::path::PathBuf;

use gglint_ide::{Analysis, FileView, Role, hover};
use gglint_project::System;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Hover, Position, TextDocumentItem, Url};

use crate::background::Background;
use crate::capabilities::ClientSupport;
use crate::convert::Converter;
use crate::document::{Document, Documents, isolated_path, path_of};
use crate::loading;
use crate::publish::{Publication, Publisher};
use crate::worker::Worker;

pub struct Session {
    pub support: ClientSupport,
    pub documents: Documents,
    /// The folders that the editor has open.
    folders: Vec<PathBuf>,
    analysis: Analysis,
    pub publisher: Publisher,
    background: Background,
    /// The client has said that it is ready for notifications.
    is_started: bool,
    /// Something has changed since the last check.
    is_stale: bool,
    /// Files on disk may have changed, so the next refresh scans them.
    needs_rescan: bool,
    /// The paths that the client has named since the last scan.
    touched: Vec<PathBuf>,
    client: Client,
    runtime: Handle,
    worker: Worker,
}

impl Session {
    pub fn new(system: &System, client: Client, worker: Worker) -> Self {
        let (mut analysis, publisher) = (Analysis::new(system), Publisher::default());
        Self {
            background: Background::start(analysis.follower(), publisher.clone(), worker.clone()),
            support: ClientSupport::of(&Default::default()),
            documents: Documents::new(),
            folders: Vec::new(),
            analysis,
            publisher,
            is_started: false,
            touched: Vec::new(),
            is_stale: false,
            needs_rescan: false,
            client,
            runtime: Handle::current(),
            worker,
        }
    }

    fn system(&self) -> &System {
        self.analysis.workspace.system()
    }

    pub fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        let system = self.analysis.workspace.system();
        self.folders.retain(|folder| removed.iter().all(|uri| path_of(uri, system) != *folder));
        self.folders.extend(added.iter().map(|uri| path_of(uri, system)));
        self.check_folders();
    }

    pub fn start(&mut self) {
        self.is_started = true;
        self.check_folders();
    }

    fn check_folders(&self) {
        if self.is_started {
            self.background.check(&self.folders, self.support);
        }
    }

    /// Takes the files that the check of the folders found.
    pub fn set_partners(&mut self, files: Vec<PathBuf>) {
        self.analysis.workspace.set_partners(files);
        self.is_stale |= self.documents.keys().any(|path| self.analysis.checks_as_typed(path));
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let path = path_of(&item.uri, self.system());
        self.publisher.invalidate(&path);
        self.analysis.open(&path, Role::of(&path, &item.language_id));
        self.needs_rescan |= self.analysis.checks_as_typed(&path);
        self.documents.insert(path, Document::new(item));
    }

    pub fn edit(&mut self, params: &DidChangeTextDocumentParams) {
        let path = path_of(&params.text_document.uri, self.system());
        let Some(document) = self.documents.get_mut(&path) else {
            return;
        };
        document.version = params.text_document.version;
        params.content_changes.iter().for_each(|change| document.edit(change, self.support.unit));
    }

    pub fn close(&mut self, uri: &Url) {
        let path = path_of(uri, self.system());
        self.documents.remove(&path);
        if self.analysis.close(&path) {
            if self.folders.iter().any(|folder| path.starts_with(folder)) {
                self.publisher.keep(&path);
            }
            (self.is_stale, self.needs_rescan) = (true, true);
        }
    }

    pub fn schedule_rescan(&mut self, touched: &[Url]) {
        let system = self.analysis.workspace.system();
        self.touched.extend(touched.iter().map(|uri| path_of(uri, system)));
        self.needs_rescan = true;
    }

    pub fn definitions_loaded(&mut self) {
        self.analysis.workspace.definitions_loaded();
        self.is_stale = true;
    }

    /// Brings the reports and the client's diagnostics up to date.
    pub fn refresh(&mut self) {
        if mem::take(&mut self.needs_rescan) {
            self.is_stale |= self.analysis.workspace.rescan(&mem::take(&mut self.touched));
        }
        self.take_edits();
        while mem::take(&mut self.is_stale) {
            self.check();
            // The check may have been the first to read a file that is open with unsaved text.
            self.take_edits();
        }
    }

    fn take_edits(&mut self) {
        for (path, document) in &mut self.documents {
            if document.is_edited && self.analysis.wants_text(path) {
                document.is_edited = false;
                self.is_stale |=
                    self.analysis.set_text(path, document.snapshot(path, self.support.unit));
            }
        }
    }

    fn check(&mut self) {
        self.analysis.check_open_files();
        let publication = Publication::of(&self.analysis, &self.documents, self.support);
        self.publisher.publish_open_files(publication);
        self.check_folders();
        self.refresh_hints();
        if let Some(pending) = self.analysis.workspace.take_pending() {
            let client = self.support.shows_progress.then(|| self.client.clone());
            loading::start(pending, client, self.worker.clone());
        }
    }

    /// A client asks again for the hints of a file that it has edited, but not for other files.
    fn refresh_hints(&mut self) {
        if self.analysis.take_indirect_changes() && self.support.refreshes_hints {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    /// Reads the whole project, or says why that failed.
    pub fn whole_project(&self) -> Result<Analysis, String> {
        self.analysis.widened(&self.folders).map_err(|error| error.describe(self.system()))
    }

    /// Answers a request about an open document that the analysis holds.
    pub fn read_in<T>(
        &self,
        analysis: &Analysis,
        uri: &Url,
        answer: impl FnOnce(FileView, &Converter) -> T,
    ) -> Option<T> {
        let view = analysis.view(&path_of(uri, self.system()))?;
        Some(answer(view, &Converter::for_request(&self.documents, self.support, view, uri)))
    }

    /// Whether the document is a parameter file in the editor's eyes too. Any other document has
    /// its own language support, which gglint must not fight.
    pub fn is_own(&self, uri: &Url) -> bool {
        self.analysis.role(&path_of(uri, self.system())) == Some(Role::Parameters)
    }

    /// Whether an open document has a configuration that can be trusted.
    pub fn is_checked(&self, uri: &Url) -> bool {
        !self.analysis.is_unchecked(&path_of(uri, self.system()))
    }

    /// Explains a position of a parameter file, or of the parameter text in another document.
    pub fn hover(&self, uri: &Url, at: Position) -> Option<Hover> {
        let path = path_of(uri, self.system());
        let views: Vec<_> = self.analysis.derived_views(&path).collect();
        let in_derived = views.first().and_then(|&view| {
            let convert = Converter::for_request(&self.documents, self.support, view, uri);
            Some(convert.hover(hover::in_host(&views, convert.offset(view, at))?))
        });
        let in_text = |view: FileView, convert: &Converter| {
            Some(convert.hover(hover::at(view, convert.offset(view, at))?))
        };
        in_derived.or_else(|| match self.analysis.role(&path)? {
            Role::Template => self.read_in(&self.analysis, uri, in_text)?,
            _ => self.read(uri, in_text),
        })
    }

    /// Answers a request about an open parameter file.
    pub fn read<T>(
        &self,
        uri: &Url,
        answer: impl FnOnce(FileView, &Converter) -> Option<T>,
    ) -> Option<T> {
        let path = self.is_own(uri).then(|| path_of(uri, self.system()))?;
        let document = self.documents.get(&path)?;
        let answer = |view: FileView| {
            answer(view, &Converter::for_request(&self.documents, self.support, view, uri))
        };
        if let Some(view) = self.analysis.view(&path) {
            return answer(view);
        }
        // The file is excluded, is barely begun, or is rendered. Its text alone is still
        // enough for most features.
        let path = isolated_path(uri, self.system());
        let alone =
            Analysis::of_text_alone(self.system(), document.snapshot(&path, self.support.unit)?)?;
        answer(alone.view(&path)?)
    }
}
