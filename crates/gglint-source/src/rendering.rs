//! What text that was rendered from a template knows besides its map of offsets.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::{SourceFile, Span};

#[derive(Debug, Default)]
pub struct Rendering {
    /// It is `None` if only the command line gave variables.
    pub environment: Option<Arc<str>>,
    /// The files of variables.
    pub variables: Vec<PathBuf>,
    /// The placeholders and tags that stand for what the variables do not tell, in order, each
    /// with the reason in words.
    pub unknowns: Vec<(Range<usize>, String)>,
    /// The pieces that other templates gave, in order. The map of offsets leads them to the
    /// include's tag in the host.
    pub included: Vec<IncludedPiece>,
    /// The templates that the host includes, imports or extends.
    pub templates: Vec<Arc<SourceFile>>,
}

#[derive(Debug)]
pub struct IncludedPiece {
    pub in_text: Range<usize>,
    pub in_template: Span,
    /// The text is the template's, byte for byte.
    pub is_copy: bool,
}

impl Rendering {
    /// Whether any of the range stands for an unknown value.
    pub fn is_unknown(&self, range: &Range<usize>) -> bool {
        let next = self.unknowns.partition_point(|(own, _)| own.end <= range.start);
        self.unknowns.get(next).is_some_and(|(own, _)| own.start < range.end)
    }

    /// Where a span is written, if it starts in an included template. The span keeps its origin.
    pub fn span_in_included(&self, span: Span) -> Option<Span> {
        let range = span.range();
        let pieces =
            &self.included[self.included.partition_point(|it| it.in_text.end <= range.start)..];
        let first = pieces.first().filter(|it| it.in_text.start <= range.start)?;
        let overlapped =
            pieces.iter().take_while(|it| it.in_text.start < range.end.max(range.start + 1));
        let own = overlapped.filter(|it| it.in_template.file == first.in_template.file);
        let sources = own.map(|IncludedPiece { in_text, in_template, is_copy }| {
            let source = in_template.range();
            let shift =
                |at: usize| source.start + at.clamp(in_text.start, in_text.end) - in_text.start;
            if *is_copy { shift(range.start)..shift(range.end) } else { source }
        });
        let whole = sources.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        Some(Span { origin: span.origin, ..Span::new(first.in_template.file, whole) })
    }
}

impl SourceFile {
    /// Only text that was rendered from a template has this.
    pub fn rendering(&self) -> Option<&Rendering> {
        self.offset_map.as_ref()?.rendering.as_ref()
    }

    /// The name of the environment that the text was rendered for.
    pub fn environment(&self) -> Option<&str> {
        self.rendering()?.environment.as_deref()
    }
}
