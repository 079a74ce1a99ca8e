//! The LSP methods. Each method queues its work for the worker thread.

use gglint_ide::{
    FileView, actions, completion, hints, hover, navigation, outline, signature, tokens,
};
use gglint_project::System;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use crate::capabilities;
use crate::capabilities::{APPLY_EDIT, ClientSupport};
use crate::convert::{Converter, SOURCE, is_wanted};
use crate::session::Session;
use crate::worker::Worker;

pub struct Server {
    client: Client,
    worker: Worker,
}

impl Server {
    pub fn new(system: &System, client: Client) -> Self {
        Self {
            worker: Worker::start(|worker| Session::new(system, client.clone(), worker)),
            client,
        }
    }

    async fn in_file<T: Send + 'static>(
        &self,
        document: TextDocumentIdentifier,
        answer: impl FnOnce(FileView, &Converter) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.worker.request(move |session| session.read(&document.uri, answer)).await
    }

    async fn at_cursor<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        answer: impl FnOnce(FileView, u32, &Converter) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let answer = move |view: FileView, convert: &Converter| {
            answer(view, convert.offset(view, at.position), convert)
        };
        self.in_file(at.text_document, answer).await
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let support = ClientSupport::of(&params.capabilities);
        self.worker.queue(move |session| session.support = support);
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(ServerInfo { name: SOURCE.to_owned(), version });
        Ok(InitializeResult { capabilities: support.server_capabilities(), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        if self.worker.request(|session| session.support.watches_files).await == Ok(true) {
            let (client, files) = (self.client.clone(), vec![capabilities::watched_files()]);
            // The request is not awaited, because a client that never answers would block the exit.
            tokio::spawn(async move { client.register_capability(files).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.worker.request(|_| ()).await
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.worker.queue(|session| session.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.worker.queue(move |session| session.edit(&params));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.worker.queue(move |session| session.close(&params.text_document.uri));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.worker.queue(Session::schedule_rescan);
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.worker.queue(Session::schedule_rescan);
    }

    async fn did_create_files(&self, _: CreateFilesParams) {
        self.worker.queue(Session::schedule_rescan);
    }

    async fn did_rename_files(&self, _: RenameFilesParams) {
        self.worker.queue(Session::schedule_rescan);
    }

    async fn did_delete_files(&self, _: DeleteFilesParams) {
        self.worker.queue(Session::schedule_rescan);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.at_cursor(at, |view, at, convert| Some(convert.hover(hover::at(view, at)?))).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.in_file(params.text_document, move |view, convert| {
            let (only, range) = (params.context.only.as_deref(), convert.span(view, params.range));
            Some(convert.actions(actions::of_kinds(view, range, |kind| is_wanted(kind, only))))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let argument = params.arguments.into_iter().next().filter(|_| params.command == APPLY_EDIT);
        let edit = argument.and_then(|edit| serde_json::from_value(edit).ok());
        let edit =
            edit.ok_or_else(|| Error::invalid_params("gglint did not offer this command"))?;
        let client = self.client.clone();
        // The request is not awaited, because a client that never answers would block the exit.
        tokio::spawn(async move { client.apply_edit(edit).await });
        Ok(None)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        self.at_cursor(at, |view, at, convert| Some(convert.completion(completion::at(view, at))))
            .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let at = params.text_document_position_params;
        self.at_cursor(at, |view, at, convert| Some(convert.signature(signature::at(view, at)?)))
            .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.at_cursor(at, |view, at, convert| {
            Some(convert.locations(navigation::definition(view, at))?.into())
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.at_cursor(params.text_document_position, move |view, at, convert| {
            let with_declaration = params.context.include_declaration;
            convert.locations(navigation::references(view, at, with_declaration))
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        let at = params.text_document_position_params;
        self.at_cursor(at, |view, at, convert| {
            Some(convert.highlights(navigation::highlights(view, at)))
        })
        .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.in_file(params.text_document, |view, convert| {
            Some(convert.symbols(outline::symbols(view)))
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.in_file(params.text_document, |view, convert| {
            Some(convert.folds(outline::folds(view)))
        })
        .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.in_file(params.text_document, move |view, convert| {
            Some(convert.hints(hints::within(view, convert.span(view, params.range))))
        })
        .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.in_file(params.text_document, |view, convert| {
            Some(convert.tokens(tokens::within(view, view.whole_file())).into())
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.in_file(params.text_document, move |view, convert| {
            Some(convert.tokens(tokens::within(view, convert.span(view, params.range))).into())
        })
        .await
    }
}
