//! Runs the reader over one file to record its [`Layout`].

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gglint_source::{OriginId, SourceFile, Span};

use super::pending_statement::PendingStatement;
use super::{Frame, Reader};
use crate::layout::{Layout, LayoutBuilder, LayoutKind, RawKind};
use crate::lexer::Kind;
use crate::token::{Gap, Secrecy};
use crate::{ExpansionKind, Host, Parsed};

pub(super) struct Recorder {
    builder: LayoutBuilder,
    /// The bodies of the file's macros, which are read after the rest of the file.
    bodies: Vec<Range<usize>>,
}

impl Layout {
    /// The layout of a file. The reader follows includes, because the macros that they define can
    /// decide where a statement ends.
    pub fn of(file: Arc<SourceFile>, host: &mut dyn Host) -> Self {
        Self::with_parse(file, host).0
    }

    /// The layout, and from the same pass the result of [`crate::parse`].
    pub fn with_parse(file: Arc<SourceFile>, host: &mut dyn Host) -> (Self, Parsed) {
        let mut reader = Reader::new(file.clone(), host, None);
        let builder = LayoutBuilder::new(file.clone());
        reader.recorder = Some(Box::new(Recorder { builder, bodies: Vec::new() }));
        reader.read_file(file.clone(), OriginId::ROOT);
        reader.finish();
        reader.hide_login_calls();
        let own = reader.parsed.macros.iter().filter(|it| it.span.origin == OriginId::ROOT);
        let macros = own.cloned().collect();
        // No process reads a body where it is written, so its statements and errors are not kept.
        let (statements, errors) = (reader.statements.len(), reader.parsed.errors.len());
        reader.read_macro_bodies(&file);
        reader.statements.truncate(statements);
        reader.parsed.errors.truncate(errors);
        let recorder = reader.recorder.take();
        let builder = recorder.map_or_else(|| LayoutBuilder::new(file), |it| it.builder);
        (builder.build(macros, !reader.is_halted), reader.into_parsed())
    }

    /// The layout of a text whose includes are not followed. `is_parameter` is as in [`Host`].
    pub fn of_text(text: impl Into<String>, is_parameter: impl Fn(&str) -> bool) -> Self {
        Self::of(Arc::new(SourceFile::new(Path::new(""), text)), &mut NoIncludes(is_parameter))
    }
}

struct NoIncludes<F>(F);

impl<F: Fn(&str) -> bool> Host for NoIncludes<F> {
    fn include(&mut self, _: &SourceFile, _: &str) -> Result<Arc<SourceFile>, String> {
        Err("was not read".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.0(name)
    }
}

impl Reader<'_> {
    /// The recorder, if a layout is wanted and the frame is the file's own text.
    #[inline]
    fn recorder_for(&mut self, frame: &Frame) -> Option<&mut Recorder> {
        self.recorder.as_deref_mut().filter(|_| frame.origin == OriginId::ROOT)
    }

    #[inline]
    pub(super) fn record_item(&mut self, frame: &Frame, kind: LayoutKind, range: Range<usize>) {
        let macro_char = self.macro_char;
        let Some(Recorder { builder, .. }) = self.recorder_for(frame) else { return };
        match kind {
            // A quote or `--` in skipped text must not swallow what follows that text.
            LayoutKind::Skipped => builder.add_boundary(range.end),
            LayoutKind::MacroChar | LayoutKind::Include => {
                builder.set_macro_char(range.end, macro_char);
            }
            _ => {}
        }
        builder.add_item(kind, range);
    }

    /// Records that the reader cut a token short at this offset.
    pub(super) fn record_boundary(&mut self, frame: &Frame, offset: usize) {
        self.recorder_for(frame).into_iter().for_each(|it| it.builder.add_boundary(offset));
    }

    pub(super) fn record_macro_body(&mut self, frame: &Frame, body: Range<usize>) {
        if let Some(recorder) = self.recorder_for(frame).filter(|_| !frame.is_isolated) {
            recorder.bodies.push(body);
        }
    }

    #[inline(never)]
    pub(super) fn record_statement(&mut self, statement: &PendingStatement) {
        let tokens = statement.tokens.iter().chain(&statement.terminator);
        let places = tokens.filter_map(|token| self.place_in_file(token.span));
        let range = places.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let Some(Recorder { builder, .. }) = self.recorder.as_deref_mut() else { return };
        builder.add_item(LayoutKind::Statement, range.unwrap_or_default());
        for token in statement.tokens.iter().filter(|it| it.span.origin == OriginId::ROOT) {
            let kind = match token.kind {
                _ if token.secrecy == Secrecy::Whole => RawKind::Password,
                // Quoted SQL may cover several lines, and a value may hold `--` or parentheses.
                Kind::String | Kind::Quoted | Kind::Other => RawKind::of(token.kind, ""),
                _ => continue,
            };
            builder.add_token(kind, token.span.range());
        }
    }

    /// Where the file has a token: the token itself, or the macro call that produced it. `None`
    /// for a token from an included file.
    fn place_in_file(&self, mut span: Span) -> Option<Range<usize>> {
        while let Some(index) = span.origin.0.checked_sub(1) {
            let expansion = &self.expansions[index as usize];
            let ExpansionKind::Macro(_) = expansion.kind else { return None };
            span = expansion.site;
        }
        Some(span.range())
    }

    /// Reads each body where it is written, so that even a macro that is never called has its
    /// statements in the layout. Parameters and inner calls stay unexpanded.
    fn read_macro_bodies(&mut self, file: &SourceFile) {
        let Some(recorder) = &mut self.recorder else { return };
        let bodies = std::mem::take(&mut recorder.bodies).into_iter();
        let bodies: Vec<_> =
            bodies.map(|it| (recorder.builder.macro_char_at(it.start), it)).collect();
        let frame = Frame { file, index: 0, origin: OriginId::ROOT, call: None, is_isolated: true };
        self.has_unseen_macros = true;
        for (macro_char, body) in bodies {
            (*self.macros, *self.template) = Default::default();
            (self.macro_char, self.gap) = (macro_char, Gap::Line);
            self.read(&frame, body);
            self.finish();
        }
    }
}
