//! The tokens of one statement, after expansion.

use std::rc::Rc;
use std::sync::Arc;

use gglint_names::{Text, same_ignoring_ascii_case};
use gglint_source::{SourceFile, Span};

use crate::lexer::Kind;
use crate::secrets::{self, MASK};

/// What separates a token from the previous token. Where several gaps meet, the widest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
    /// The gap holds a `&`, which continues the statement.
    Continued,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrecy {
    Public,
    /// A quoted text or a placeholder with a password somewhere in it.
    Partial,
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token {
    pub span: Span,
    /// An index into [`Texts`].
    pub file: u32,
    pub kind: Kind,
    pub gap: Gap,
    pub secrecy: Secrecy,
}

/// The span from the first token to the last token of the same origin. A span cannot reach from a
/// macro's body into its argument.
#[inline]
pub(crate) fn span_of(tokens: &[Token]) -> Span {
    let (first, last) = (tokens[0].span, tokens[tokens.len() - 1].span);
    if last.origin == first.origin {
        return first.to(last);
    }
    let last = tokens.iter().rfind(|last| last.span.origin == first.origin);
    last.map_or(first, |last| first.to(last.span))
}

/// The files that tokens come from, the root first. Each macro call clones one, and all threads share
/// a library of macros, so the `Rc` keeps them from fighting over one counter.
#[expect(clippy::redundant_allocation, reason = "the inner counter is shared between threads")]
pub(crate) struct Texts(pub Vec<Rc<Arc<SourceFile>>>);

impl Texts {
    /// The token's text, unmasked. It may be a password, so never put it in the tree or in a
    /// message.
    #[inline]
    pub fn raw(&self, token: &Token) -> &str {
        self.0[token.file as usize].slice(token.span)
    }

    /// The same as [`Self::raw`], without the cost of finding where characters start.
    #[inline(always)]
    pub fn bytes(&self, token: &Token) -> &[u8] {
        &self.0[token.file as usize].text.as_bytes()[token.span.range()]
    }

    /// Whether `token` is this keyword, in any letter case.
    #[inline(always)]
    pub fn is(&self, token: &Token, keyword: &str) -> bool {
        (token.span.end - token.span.start) as usize == keyword.len()
            && same_ignoring_ascii_case(self.bytes(token), keyword)
    }

    /// The token's text, with passwords masked.
    #[inline]
    pub fn text(&self, token: &Token) -> Text {
        match token.secrecy {
            Secrecy::Public => Text::new(self.raw(token)),
            Secrecy::Partial => secrets::redacted(self.raw(token)).into(),
            Secrecy::Whole => Text::const_new(MASK),
        }
    }

    /// The text between the quotes.
    pub fn unquoted(&self, token: &Token) -> Text {
        let mut inside = self.raw(token).chars();
        inside.next();
        inside.next_back();
        match token.secrecy {
            Secrecy::Public => Text::new(inside.as_str()),
            Secrecy::Partial => secrets::redacted(inside.as_str()).into(),
            Secrecy::Whole => Text::const_new(MASK),
        }
    }

    /// Joins adjacent tokens into one value, with passwords masked.
    #[inline]
    pub fn joined(&self, tokens: &[Token]) -> Text {
        let mut text = self.text(&tokens[0]);
        for pair in tokens.windows(2) {
            if pair.iter().any(|token| token.secrecy != Secrecy::Whole) {
                text.push_str(&self.text(&pair[1]));
            }
        }
        text
    }

    /// The token's text for a message: masked, shortened and in backquotes.
    pub fn shown(&self, token: &Token) -> String {
        shown(&self.text(token))
    }
}

pub(crate) fn shown(text: &str) -> String {
    let short: String = text.chars().take_while(|c| !c.is_control()).take(60).collect();
    format!("`{short}{}`", if short.len() < text.len() { "…" } else { "" })
}
