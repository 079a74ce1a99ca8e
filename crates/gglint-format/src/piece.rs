//! Cuts one statement into the pieces that white space may stand between.

use gglint_source::Span;
use gglint_syntax::{Layout, LayoutItem, LayoutKind, RawKind, RawToken};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A word or a function's name.
    Word,
    Number,
    Quoted,
    Password,
    Open,
    Close,
    Comma,
    Semicolon,
    Ampersand,
    /// Any other punctuation.
    Sign,
    Comment,
    /// A macro call with its arguments.
    Call,
}

/// How a list in parentheses is laid out when its statement takes several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListStyle {
    /// Each line takes as many items as fit.
    Filled,
    /// Each item gets a line, unless the whole list fits on one.
    Stacked,
    AlwaysStacked,
}

/// A token, a macro call, or a comma to be added, whose span is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub span: Span,
    pub kind: Kind,
    /// The author left no white space before it.
    pub touches: bool,
    pub is_keyword: bool,
    /// It is an operator or an `=` that gets a blank on each side.
    pub is_operator: bool,
    /// It starts an option, a column or an entry, so one comma goes before it.
    pub starts_item: bool,
    /// It is the TARGET of the statement.
    pub is_target: bool,
    /// It is AND or OR, which may start a line.
    pub is_connective: bool,
    /// It ends a list in which a last comma means nothing.
    pub ends_list: bool,
    /// The style of the list that this `(` opens.
    pub style: ListStyle,
    /// A blank goes before it, unless it starts a line.
    pub has_space: bool,
    /// Its indentation, if it starts a line.
    pub indent: Option<usize>,
}

impl Piece {
    pub fn new(span: Span, kind: Kind, touches: bool) -> Self {
        Self {
            span,
            kind,
            touches,
            is_keyword: false,
            is_operator: false,
            starts_item: false,
            is_target: false,
            is_connective: false,
            ends_list: false,
            style: ListStyle::Filled,
            has_space: false,
            indent: None,
        }
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Comment | Kind::Ampersand)
    }
}

/// Fills `pieces`. Gives `None` if the statement holds something that must stay as it is. `inner`
/// are the items inside the statement.
pub(crate) fn cut(
    layout: &Layout,
    tokens: &[RawToken],
    inner: &[LayoutItem],
    pieces: &mut Vec<Piece>,
) -> Option<()> {
    inner.iter().all(|it| it.kind == LayoutKind::MacroCall).then_some(())?;
    let (mut calls, mut done) = (inner.iter().map(|it| it.span).peekable(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if token.span.start < done {
            (token.kind != RawKind::Placeholder).then_some(())?;
            continue;
        }
        while calls.next_if(|call| call.start < token.span.start).is_some() {}
        let call = calls.next_if(|call| call.start == token.span.start);
        let (span, text) = (call.unwrap_or(token.span), layout.text(token.span));
        let kind = match token.kind {
            _ if call.is_some() => Kind::Call,
            RawKind::LineEnd => continue,
            RawKind::Blank if text.bytes().all(|it| matches!(it, b' ' | b'\t')) => continue,
            RawKind::Blank | RawKind::Placeholder | RawKind::MacroName => return None,
            RawKind::Comment => Kind::Comment,
            // GoldenGate may take the rest of the line for a comment, even where gglint does not.
            RawKind::Word if text.eq_ignore_ascii_case("COMMENT") => return None,
            RawKind::Word | RawKind::Function => Kind::Word,
            RawKind::Number => Kind::Number,
            RawKind::String | RawKind::QuotedName if text.contains(['\r', '\n']) => return None,
            RawKind::String | RawKind::QuotedName => Kind::Quoted,
            RawKind::Password | RawKind::Punctuation if text.contains("--") => return None,
            RawKind::Password => Kind::Password,
            RawKind::Punctuation => match text {
                "(" => Kind::Open,
                ")" => Kind::Close,
                "," => Kind::Comma,
                ";" if at + 1 == tokens.len() => Kind::Semicolon,
                "&" if ends_line(&tokens[at + 1..]) => Kind::Ampersand,
                "&" | ";" => return None,
                _ if !text.is_ascii() || text.contains(['\r', '\n']) => return None,
                _ => Kind::Sign,
            },
        };
        pieces.push(Piece::new(span, kind, span.start == done));
        done = span.end;
    }
    Some(())
}

fn ends_line(rest: &[RawToken]) -> bool {
    rest.iter().find(|it| it.kind != RawKind::Blank).is_some_and(|it| it.kind.is_trivia())
}
