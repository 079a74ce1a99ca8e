//! Turns what the reader recorded about one file into its [`Layout`].
//!
//! The reader reports items, and only the tokens that the lexer would cut differently by itself,
//! such as a password that holds `--`. The lexer supplies all the tokens between those.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use gglint_source::SourceFile;

use super::{Layout, LayoutItem, LayoutKind, RawKind, RawToken};
use crate::MacroDefinition;
use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexer};

pub(crate) struct LayoutBuilder {
    file: Arc<SourceFile>,
    items: Vec<LayoutItem>,
    /// The tokens that override the lexer. An empty token only marks a place where tokens must end.
    overrides: Vec<RawToken>,
    /// Each macro character with the offset from which it holds, in order.
    macro_chars: Vec<(usize, u8)>,
}

impl LayoutBuilder {
    pub fn new(file: Arc<SourceFile>) -> Self {
        let macro_chars = vec![(0, DEFAULT_MACRO_CHAR)];
        Self { file, items: Vec::new(), overrides: Vec::new(), macro_chars }
    }

    pub fn add_item(&mut self, kind: LayoutKind, range: Range<usize>) {
        if !range.is_empty() {
            self.items.push(LayoutItem { span: self.file.span(range), kind });
        }
    }

    pub fn add_token(&mut self, kind: RawKind, range: Range<usize>) {
        self.overrides.push(RawToken { span: self.file.span(range), kind });
    }

    /// Keeps any token from reaching across this offset.
    pub fn add_boundary(&mut self, offset: usize) {
        self.add_token(RawKind::Blank, offset..offset);
    }

    pub fn set_macro_char(&mut self, offset: usize, character: u8) {
        if self.macro_chars.last().is_some_and(|&(last, old)| last <= offset && old != character) {
            self.macro_chars.push((offset, character));
        }
    }

    pub fn macro_char_at(&self, offset: usize) -> u8 {
        self.macro_chars[self.macro_chars.partition_point(|&(from, _)| from <= offset) - 1].1
    }

    pub fn build(mut self, macros: Vec<MacroDefinition>, is_complete: bool) -> Layout {
        let tokens = self.all_tokens();
        Layout { items: merged(self.items), file: self.file, tokens, macros, is_complete }
    }

    fn all_tokens(&mut self) -> Vec<RawToken> {
        self.add_boundary(self.file.text.len());
        let mut overrides = std::mem::take(&mut self.overrides);
        overrides.sort_by_key(|token| (token.span.start, token.kind != RawKind::Password));
        // A token takes about four bytes, so the list seldom has to grow.
        let (mut tokens, mut done) = (Vec::with_capacity(self.file.text.len() / 3), 0);
        for token in overrides {
            let range = token.span.range();
            // A macro's argument is reported once for each use, and the first report wins.
            if range.start >= done {
                self.lex(done..range.start, &mut tokens);
                tokens.extend((!range.is_empty()).then_some(token));
                done = range.end;
            }
        }
        tokens
    }

    fn lex(&mut self, range: Range<usize>, tokens: &mut Vec<RawToken>) {
        let file = self.file.clone();
        let mut lexer = Lexer::new(&file.text, range.clone(), self.macro_char_at(range.start));
        let mut done = range.start;
        while let Some(lexeme) = lexer.next_inline() {
            if !lexeme.kind.is_space() {
                push_spaces(&file, done..lexeme.start, tokens);
                let kind = RawKind::of(lexeme.kind, lexer.slice(lexeme));
                tokens.push(RawToken { span: file.span(lexeme.range()), kind });
                done = lexeme.end;
            }
            if lexeme.kind == Kind::Tag {
                self.add_item(LayoutKind::TemplateTag, lexeme.range());
            }
            if self.macro_chars.len() > 1 {
                lexer.macro_char = self.macro_char_at(lexeme.end);
            }
        }
        push_spaces(&file, done..range.end, tokens);
    }
}

/// Cuts white space into single line ends and runs of blanks.
#[inline]
fn push_spaces(file: &SourceFile, mut range: Range<usize>, tokens: &mut Vec<RawToken>) {
    while !range.is_empty() {
        let text = &file.text.as_bytes()[range.clone()];
        // The runs are too short for `memchr` to pay.
        let (kind, len) = match text.iter().take_while(|it| !matches!(it, b'\r' | b'\n')).count() {
            0 => (RawKind::LineEnd, if text.starts_with(b"\r\n") { 2 } else { 1 }),
            len => (RawKind::Blank, len),
        };
        tokens.push(RawToken { span: file.span(range.start..range.start + len), kind });
        range.start += len;
    }
}

/// Sorts the items, widens each statement to the whole of the macro calls that it overlaps, and
/// joins the statements that then share text.
fn merged(mut items: Vec<LayoutItem>) -> Vec<LayoutItem> {
    let order = |item: &LayoutItem| (item.span.start, Reverse(item.span.end), item.kind);
    items.sort_unstable_by_key(order);
    let is_part =
        |item: &&LayoutItem| matches!(item.kind, LayoutKind::Statement | LayoutKind::MacroCall);
    let mut groups: Vec<_> = items.iter().filter(is_part).copied().collect();
    groups.dedup_by(|next, group| {
        let overlaps = next.span.start < group.span.end;
        if overlaps {
            group.span.end = group.span.end.max(next.span.end);
            group.kind = group.kind.min(next.kind);
        }
        overlaps
    });
    items.retain(|item| item.kind != LayoutKind::Statement);
    items.extend(groups.into_iter().filter(|group| group.kind == LayoutKind::Statement));
    items.sort_unstable_by_key(order);
    items.dedup();
    items
}
