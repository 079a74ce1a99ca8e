//! The capabilities that the client and the server exchange at the start.

use gglint_source::ColumnUnit;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{ClientCapabilities, Registration, ServerCapabilities};

/// The command that stands for a code action. Its one argument is a `WorkspaceEdit`.
pub const APPLY_EDIT: &str = "gglint.applyEdit";
/// The command that selects the text that an action leaves to fill in. Its one argument is a
/// `Location`.
pub const SELECT: &str = "gglint.select";
/// The protocol's name for each `ActionKind`, in that order.
pub const ACTION_KINDS: [&str; 2] = ["quickfix", "source.fixAll.gglint"];
/// The protocol's name for each `tokens::Kind`, in that order.
pub const TOKEN_TYPES: [&str; 9] =
    ["comment", "keyword", "string", "number", "function", "macro", "type", "property", "variable"];

/// The files that the client is asked to watch. Polling finds changes to all other files.
const WATCHED: &str = "**/{*.prm,*.PRM,*.j2,*.inc,*.mac,*.oby,*.sql,*.SQL,*.ddl,*.def,*.defs,*.csv,*.tsv,*.rpt,*.obey,*.json,*.sh,*.bash,*.ksh,*.yml,*.yaml,GLOBALS,gglint.toml,gglint-baseline.jsonl}";

#[derive(Clone, Copy)]
pub struct ClientSupport {
    pub unit: ColumnUnit,
    pub markdown_in_hovers: bool,
    pub watches_files: bool,
    pub shows_progress: bool,
    pub refreshes_hints: bool,
    pub nests_symbols: bool,
    pub takes_snippets: bool,
    pub links_rules: bool,
    /// The client moves its cursor when the server asks.
    pub moves_cursor: bool,
    /// If this is false, the client accepts only commands as code actions.
    pub takes_action_literals: bool,
}

impl ClientSupport {
    pub fn of(client: &ClientCapabilities) -> Self {
        let client = json!(client);
        let has = |path| client.pointer(path) == Some(&Value::Bool(true));
        let list = |path| client.pointer(path).and_then(Value::as_array);
        let encodings = list("/general/positionEncodings");
        let format = list("/textDocument/hover/contentFormat").and_then(|all| all.first());
        Self {
            unit: match encodings.is_some_and(|all| all.contains(&json!("utf-8"))) {
                true => ColumnUnit::Utf8,
                false => ColumnUnit::Utf16,
            },
            markdown_in_hovers: format.is_none_or(|preferred| preferred == "markdown"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_progress: has("/window/workDoneProgress"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            links_rules: has("/textDocument/publishDiagnostics/codeDescriptionSupport"),
            moves_cursor: has("/window/showDocument/support"),
            takes_action_literals: client
                .pointer("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some_and(Value::is_object),
        }
    }

    pub fn server_capabilities(self) -> ServerCapabilities {
        let any_file = json!({"filters": [{"scheme": "file", "pattern": {"glob": "**"}}]});
        let mut offer = json!({
            "positionEncoding": if self.unit == ColumnUnit::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": {"openClose": true, "change": 2, "save": true},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": [".", "@", "#", "(", "[", "/"]},
            "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "workspaceSymbolProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "documentRangeFormattingProvider": true,
            "foldingRangeProvider": true,
            "inlayHintProvider": true,
            "semanticTokensProvider": {
                "legend": {"tokenTypes": TOKEN_TYPES, "tokenModifiers": []},
                "full": true,
                "range": true,
            },
            "codeActionProvider": {"codeActionKinds": ACTION_KINDS},
            "workspace": {
                "workspaceFolders": {"supported": true, "changeNotifications": true},
                "fileOperations": {
                    "didCreate": any_file, "didRename": any_file, "didDelete": any_file,
                },
            },
        });
        if !self.takes_action_literals {
            offer["codeActionProvider"] = json!(true);
            offer["executeCommandProvider"] = json!({"commands": [APPLY_EDIT]});
        } else if self.moves_cursor {
            offer["executeCommandProvider"] = json!({"commands": [SELECT]});
        }
        serde_json::from_value(offer).expect("the offer is written in the protocol's terms")
    }
}

pub fn watched_files() -> Registration {
    Registration {
        id: "gglint-files".to_owned(),
        method: "workspace/didChangeWatchedFiles".to_owned(),
        register_options: Some(json!({"watchers": [{"globPattern": WATCHED}]})),
    }
}
