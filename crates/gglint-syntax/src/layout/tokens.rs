//! Tokens as they are written, before macros and includes are expanded.

use gglint_source::{SourceFile, Span};

use crate::lexer::{Kind, Lexer};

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
    /// A run of spaces and tabs, pasted no-break spaces among them. Only a layout has these tokens.
    Blank,
    /// One `\n`, `\r\n` or `\r`. Only a layout has these tokens.
    LineEnd,
    /// A password, whatever signs it holds. Only a layout has these tokens. Other tokens can hold a
    /// password too, so use [`crate::Masked`] for text that is shown.
    Password,
}

impl RawKind {
    /// Whether the token is a blank, a line end or a comment.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Blank | Self::LineEnd | Self::Comment)
    }

    pub(crate) fn of(kind: Kind, text: &str) -> Self {
        match kind {
            Kind::Comment => Self::Comment,
            Kind::Word if text.bytes().all(|byte| byte.is_ascii_digit()) => Self::Number,
            Kind::Word => Self::Word,
            Kind::String | Kind::Curly => Self::String,
            Kind::Quoted => Self::QuotedName,
            Kind::Function => Self::Function,
            Kind::Macro if text.len() > 1 => Self::MacroName,
            Kind::Placeholder | Kind::Tag => Self::Placeholder,
            _ => Self::Punctuation,
        }
    }
}

/// Streams a file's tokens from the lexer alone, with comments but without blanks and line ends.
pub fn raw_tokens(file: &SourceFile) -> impl Iterator<Item = RawToken> {
    let mut lexer = Lexer::whole(&file.text);
    std::iter::from_fn(move || {
        let lexeme = lexer.find(|lexeme| !lexeme.kind.is_space())?;
        if lexer.is(lexeme, "MACROCHAR") {
            lexer.macro_char = lexer.declared_macro_char().unwrap_or(lexer.macro_char);
        }
        let kind = RawKind::of(lexeme.kind, lexer.slice(lexeme));
        Some(RawToken { span: file.span(lexeme.range()), kind })
    })
}
