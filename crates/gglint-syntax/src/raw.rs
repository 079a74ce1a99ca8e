//! A file's tokens as they are written, for an editor.

use gglint_source::{SourceFile, Span};

use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawToken {
    pub span: Span,
    pub kind: RawKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawKind {
    Comment,
    Word,
    Number,
    /// `'text'`
    String,
    /// `"text"`
    QuotedName,
    /// `@NAME`
    Function,
    /// A macro or a macro's parameter, with the macro character.
    MacroName,
    /// A template's value, tag or comment. It may cover several lines.
    Placeholder,
    Punctuation,
}

/// Whether a comment stands within a span that starts at a token or at the start of a line.
pub fn has_comment(file: &SourceFile, span: Span) -> bool {
    Lexer::new(&file.text, span.range(), DEFAULT_MACRO_CHAR).any(|lexeme| {
        lexeme.kind == Kind::Comment
            || (lexeme.kind == Kind::Tag && file.text[lexeme.range()].starts_with("{#"))
    })
}

/// In order, unexpanded and with comments. Blanks and line ends are left out.
pub fn raw_tokens(file: &SourceFile) -> impl Iterator<Item = RawToken> {
    let mut lexer = Lexer::whole(&file.text);
    std::iter::from_fn(move || {
        let lexeme = lexer.find(|lexeme| !matches!(lexeme.kind, Kind::Newline | Kind::OddSpace))?;
        let text = lexer.slice(lexeme);
        if lexer.is(lexeme, "MACROCHAR") {
            lexer.macro_char = lexer.declared_macro_char().unwrap_or(lexer.macro_char);
        }
        let kind = match lexeme.kind {
            Kind::Comment => RawKind::Comment,
            Kind::Word if text.bytes().all(|byte| byte.is_ascii_digit()) => RawKind::Number,
            Kind::Word => RawKind::Word,
            Kind::String | Kind::Curly => RawKind::String,
            Kind::Quoted => RawKind::QuotedName,
            Kind::Function => RawKind::Function,
            Kind::Macro if text.len() > 1 => RawKind::MacroName,
            Kind::Placeholder | Kind::Tag => RawKind::Placeholder,
            _ => RawKind::Punctuation,
        };
        Some(RawToken { span: file.span(lexeme.range()), kind })
    })
}
