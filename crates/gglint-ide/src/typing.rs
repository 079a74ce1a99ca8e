//! The statement that is being typed, up to the cursor. Such a statement is seldom valid yet, so
//! completion and signature help read its words from the layout, not from the tree.

use gglint_rules::edits::outside_macros;
use gglint_source::Span;
use gglint_syntax::{Layout, LayoutKind, RawKind};

use super::FileView;

/// The reader gets this text in place of all that follows the cursor. The letter shows which
/// statement a word at the cursor would belong to, and the `;` tells the reader that an unfinished
/// TABLE or MAP is going to end.
const PROBE: &str = "x;";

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
pub struct OpenParenthesis {
    /// The position of the `(` among the words.
    pub at: usize,
    pub commas: usize,
}

impl<'a> Typing<'a> {
    pub fn at(view: FileView<'a>, offset: u32) -> Self {
        let (start, offset) = (restart_point(view, offset) as usize, offset as usize);
        let typed = &view.file.text[start..offset];
        let head = format!("MACROCHAR {}\n", macro_char(view));
        let is_parameter = |name: &str| gglint_catalog::parameter(name).is_some();
        let layout = Layout::of_text(format!("{head}{typed}{PROBE}"), is_parameter);
        let cursor = (head.len() + typed.len()) as u32;
        let in_typed = |offset: u32| (offset.min(cursor) as usize).saturating_sub(head.len());

        let (mut words, mut word, mut depth) = (Vec::new(), 0..0, 0_usize);
        for token in layout.tokens_in(statement_before(&layout, cursor)) {
            let range = in_typed(token.span.start)..in_typed(token.span.end);
            let text = &typed[range.clone()];
            let is_tag = text.starts_with("{%") || text.starts_with("{#");
            let is_dropped = token.kind.is_trivia() || is_tag || matches!(text, ";" | "&");
            let is_sign = matches!(text, "(" | ")" | "," | "=")
                || (depth > 0 && matches!(text, "+" | "-" | "/" | "<" | ">" | "<>"));
            if !is_dropped && !is_sign {
                word = if word.is_empty() { range } else { word.start..range.end };
                continue;
            }
            words.extend(Some(&typed[std::mem::take(&mut word)]).filter(|it| !it.is_empty()));
            words.extend(is_sign.then_some(text));
            depth = (depth + usize::from(text == "(")).saturating_sub(usize::from(text == ")"));
        }
        let at_cursor = layout.tokens_in(layout.file.span(cursor as usize..cursor as usize + 1));
        let comment = at_cursor.iter().find(|token| token.kind == RawKind::Comment);
        Self {
            words,
            prefix_span: view.file.span(offset - word.len()..offset),
            prefix: &typed[word],
            comment: comment.map(|token| &typed[in_typed(token.span.start)..]),
        }
    }

    /// The parentheses that are open at the cursor, outermost first.
    pub fn open_parentheses(&self) -> Vec<OpenParenthesis> {
        let mut open = Vec::new();
        for (at, &word) in self.words.iter().enumerate() {
            match (word, open.last_mut()) {
                ("(", _) => open.push(OpenParenthesis { at, commas: 0 }),
                (")", _) => _ = open.pop(),
                (",", Some(OpenParenthesis { commas, .. })) => *commas += 1,
                _ => {}
            }
        }
        open
    }

    /// The word before a parenthesis: an option, a function or a macro.
    pub fn owner(&self, open: &OpenParenthesis) -> &'a str {
        open.at.checked_sub(1).map_or("", |at| self.words[at])
    }
}

/// The character that starts the names of the process's macros.
pub fn macro_char(view: FileView) -> char {
    view.model.parsed.macros.last().and_then(|it| it.name.chars().next()).unwrap_or('#')
}

/// The text from the start of the statement at the cursor up to the cursor. Outside any statement,
/// the innermost other item takes its place, such as an include or a macro's heading.
fn statement_before(layout: &Layout, cursor: u32) -> Span {
    let statement = layout.items_at(cursor).find(|item| item.kind == LayoutKind::Statement);
    let item = statement.or_else(|| layout.items_at(cursor).next_back());
    layout.file.span(item.map_or(cursor, |item| item.span.start) as usize..cursor as usize)
}

/// Where reading can start, so that a large file is not read from its top: the last statement or
/// macro definition that starts on an earlier line. A statement on the cursor's own line will not
/// do, because the parser may have taken a half-typed option for a new statement.
fn restart_point(view: FileView, offset: u32) -> u32 {
    let (file, parsed) = (view.file, &view.model.parsed);
    let line_start = file.line_range(file.line_of(offset)).start as u32;
    let definitions = || parsed.macros.iter().map(|definition| definition.span);
    let statements = parsed.statements.iter().map(|it| outside_macros(parsed, it.span));
    let earlier =
        statements.chain(definitions()).filter(|it| it.file == file.id && it.start < line_start);
    let start = earlier.map(|span| span.start).max().unwrap_or(0);
    // The tree has a statement for the body of a macro that is never closed.
    definitions().find(|it| it.touches(file.id, start)).map_or(start, |it| it.start)
}
