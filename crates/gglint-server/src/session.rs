//! The server's state: the open documents, and when to check them again.

use std::mem;
use std::path::PathBuf;

use gglint_ide::{Analysis, FileView};
use gglint_project::System;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use crate::capabilities::ClientSupport;
use crate::convert::Converter;
use crate::document::{Document, Documents, isolated_path, path_of};
use crate::loading;
use crate::publish::{Publication, Publisher};
use crate::rule_pages::RulePages;
use crate::worker::Worker;

pub struct Session {
    pub support: ClientSupport,
    pub documents: Documents,
    /// The folders that the editor has open.
    folders: Vec<PathBuf>,
    pub rule_pages: RulePages,
    analysis: Analysis,
    publisher: Publisher,
    /// Something has changed since the last check.
    is_stale: bool,
    /// Files on disk may have changed, so the next refresh scans them.
    needs_rescan: bool,
    client: Client,
    runtime: Handle,
    worker: Worker,
}

impl Session {
    pub fn new(system: &System, client: Client, worker: Worker) -> Self {
        Self {
            support: ClientSupport::of(&Default::default()),
            documents: Documents::new(),
            folders: Vec::new(),
            rule_pages: RulePages::default(),
            analysis: Analysis::new(system),
            publisher: Publisher::default(),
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
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let path = path_of(&item.uri, self.system());
        self.publisher.invalidate(&path);
        self.analysis.open(&path);
        self.documents.insert(path, Document::new(item));
        (self.is_stale, self.needs_rescan) = (true, true);
    }

    pub fn edit(&mut self, params: &DidChangeTextDocumentParams) {
        let path = path_of(&params.text_document.uri, self.system());
        let Some(document) = self.documents.get_mut(&path) else {
            return;
        };
        document.version = params.text_document.version;
        params.content_changes.iter().for_each(|change| document.edit(change, self.support.unit));
        self.is_stale = true;
    }

    pub fn close(&mut self, uri: &Url) {
        let path = path_of(uri, self.system());
        self.documents.remove(&path);
        self.analysis.close(&path);
        (self.is_stale, self.needs_rescan) = (true, true);
    }

    pub fn schedule_rescan(&mut self) {
        self.needs_rescan = true;
    }

    pub fn definitions_loaded(&mut self) {
        self.analysis.workspace.definitions_loaded();
        self.is_stale = true;
    }

    /// Brings the reports and the client's diagnostics up to date.
    pub fn refresh(&mut self) {
        self.is_stale |= mem::take(&mut self.needs_rescan) && self.analysis.workspace.rescan();
        if !mem::take(&mut self.is_stale) {
            return;
        }
        let edited = self.documents.iter_mut().filter_map(|(path, document)| {
            let is_edited = mem::take(&mut document.is_edited);
            is_edited.then(|| (path.clone(), document.snapshot(path, self.support.unit)))
        });
        self.analysis.update(edited);
        let mut publication = Publication::of(&self.analysis, &self.documents, self.support);
        if self.support.links_rules {
            publication.link_rules(&mut self.rule_pages);
        }
        self.publisher.publish(publication);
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

    /// Answers a request about an open document.
    pub fn read<T>(
        &self,
        uri: &Url,
        answer: impl FnOnce(FileView, &Converter) -> Option<T>,
    ) -> Option<T> {
        let path = path_of(uri, self.system());
        let document = self.documents.get(&path)?;
        let answer = |view: FileView| {
            answer(view, &Converter::for_request(&self.documents, self.support, view, uri))
        };
        if let Some(view) = self.analysis.view(&path) {
            return answer(view);
        }
        // The file is excluded, is barely begun, or has a broken configuration. Its text alone is
        // still enough for most features.
        let path = isolated_path(uri, self.system());
        let alone =
            Analysis::of_text_alone(self.system(), document.snapshot(&path, self.support.unit)?)?;
        answer(alone.view(&path)?)
    }
}
