//! Between gglint's spans and results and the protocol's types.

use std::collections::HashMap;
use std::path::Path;

use gglint_analysis::{Finding, Severity, Site};
use gglint_project::Report;
use gglint_source::{ColumnUnit, Span};
use tower_lsp::lsp_types::*;

use crate::features::actions::{Action, ActionKind};
use crate::features::markup::Markup;
use crate::features::{View, diagnostics};
use crate::session::Session;

pub const SOURCE: &str = "gglint";
/// By [`ActionKind`].
pub const ACTION_KINDS: [&str; 2] = ["quickfix", "source.fixAll.gglint"];

pub struct Converter<'a> {
    session: &'a Session,
    report: &'a Report,
    unit: ColumnUnit,
    /// The file that a request is about, with the URI that the request gave.
    asked: Option<(&'a Path, &'a Url)>,
}

fn position(at: gglint_source::Position) -> Position {
    Position::new(at.line, at.column)
}

impl<'a> Converter<'a> {
    pub fn new(session: &'a Session, report: &'a Report) -> Self {
        Self { session, report, unit: session.abilities.unit, asked: None }
    }

    pub fn for_request(session: &'a Session, view: View<'a>, uri: &'a Url) -> Self {
        Self { asked: Some((&view.file.path, uri)), ..Self::new(session, view.report) }
    }

    pub fn offset(&self, view: View, at: Position) -> u32 {
        view.file.offset(gglint_source::Position { line: at.line, column: at.character }, self.unit)
    }

    pub fn span(&self, view: View, range: Range) -> Span {
        let (start, end) = (self.offset(view, range.start), self.offset(view, range.end));
        view.file.span(start.min(end) as usize..start.max(end) as usize)
    }

    pub fn range(&self, span: Span) -> Range {
        let file = &self.report.sources[span.file];
        let at = |offset| position(file.position(offset, self.unit));
        Range::new(at(span.start), at(span.end))
    }

    pub fn location(&self, site: &Site) -> Option<Location> {
        let found = self.report.locate(site, self.unit);
        let asked = self.asked.filter(|(path, _)| **path == *found.path);
        let uri = asked.map(|(_, uri)| uri.clone()).or_else(|| self.session.uri_of(&found.path))?;
        Some(Location::new(uri, Range::new(position(found.start), position(found.end))))
    }

    /// One for all the findings that share a rule and a span.
    pub fn diagnostic(&self, group: &[Finding]) -> Diagnostic {
        let related = diagnostics::related(group).into_iter().filter_map(|related| {
            let location = self.location(&related.at)?;
            Some(DiagnosticRelatedInformation { location, message: related.message.clone() })
        });
        Diagnostic {
            range: self.range(group[0].span),
            severity: Some(match group[0].severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(group[0].rule.name.to_owned())),
            source: Some(SOURCE.to_owned()),
            message: diagnostics::message(group),
            related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
            ..Diagnostic::default()
        }
    }

    pub fn hover(&self, (span, text): (Span, Markup)) -> Hover {
        let contents = match self.session.abilities.markdown_in_hovers {
            true => MarkupContent { kind: MarkupKind::Markdown, value: text.markdown },
            false => MarkupContent { kind: MarkupKind::PlainText, value: text.plain },
        };
        Hover { contents: HoverContents::Markup(contents), range: Some(self.range(span)) }
    }

    pub fn actions(&self, all: Vec<Action>, only: Option<&[CodeActionKind]>) -> CodeActionResponse {
        let is_wanted = |action: &Action| match only {
            Some(kinds) => kinds.iter().any(|kind| {
                let rest = ACTION_KINDS[action.kind as usize].strip_prefix(kind.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            }),
            None => true,
        };
        all.into_iter().filter(is_wanted).filter_map(|action| self.action(action)).collect()
    }

    fn action(&self, action: Action) -> Option<CodeActionOrCommand> {
        let mut changes = HashMap::<Url, Vec<TextEdit>>::new();
        for (span, text) in action.edits {
            let at = self.location(&span.into())?;
            changes.entry(at.uri).or_default().push(TextEdit::new(at.range, text));
        }
        let action = CodeAction {
            title: action.title,
            kind: Some(ACTION_KINDS[action.kind as usize].into()),
            diagnostics: action.answers.map(|group| vec![self.diagnostic(group)]),
            edit: Some(WorkspaceEdit::new(changes)),
            is_preferred: (action.is_safe && action.kind == ActionKind::QuickFix).then_some(true),
            ..CodeAction::default()
        };
        Some(action.into())
    }
}
