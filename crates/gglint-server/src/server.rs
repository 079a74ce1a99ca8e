//! The LSP methods. Each method queues its work for the worker thread.

use gglint_ide::{
    FileView, actions, completion, formatting, hints, navigation, outline, rename, signature,
    tokens,
};
use gglint_project::System;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use crate::capabilities;
use crate::capabilities::{APPLY_EDIT, ClientSupport, SELECT};
use crate::convert::{Converter, SOURCE, is_wanted};
use crate::document::path_of;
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

    /// Scans the disk, because the client saw these paths change.
    fn rescan(&self, touched: impl IntoIterator<Item = Url>) {
        let touched = Vec::from_iter(touched);
        self.worker.queue(move |session| session.schedule_rescan(&touched));
    }

    async fn in_file<T: Send + 'static>(
        &self,
        document: TextDocumentIdentifier,
        answer: impl FnOnce(FileView, &Converter) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.worker.request(move |session| session.read(&document.uri, answer)).await
    }

    /// Formats a range, or the whole document. If the proof fails, it tells the user why.
    async fn format(
        &self,
        document: TextDocumentIdentifier,
        range: Option<Range>,
    ) -> Result<Option<Vec<TextEdit>>> {
        let uri = document.uri.clone();
        let edits = move |view: FileView, convert: &Converter| {
            // A text that is read apart from its project, such as an excluded file, has no proof.
            (*view.file.path == path_of(&uri, &view.report.system)).then_some(())?;
            let span = range.map_or(view.whole_file(), |range| convert.span(view, range));
            let edit = |(span, text)| TextEdit::new(convert.range(span), text);
            Some(formatting::edits(view, span).map(|all| all.into_iter().map(edit).collect()))
        };
        let outcome = self.worker.request(move |session| {
            session.is_checked(&document.uri).then(|| session.read(&document.uri, edits))?
        });
        match outcome.await?.transpose() {
            Ok(edits) => Ok(edits),
            Err(refusal) => {
                self.client.show_message(MessageType::WARNING, refusal).await;
                Ok(None)
            }
        }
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

/// The protocol's error for a valid request that cannot be met. Editors show its message.
fn refusal(message: String) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: message.into(), data: None }
}

fn uris(folders: Vec<WorkspaceFolder>) -> Vec<Url> {
    folders.into_iter().map(|folder| folder.uri).collect()
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let support = ClientSupport::of(&params.capabilities);
        let folders = params.workspace_folders.map_or(Vec::from_iter(params.root_uri), uris);
        self.worker.queue(move |session| {
            session.support = support;
            session.publisher.link_rules(support.links_rules);
            session.change_folders(&folders, &[]);
        });
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(ServerInfo { name: SOURCE.to_owned(), version });
        Ok(InitializeResult { capabilities: support.server_capabilities(), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.worker.queue(Session::start);
        if self.worker.request(|session| session.support.watches_files).await == Ok(true) {
            let (client, files) = (self.client.clone(), vec![capabilities::watched_files()]);
            // The request is not awaited, because a client that never answers would block the exit.
            tokio::spawn(async move { client.register_capability(files).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.worker.queue(|session| session.publisher.link_rules(false));
        self.worker.request(|_| ()).await
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let (added, removed) = (uris(params.event.added), uris(params.event.removed));
        self.worker.queue(move |session| session.change_folders(&added, &removed));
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

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.rescan([params.text_document.uri]);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.rescan(
            params
                .changes
                .into_iter()
                .filter(|it| it.typ == FileChangeType::CREATED)
                .map(|it| it.uri),
        );
    }

    async fn did_create_files(&self, params: CreateFilesParams) {
        self.rescan(params.files.iter().filter_map(|it| it.uri.parse().ok()));
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        self.rescan(params.files.iter().filter_map(|it| it.new_uri.parse().ok()));
    }

    async fn did_delete_files(&self, _: DeleteFilesParams) {
        self.rescan([]);
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.worker.request(move |session| session.hover(&at.text_document.uri, at.position)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.in_file(params.text_document, move |view, convert| {
            let (only, range) = (params.context.only.as_deref(), convert.span(view, params.range));
            Some(convert.actions(actions::of_kinds(view, range, |kind| is_wanted(kind, only))))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let (client, argument) = (self.client.clone(), params.arguments.into_iter().next());
        let argument = argument.unwrap_or_default();
        let unknown = || Error::invalid_params("gglint did not offer this command");
        // The requests are not awaited, because a client that never answers would block the exit.
        match params.command.as_str() {
            APPLY_EDIT => {
                let edit = serde_json::from_value(argument).map_err(|_| unknown())?;
                tokio::spawn(async move { client.apply_edit(edit).await });
            }
            SELECT => {
                let Location { uri, range } =
                    serde_json::from_value(argument).map_err(|_| unknown())?;
                let (selection, take_focus) = (Some(range), Some(true));
                let place = ShowDocumentParams { uri, selection, take_focus, external: None };
                tokio::spawn(async move { client.show_document(place).await });
            }
            _ => return Err(unknown()),
        }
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
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let with_declaration = params.context.include_declaration;
        let answer = move |view: FileView, convert: &Converter| {
            let at = convert.offset(view, position);
            convert.locations(navigation::references(view, at, with_declaration))
        };
        let search = move |session: &Session| {
            let uri = Some(&text_document.uri).filter(|uri| session.is_own(uri))?;
            let wide =
                session.whole_project().ok().and_then(|all| session.read_in(&all, uri, answer));
            let uses = wide.unwrap_or_else(|| session.read(uri, answer));
            let declared = session.read(uri, |view, convert| {
                let at = with_declaration.then(|| convert.offset(view, position))?;
                convert.locations(navigation::table_declarations(view, at))
            });
            [declared, uses].into_iter().flatten().reduce(|first, second| [first, second].concat())
        };
        self.worker.request(search).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.at_cursor(params, |view, at, convert| {
            Some(PrepareRenameResponse::Range(convert.range(rename::prepare(view, at)?)))
        })
        .await
    }

    /// A rename that missed a file would break it, so this refuses if the project cannot be read.
    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let edit = move |session: &Session| {
            if !session.is_own(&text_document.uri) {
                return Ok(None);
            }
            let all = session.whole_project()?;
            let edit = session.read_in(&all, &text_document.uri, |view, convert| {
                let edits = rename::at(view, convert.offset(view, position), &params.new_name);
                edits.map(|edits| convert.edit(edits))
            });
            edit.unwrap_or_else(|| Err("gglint does not check this file.".to_owned()))
        };
        self.worker.request(edit).await?.map_err(refusal)
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let search = move |session: &Session| {
            let all = session.whole_project().ok()?;
            let convert =
                Converter::new(&session.documents, session.support, all.reports().first()?);
            Some(convert.flat_symbols(outline::search(&all, &params.query)))
        };
        self.worker.request(search).await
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

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.format(params.text_document, None).await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.format(params.text_document, Some(params.range)).await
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
