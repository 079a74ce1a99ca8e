//! Converts between gglint's spans and results and the LSP types.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::Path;

use gglint_ide::actions::{Action, ActionKind};
use gglint_ide::markup::Markup;
use gglint_ide::related::Links;
use gglint_ide::signature::Signature;
use gglint_ide::{FileView, completion, diagnostics, outline, tokens};
use gglint_project::Report;
use gglint_rules::{Edits, Finding, Severity, Site};
use gglint_source::{SourceFile, Span};
use tower_lsp::lsp_types::*;

use crate::capabilities::{ACTION_KINDS, APPLY_EDIT, ClientSupport, SELECT};
use crate::document::{Documents, uri_of};

/// The name that the editor shows beside each diagnostic.
pub const SOURCE: &str = "gglint";

pub struct Converter<'a> {
    documents: &'a Documents,
    support: ClientSupport,
    report: &'a Report,
    links: Links<'a>,
    /// The file that a request is about, with the URI that the request gave.
    asked: Option<(&'a Path, &'a Url)>,
}

/// Whether a kind of action passes the `only` filter of a request.
pub fn is_wanted(kind: ActionKind, only: Option<&[CodeActionKind]>) -> bool {
    only.is_none_or(|asked| {
        asked.iter().any(|asked| {
            let rest = ACTION_KINDS[kind as usize].strip_prefix(asked.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    })
}

pub fn severity(severity: Severity) -> DiagnosticSeverity {
    match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
    }
}

fn symbol_kind(symbol: &outline::Symbol) -> SymbolKind {
    match symbol.kind {
        outline::Kind::Process => SymbolKind::MODULE,
        outline::Kind::Include => SymbolKind::FILE,
        outline::Kind::Macro => SymbolKind::FUNCTION,
        outline::Kind::Trail => SymbolKind::NAMESPACE,
        outline::Kind::Switch => SymbolKind::BOOLEAN,
        outline::Kind::Mapping => SymbolKind::CLASS,
    }
}

fn position(at: gglint_source::Position) -> Position {
    Position::new(at.line, at.column)
}

impl<'a> Converter<'a> {
    pub fn new(documents: &'a Documents, support: ClientSupport, report: &'a Report) -> Self {
        Self { documents, support, report, links: Links::new(report), asked: None }
    }

    pub fn for_request(
        documents: &'a Documents,
        support: ClientSupport,
        view: FileView<'a>,
        uri: &'a Url,
    ) -> Self {
        Self { asked: Some((&view.file.path, uri)), ..Self::new(documents, support, view.report) }
    }

    /// The offset in the document, which for derived text is its host.
    pub fn offset(&self, view: FileView, at: Position) -> u32 {
        view.host().offset(
            gglint_source::Position { line: at.line, column: at.character },
            self.support.unit,
        )
    }

    pub fn span(&self, view: FileView, range: Range) -> Span {
        let (start, end) = (self.offset(view, range.start), self.offset(view, range.end));
        view.file.span(start.min(end) as usize..start.max(end) as usize)
    }

    pub fn range(&self, span: Span) -> Range {
        let file = &self.report.sources[span.file];
        let at = |offset| position(file.position(offset, self.support.unit));
        Range::new(at(span.start), at(span.end))
    }

    pub fn location(&self, site: &Site) -> Option<Location> {
        let found = self.report.locate(site, self.support.unit);
        let asked = self.asked.filter(|(path, _)| **path == *found.path);
        let uri =
            asked.map(|(_, uri)| uri.clone()).or_else(|| uri_of(self.documents, &found.path))?;
        Some(Location::new(uri, Range::new(position(found.start), position(found.end))))
    }

    /// Makes one diagnostic from the findings that share a rule and a span.
    pub fn diagnostic(&self, group: &[Finding]) -> Diagnostic {
        let related = self.links.of(group).into_iter().filter_map(|related| {
            let location = self.location(&related.at)?;
            Some(DiagnosticRelatedInformation {
                location,
                message: diagnostics::plain(&related.message),
            })
        });
        Diagnostic {
            range: self.range(group[0].span),
            severity: Some(severity(group[0].severity)),
            code: Some(NumberOrString::String(group[0].rule.name.to_owned())),
            source: Some(SOURCE.to_owned()),
            message: diagnostics::message(group),
            related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
            ..Diagnostic::default()
        }
    }

    pub fn hover(&self, (span, text): (Span, Markup)) -> Hover {
        let contents = match self.support.markdown_in_hovers {
            true => MarkupContent { kind: MarkupKind::Markdown, value: text.markdown },
            false => MarkupContent { kind: MarkupKind::PlainText, value: text.plain },
        };
        Hover { contents: HoverContents::Markup(contents), range: Some(self.range(span)) }
    }

    pub fn actions(&self, all: Vec<Action>) -> CodeActionResponse {
        all.into_iter().filter_map(|action| self.action(action)).collect()
    }

    pub fn edit(&self, edits: Edits) -> Option<WorkspaceEdit> {
        let mut changes = HashMap::<Url, Vec<TextEdit>>::new();
        for (span, text) in edits {
            let at = self.location(&span.into())?;
            changes.entry(at.uri).or_default().push(TextEdit::new(at.range, text));
        }
        Some(WorkspaceEdit::new(changes))
    }

    /// The command that selects a part of an edit's new text, once the edit is made. Gives `None` if
    /// the client cannot run it.
    fn select(
        &self,
        (span, text): &(Span, String),
        part: std::ops::Range<usize>,
    ) -> Option<Command> {
        let Location { uri, range: Range { start, .. } } = self.location(&(*span).into())?;
        let text = SourceFile::new(Path::new(""), text.as_str());
        let at = |offset: usize| {
            let within = text.position(offset as u32, self.support.unit);
            let column = within.column + if within.line == 0 { start.character } else { 0 };
            Position::new(start.line + within.line, column)
        };
        let place = serde_json::json!(Location::new(uri, Range::new(at(part.start), at(part.end))));
        (self.support.moves_cursor && self.support.takes_action_literals)
            .then(|| Command::new("Select".to_owned(), SELECT.to_owned(), Some(vec![place])))
    }

    fn action(&self, mut action: Action) -> Option<CodeActionOrCommand> {
        action.title = diagnostics::plain(&action.title);
        // An action that leaves a blank is withheld from a client that cannot go to the blank.
        let command = match action.blank {
            Some(blank) => Some(self.select(action.edits.first()?, blank)?),
            None => None,
        };
        let edit = self.edit(action.edits)?;
        if !self.support.takes_action_literals {
            let arguments = Some(vec![serde_json::json!(edit)]);
            return Some(Command::new(action.title, APPLY_EDIT.to_owned(), arguments).into());
        }
        let action = CodeAction {
            title: action.title,
            kind: Some(ACTION_KINDS[action.kind as usize].into()),
            diagnostics: action.answers.map(|group| vec![self.diagnostic(group)]),
            edit: Some(edit),
            command,
            is_preferred: (action.is_safe && action.kind == ActionKind::QuickFix).then_some(true),
            ..CodeAction::default()
        };
        Some(action.into())
    }

    pub fn completion(&self, found: completion::Completion) -> CompletionResponse {
        let range = self.range(found.span);
        let items = found
            .candidates
            .into_iter()
            .filter(|it| it.snippet.is_none() || self.support.takes_snippets)
            .map(|candidate| CompletionItem {
                kind: Some(match candidate.kind {
                    completion::Kind::Keyword => CompletionItemKind::KEYWORD,
                    completion::Kind::Function | completion::Kind::Macro => {
                        CompletionItemKind::FUNCTION
                    }
                    completion::Kind::Schema => CompletionItemKind::MODULE,
                    completion::Kind::Table => CompletionItemKind::CLASS,
                    completion::Kind::Column => CompletionItemKind::FIELD,
                    completion::Kind::Rule => CompletionItemKind::VALUE,
                    completion::Kind::File => CompletionItemKind::FILE,
                    completion::Kind::Folder => CompletionItemKind::FOLDER,
                    completion::Kind::Snippet => CompletionItemKind::SNIPPET,
                }),
                detail: candidate.detail,
                documentation: candidate
                    .explanation
                    .map(|text| Documentation::String(text.to_owned())),
                sort_text: match candidate.kind {
                    _ if candidate.is_typed => Some("!".to_owned()),
                    // Functions sort last, so that they do not bury the table's columns.
                    completion::Kind::Function => Some(format!("z{}", &candidate.text[1..])),
                    _ => None,
                },
                preselect: candidate.is_typed.then_some(true),
                insert_text_format: candidate.snippet.as_ref().map(|_| InsertTextFormat::SNIPPET),
                text_edit: Some(
                    TextEdit::new(
                        range,
                        candidate.snippet.unwrap_or_else(|| candidate.text.clone()),
                    )
                    .into(),
                ),
                label: candidate.text,
                ..CompletionItem::default()
            });
        CompletionList { is_incomplete: found.is_partial, items: items.collect() }.into()
    }

    pub fn signature(&self, found: Signature) -> SignatureHelp {
        let parameters = found.parameters.into_iter().map(|range| ParameterInformation {
            label: ParameterLabel::Simple(found.label[range].to_owned()),
            documentation: None,
        });
        // A client highlights the first parameter when none is active, so in that case it gets no
        // parameters.
        let parameters = parameters.filter(|_| found.active.is_some()).collect();
        let active_parameter = found.active.map(|active| active as u32);
        let signature = SignatureInformation {
            label: found.label,
            documentation: found.explanation.map(|text| Documentation::String(text.to_owned())),
            parameters: Some(parameters),
            active_parameter,
        };
        SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
    }

    pub fn locations(&self, sites: Vec<Site>) -> Option<Vec<Location>> {
        (!sites.is_empty()).then(|| sites.iter().filter_map(|site| self.location(site)).collect())
    }

    pub fn highlights(&self, spans: Vec<Span>) -> Vec<DocumentHighlight> {
        spans
            .into_iter()
            .map(|span| DocumentHighlight { range: self.range(span), kind: None })
            .collect()
    }

    #[expect(deprecated, reason = "a symbol cannot be made without its field `deprecated`")]
    pub fn symbols(&self, symbols: Vec<outline::Symbol>) -> DocumentSymbolResponse {
        let deprecated = None;
        if self.support.nests_symbols {
            let nested = symbols.into_iter().map(|symbol| {
                let (kind, name, range) =
                    (symbol_kind(&symbol), symbol.name, self.range(symbol.span));
                let (detail, tags, children) = (None, None, None);
                DocumentSymbol {
                    name,
                    detail,
                    kind,
                    tags,
                    deprecated,
                    range,
                    selection_range: range,
                    children,
                }
            });
            return DocumentSymbolResponse::Nested(nested.collect());
        }
        DocumentSymbolResponse::Flat(self.flat_symbols(symbols))
    }

    #[expect(deprecated, reason = "a symbol cannot be made without its field `deprecated`")]
    pub fn flat_symbols(&self, symbols: Vec<outline::Symbol>) -> Vec<SymbolInformation> {
        let flat = symbols.into_iter().filter_map(|symbol| {
            let (kind, location) = (symbol_kind(&symbol), self.location(&symbol.span.into())?);
            let (name, tags, deprecated) = (symbol.name, None, None);
            Some(SymbolInformation { name, kind, tags, deprecated, location, container_name: None })
        });
        flat.collect()
    }

    pub fn folds(&self, folds: Vec<RangeInclusive<u32>>) -> Vec<FoldingRange> {
        let folds = folds.into_iter().map(RangeInclusive::into_inner);
        folds
            .map(|(start_line, end_line)| FoldingRange {
                start_line,
                end_line,
                ..Default::default()
            })
            .collect()
    }

    pub fn hints(&self, hints: BTreeMap<Span, String>) -> Vec<InlayHint> {
        let hints = hints.into_iter().map(|(span, label)| InlayHint {
            position: self.range(span).end,
            label: label.into(),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        });
        hints.collect()
    }

    pub fn tokens(&self, tokens: Vec<(Span, tokens::Kind)>) -> SemanticTokens {
        let mut previous = Position::default();
        let data = tokens.into_iter().map(|(span, kind)| {
            let Range { start, end } = self.range(span);
            let before = std::mem::replace(&mut previous, start);
            SemanticToken {
                delta_line: start.line - before.line,
                delta_start: start.character
                    - if start.line == before.line { before.character } else { 0 },
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            }
        });
        SemanticTokens { result_id: None, data: data.collect() }
    }
}
