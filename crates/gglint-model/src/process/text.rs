//! The files behind a process's spans, without its statements.

use std::path::Path;

use gglint_source::{OriginId, SourceFile, Span};
use gglint_syntax::{ExpansionKind, Parsed, Statement, expansion_text};

/// Answers what a fix needs to know about a span. It lists no statements, so a
/// [`Mapping`](crate::Mapping) can hand it out without exposing other TABLEs and MAPs.
#[derive(Clone, Copy)]
pub struct SourceText<'a>(&'a Parsed);

impl<'a> From<&'a Parsed> for SourceText<'a> {
    fn from(parsed: &'a Parsed) -> Self {
        Self(parsed)
    }
}

impl<'a> SourceText<'a> {
    pub fn root_path(self) -> &'a Path {
        &self.0.root.path
    }

    pub fn file_of(self, span: Span) -> &'a SourceFile {
        &self.0.files[span.file]
    }

    /// The span itself or, if it is in a macro body, the outermost macro call that produced it.
    pub fn outside_macros(self, span: Span) -> Span {
        let calls = self.0.trace(span).take_while(|it| matches!(it.kind, ExpansionKind::Macro(_)));
        calls.last().map_or(span, |call| call.site)
    }

    /// Whether the span's text is in a macro body, where a change reaches every call.
    pub fn is_in_macro(self, span: Span) -> bool {
        span.origin != OriginId::ROOT && self.outside_macros(span) != span
    }

    /// The outermost macro call that produced the span, with the masked text that it expands to.
    pub fn call_behind(self, span: Span) -> Option<(Span, String)> {
        let call = self.outside_macros(span);
        let inner = self.0.places(span).take_while(|place| *place != call).last()?;
        Some((call, expansion_text(self.0, inner.origin)))
    }

    /// Whether the span is in the body of a macro that has no parameters.
    pub fn is_fixed_text(self, span: Span) -> bool {
        self.0.expansion(span.origin).is_some_and(|call| match call.kind {
            ExpansionKind::Macro(at) => self.0.macros[at].parameters.is_empty(),
            ExpansionKind::Include(_) => false,
        })
    }

    /// The span itself, or the macro call that produced it, in the text where `outer` is written.
    pub fn within(self, span: Span, outer: Span) -> Option<Span> {
        self.0.places(span).find(|place| place.origin == outer.origin)
    }

    /// The span itself, or the macro call or include that leads to it from the root file.
    pub fn in_root(self, span: Span) -> Span {
        self.0.places(span).last().unwrap_or(span)
    }

    /// How many TABLEs and MAPs the macro call behind a statement gives before that statement.
    pub fn rank_in_call(self, statement: &Statement) -> usize {
        let (all, call) = (&self.0.statements.raw, self.outside_macros(statement.span));
        let earlier = all[..all.element_offset(statement).unwrap_or(0)].iter().rev();
        let siblings = earlier.take_while(|it| self.outside_macros(it.span) == call);
        siblings.filter(|it| it.mapping().is_some()).count()
    }

    pub fn has_secret_in(self, span: Span) -> bool {
        self.0.secrets.iter().any(|secret| span.contains(*secret))
    }
}
