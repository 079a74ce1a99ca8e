//! Tells comments from code in a short stretch of a file, without building the file's layout.
//!
//! Each range must start at a token or at the start of a line.

use std::ops::Range;

use gglint_source::{SourceFile, Span};

use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexeme, Lexer, comment_body, directive_in};

/// A `--` or COMMENT comment.
#[derive(Clone, Copy)]
pub struct Comment<'a> {
    /// The text after the marker and any further dashes.
    pub body: &'a str,
    /// Whether the body starts with `gglint:`.
    pub is_directive: bool,
}

/// The comment on a line that holds nothing else.
pub fn comment_line(file: &SourceFile, line: u32) -> Option<Comment<'_>> {
    let first = lexemes(file, file.line_range(line)).next()?;
    let body = comment_body(&file.text[first.range()], first.kind)?.trim_end();
    Some(Comment { body, is_directive: directive_in(body).is_some() })
}

/// Whether a range holds anything but blanks, line ends and comments.
pub fn has_code(file: &SourceFile, range: Range<usize>) -> bool {
    lexemes(file, range).any(|lexeme| lexeme.kind != Kind::Comment)
}

/// Whether a span holds a comment of GoldenGate's or of a template.
pub fn has_comment(file: &SourceFile, span: Span) -> bool {
    lexemes(file, span.range()).any(|lexeme| {
        lexeme.kind == Kind::Comment
            || (lexeme.kind == Kind::Tag && file.text[lexeme.range()].starts_with("{#"))
    })
}

fn lexemes(file: &SourceFile, range: Range<usize>) -> impl Iterator<Item = Lexeme> {
    Lexer::new(&file.text, range, DEFAULT_MACRO_CHAR).filter(|lexeme| !lexeme.kind.is_space())
}
