//! Semantic tokens. Keywords are contextual, so the tree says which words are keywords.

use gglint_names::is_one_of;
use gglint_source::Span;
use gglint_syntax::{RawKind, raw_tokens};

use super::cursor::{self, Item};
use super::{FileView, overlaps};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Comment,
    Keyword,
    String,
    Number,
    Function,
    Macro,
    Table,
    Column,
    Placeholder,
}

/// The keywords that have no span in the syntax tree, and so are recognised by their spelling.
const KEYWORDS_NOT_IN_TREE: [&str; 11] = [
    "TARGET",
    "AND",
    "OR",
    "NOT",
    "MACRO",
    "MACROCHAR",
    "PARAMS",
    "BEGIN",
    "END",
    "INCLUDE",
    "OBEY",
];

/// The tokens in a range, in order. No token spans lines.
pub fn within(view: FileView, range: Span) -> Vec<(Span, Kind)> {
    let (file, mut all) = (view.file, Vec::new());
    let mut meanings = meanings(view, range).into_iter().peekable();
    let tokens = raw_tokens(file).take_while(|token| token.span.start < range.end);
    for token in tokens.filter(|token| token.span.end > range.start) {
        while meanings.next_if(|(span, _)| span.end <= token.span.start).is_some() {}
        let meaning = meanings.peek().filter(|(span, _)| span.contains(token.span));
        let kind = match (token.kind, meaning) {
            (RawKind::Comment, _) => Kind::Comment,
            (RawKind::Function, _) => Kind::Function,
            (RawKind::MacroName, _) => Kind::Macro,
            (RawKind::Placeholder, _) => Kind::Placeholder,
            (RawKind::String, _) => Kind::String,
            (_, Some(&(_, kind))) => kind,
            (RawKind::QuotedName, _) => Kind::String,
            (RawKind::Number, _) => Kind::Number,
            (RawKind::Word, _) if is_one_of(file.slice(token.span), &KEYWORDS_NOT_IN_TREE) => {
                Kind::Keyword
            }
            _ => continue,
        };
        match all.last_mut() {
            // The parts and dots of a name are one token.
            Some((Span { end, .. }, Kind::Table))
                if kind == Kind::Table && *end == token.span.start =>
            {
                *end = token.span.end;
            }
            _ if kind == Kind::Placeholder => {
                let lines = file.line_of(token.span.start)..=file.line_of(token.span.end);
                let (start, end) = (token.span.start as usize, token.span.end as usize);
                let parts = lines
                    .map(|line| file.line_range(line))
                    .map(|line| line.start.max(start)..line.end.min(end));
                all.extend(
                    parts.filter(|part| !part.is_empty()).map(|part| (file.span(part), kind)),
                );
            }
            _ => all.push((token.span, kind)),
        }
    }
    all
}

/// The keywords, tables and columns in a range, in order.
fn meanings(view: FileView, range: Span) -> Vec<(Span, Kind)> {
    let (model, mut all) = (view.model, Vec::new());
    let has_macro = model.parsed.macros.iter().any(|definition| overlaps(definition.body, range));
    for (position, statement) in model.parsed.statements.iter_enumerated() {
        if !has_macro && !overlaps(statement.span, range) {
            continue;
        }
        cursor::items(model, position, &mut |span, item| {
            let kind = match item {
                Item::Entry(_) if span != statement.keyword.span => return,
                Item::Table { .. } => Kind::Table,
                Item::Column { .. } => Kind::Column,
                _ => Kind::Keyword,
            };
            all.extend(overlaps(span, range).then_some((span, kind)));
        });
    }
    // A function's keyword also parses as a column name. `Keyword` sorts first, so it wins.
    all.sort_by_key(|&(span, kind)| (span.start, kind as u8));
    all
}
