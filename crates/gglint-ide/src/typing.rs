//! The statement that is being typed, up to the cursor. It is seldom valid yet, so this goes by its
//! words and not by its tree.

use gglint_names::is_one_of;
use gglint_source::{SourceFile, Span};
use gglint_syntax::{RawKind, raw_tokens};

use super::View;

#[derive(Debug)]
pub struct Typing<'a> {
    /// The finished words, with `(`, `)`, `,` and `=` as words. They may hold a password.
    pub words: Vec<&'a str>,
    /// The word that ends at the cursor. It is empty after a blank or a separator.
    pub prefix: &'a str,
    pub prefix_span: Span,
    /// The comment that the cursor is in, up to the cursor.
    pub comment: Option<&'a str>,
}

/// A parenthesis that is open at the cursor.
pub struct Open {
    /// The position of the `(` among the words.
    pub at: usize,
    pub commas: usize,
}

impl<'a> Typing<'a> {
    pub fn at(view: View<'a>, offset: u32) -> Self {
        let start = known_start(view, offset) as usize;
        let text = &view.file.text[start..offset as usize];
        let (mut words, mut word, mut comment) = (Vec::<&str>::new(), 0..0, None);
        let (mut previous_end, mut is_continued, mut depth) = (0, false, 0_usize);
        let piece = SourceFile::new(view.file.path.clone(), text);
        let tokens = raw_tokens(&piece).map(|token| (token.span.range(), Some(token.kind)));
        // The cursor comes last, as an empty token, to end what a blank or a line end has ended.
        for (range, kind) in tokens.chain([(text.len()..text.len(), None)]) {
            let (gap, token) = (&text[previous_end..range.start], &text[range.clone()]);
            let is_separator = matches!(token, "(" | ")" | "," | "=" | ";" | "&");
            let is_operator =
                kind == Some(RawKind::Punctuation) && depth > 0 && "+-/<>".contains(token);
            let is_apart = is_separator || is_operator || kind == Some(RawKind::Comment);
            if !word.is_empty() && (!gap.is_empty() || is_apart) {
                words.push(&text[std::mem::take(&mut word)]);
            }
            let starts_with =
                |any: &[&str]| words.first().is_some_and(|first| is_one_of(first, any));
            let has_new_line = gap.contains(['\n', '\r']);
            let has_ended = match starts_with(&["MACRO"]) {
                true => words.last().is_some_and(|last| is_one_of(last, &["BEGIN"])),
                false => {
                    has_new_line && !is_continued && depth == 0 && !starts_with(&["MAP", "TABLE"])
                }
            };
            if has_ended || token == ";" {
                (words, depth) = (Vec::new(), 0);
            }
            is_continued = token == "&" || (is_continued && kind == Some(RawKind::Comment));
            match (token, kind) {
                (_, None) => comment = comment.filter(|_| !has_new_line),
                (_, Some(RawKind::Comment)) => comment = Some(&text[range.start..]),
                (";" | "&", _) => comment = None,
                _ if is_apart => {
                    depth = (depth + usize::from(token == "("))
                        .saturating_sub(usize::from(token == ")"));
                    words.push(token);
                    comment = None;
                }
                _ => {
                    (word, comment) =
                        (if word.is_empty() { range.start } else { word.start }..range.end, None)
                }
            }
            previous_end = range.end;
        }
        let prefix_span = view.file.span(offset as usize - word.len()..offset as usize);
        Self { words, prefix: &text[word], prefix_span, comment }
    }

    /// Outermost first.
    pub fn open_parentheses(&self) -> Vec<Open> {
        let mut open = Vec::new();
        for (at, &word) in self.words.iter().enumerate() {
            match (word, open.last_mut()) {
                ("(", _) => open.push(Open { at, commas: 0 }),
                (")", _) => _ = open.pop(),
                (",", Some(Open { commas, .. })) => *commas += 1,
                _ => {}
            }
        }
        open
    }

    /// The word before a parenthesis: an option, a function or a macro.
    pub fn owner(&self, open: &Open) -> &'a str {
        open.at.checked_sub(1).map_or("", |at| self.words[at])
    }
}

/// The start of the last statement on an earlier line, so that a large file is not read from its
/// top. The parser may take a half-typed word on this line for a new statement.
fn known_start(view: View, offset: u32) -> u32 {
    let line_start = view.file.line_range(view.file.line_of(offset)).start as u32;
    let keywords = view.model.parsed.statements.iter().map(|statement| statement.span);
    let earlier = keywords.filter(|span| span.file == view.file.id && span.start < line_start);
    earlier.map(|span| span.start).max().unwrap_or(0)
}
