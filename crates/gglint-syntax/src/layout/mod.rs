//! The lossless layout of one file: every token as written, and where each statement, macro
//! definition, macro call, include and template tag starts and ends.
//!
//! The reader records a layout only on request ([`Layout::of`], [`Layout::of_text`]), so a plain
//! check pays nothing for it. Code that needs only a few tokens asks [`tokens`] and [`lines`],
//! which run the lexer on just that text.

mod builder;
mod lines;
mod tokens;

use std::sync::Arc;

use gglint_source::{SourceFile, Span};

pub(crate) use self::builder::LayoutBuilder;
pub use self::lines::{Comment, comment_line, has_code, has_comment};
pub use self::tokens::{RawKind, RawToken, raw_tokens};
use crate::MacroDefinition;

#[derive(Debug)]
pub struct Layout {
    pub file: Arc<SourceFile>,
    /// Every byte of the file lies in exactly one token. The tokens are in order, and none is
    /// empty.
    pub tokens: Vec<RawToken>,
    /// The items in order of their start, an outer item before the items inside it.
    pub items: Vec<LayoutItem>,
    /// The macros that this file defines.
    pub macros: Vec<MacroDefinition>,
    /// False if the reader stopped at a limit. The rest of the file then has tokens but no items.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutItem {
    pub span: Span,
    pub kind: LayoutKind,
}

/// The order decides which of two items with the same span is the outer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayoutKind {
    /// From MACRO to `END;`. The statements of the body are items inside it.
    MacroDefinition,
    /// A parameter with its `;`, or options that lack their TABLE or MAP. Statements never overlap:
    /// those that share text, through a macro call or the arms of a template, are one item.
    Statement,
    /// A MACROCHAR parameter.
    MacroChar,
    /// INCLUDE or OBEY, with its path.
    Include,
    /// A macro's name, with its arguments.
    MacroCall,
    /// Text that the reader passed over: prose, a comment in another language's style, the rest of
    /// a line after an unclosed quote, or a block that a template captures.
    Skipped,
    /// Jinja's `{% … %}` or `{# … #}`. Jinja obeys tags in comments, so a tag may lie in a comment.
    TemplateTag,
}

impl Layout {
    /// The text of a token or an item. It may hold a password, so never print it.
    #[inline]
    pub fn text(&self, span: Span) -> &str {
        self.file.slice(span)
    }

    /// The tokens that overlap a span.
    pub fn tokens_in(&self, span: Span) -> &[RawToken] {
        let rest = &self.tokens[self.tokens.partition_point(|it| it.span.end <= span.start)..];
        &rest[..rest.partition_point(|it| it.span.start < span.end)]
    }

    /// The items that hold the byte at `offset`, outermost first.
    pub fn items_at(&self, offset: u32) -> impl DoubleEndedIterator<Item = &LayoutItem> {
        let started = &self.items[..self.items.partition_point(|it| it.span.start <= offset)];
        started.iter().filter(move |item| offset < item.span.end)
    }
}
