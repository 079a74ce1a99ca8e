//! Goes through a file's items, and tidies the white space between them.

use std::ops::Range;

use gglint_source::{OriginId, Span};
use gglint_syntax::{
    Layout, LayoutItem, LayoutKind, Masked, Parsed, RawKind, RawToken, Statement, SyntaxErrorKind,
    raw_tokens,
};

use crate::statement::StatementFormatter;
use crate::{Edit, Formatting};

/// The most line ends in a row, which leaves one empty line.
const MAX_LINE_ENDS: usize = 2;

/// Formats the statements that `range` touches, and the white space that it holds. The layout and
/// the parse come from [`Layout::with_parse`].
pub fn format(layout: &Layout, parsed: &Parsed, width: usize, range: Range<usize>) -> Formatting {
    if !layout.is_complete {
        return Formatting { left_alone: parsed.statements.len(), ..Formatting::default() };
    }
    let own = |span: &Span| span.file == layout.file.id;
    let errors = parsed.errors.iter().filter(|it| it.kind != SyntaxErrorKind::IncludeNotFound);
    let mut errors: Vec<_> = errors.map(|it| it.span).filter(own).map(Span::range).collect();
    errors.sort_unstable_by_key(|it| it.start);
    let mut statements: Vec<_> =
        parsed.statements.iter().filter(|it| it.keyword.span.origin == OriginId::ROOT).collect();
    statements.sort_by_key(|it| it.span.start);
    let mut formatter = FileFormatter {
        layout,
        has_tags: layout.items.iter().any(|it| it.kind == LayoutKind::TemplateTag),
        statement: StatementFormatter::new(layout, width),
        statements,
        errors,
        range,
        changes: Vec::new(),
        left_alone: 0,
    };
    formatter.run();
    formatter.finish(parsed)
}

/// What stands beside a run of white space.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbour {
    /// The start or the end of the file.
    Edge,
    Formatted,
    Comment,
    /// A comment after code, or one that goes on from such a comment and may be aligned with it.
    SideComment,
    /// Text that stays as it is written.
    Kept,
}

/// Edits that are made together or not at all.
struct Change {
    statement: Option<Span>,
    edits: Vec<Edit>,
}

struct FileFormatter<'a> {
    layout: &'a Layout,
    /// Jinja gives meaning to the white space beside its tags, and authors indent by them.
    has_tags: bool,
    statement: StatementFormatter<'a>,
    /// The statements that start in the file's own text, in order.
    statements: Vec<&'a Statement>,
    errors: Vec<Range<usize>>,
    range: Range<usize>,
    changes: Vec<Change>,
    left_alone: usize,
}

fn is_space(token: &RawToken) -> bool {
    matches!(token.kind, RawKind::Blank | RawKind::LineEnd)
}

impl<'a> FileFormatter<'a> {
    fn run(&mut self) {
        let (tokens, mut items) = (&self.layout.tokens[..], &self.layout.items[..]);
        let (mut at, mut before) = (0, Neighbour::Edge);
        loop {
            let start = at + tokens[at..].iter().take_while(|it| is_space(it)).count();
            let (space, place) = (&tokens[at..start], self.changes.len());
            let Some(first) = tokens.get(start) else {
                return self.changes.extend(self.space(before, space, Neighbour::Edge, ""));
            };
            // An item may start inside a token, as a tag in a comment does, and may overlap the next.
            let (mut end, mut count) = (first.span.end, 0);
            while let Some(item) = items.get(count).filter(|it| it.span.start < end) {
                (end, count) = (end.max(item.span.end), count + 1);
            }
            at = start + tokens[start..].iter().take_while(|it| it.span.start < end).count();
            let line_ends = space.iter().filter(|it| it.kind == RawKind::LineEnd).count();
            let next = match items.split_off(..count).unwrap_or_default() {
                [] if first.kind != RawKind::Comment => Neighbour::Kept,
                [] => match (before, line_ends) {
                    (Neighbour::Edge, _) => Neighbour::Comment,
                    (_, 0) | (Neighbour::SideComment | Neighbour::Kept, 1) => {
                        Neighbour::SideComment
                    }
                    _ => Neighbour::Comment,
                },
                [item, inner @ ..] => {
                    let rest = tokens[at..].iter().find(|it| it.kind != RawKind::Blank);
                    // Whether GoldenGate reads two statements on a line as gglint does is unknown.
                    let is_alone = (line_ends > 0 || before == Neighbour::Edge)
                        && rest.is_none_or(|it| it.kind.is_trivia())
                        && item.span.range() == (first.span.start as usize..end as usize);
                    let margin =
                        space.last().filter(|it| self.has_tags && it.kind == RawKind::Blank);
                    let margin = margin.map_or("", |it| self.layout.text(it.span));
                    match is_alone {
                        true => self.item(item, inner, &tokens[start..at], margin),
                        false => {
                            self.left_alone += usize::from(item.kind == LayoutKind::Statement);
                            Neighbour::Kept
                        }
                    }
                }
            };
            if let Some(change) = self.space(before, space, next, self.layout.text(first.span)) {
                self.changes.insert(place, change);
            }
            before = next;
        }
    }

    fn item(
        &mut self,
        item: &LayoutItem,
        inner: &[LayoutItem],
        tokens: &[RawToken],
        margin: &str,
    ) -> Neighbour {
        let (span, mut edits) = (item.span, Vec::new());
        let is_sound = !overlaps_any(&self.errors, span.start as usize..span.end as usize + 1);
        let is_wanted =
            self.range.start < span.end as usize && self.range.end > span.start as usize;
        let mut neighbour = Neighbour::Kept;
        match item.kind {
            LayoutKind::Statement if inner.first().is_some_and(|call| call.span == span) => {}
            LayoutKind::Statement => {
                let statement = self.only_statement(span).filter(|_| is_sound);
                let formatted =
                    statement.and_then(|it| self.statement.edits(it, tokens, inner, margin));
                match formatted {
                    Some(found) => (edits, neighbour) = (found, Neighbour::Formatted),
                    None => self.left_alone += 1,
                }
            }
            LayoutKind::Include | LayoutKind::MacroChar if is_sound => {
                edits.extend(tokens.first().and_then(|word| self.capitals(word)));
                let blank = tokens.get(1).filter(|it| it.kind == RawKind::Blank);
                edits.extend(blank.and_then(|it| self.replacement(it.span, " ".to_owned())));
                neighbour = Neighbour::Formatted;
            }
            LayoutKind::MacroDefinition if is_sound => edits = self.macro_keywords(span, tokens),
            _ => {}
        }
        if is_wanted && !edits.is_empty() {
            let statement = (item.kind == LayoutKind::Statement).then_some(span);
            self.changes.push(Change { statement, edits });
        }
        neighbour
    }

    /// The statement of an item, unless a macro call or a template makes several of it.
    fn only_statement(&self, item: Span) -> Option<&'a Statement> {
        let first = self.statements.partition_point(|it| it.span.start < item.start);
        let mut inside = self.statements[first..].iter().take_while(|it| it.span.start < item.end);
        inside.next().copied().filter(|it| it.span == item && inside.next().is_none())
    }

    /// Puts MACRO, PARAMS, BEGIN and END in capitals. The body stays as it is, because only the
    /// place of each call decides whether a word in it is a keyword or a name.
    fn macro_keywords(&self, span: Span, tokens: &[RawToken]) -> Vec<Edit> {
        let macros = &self.layout.macros;
        let at = macros.partition_point(|it| it.span.start < span.start);
        let Some(body) = macros.get(at).filter(|it| span.contains(it.body)).map(|it| it.body)
        else {
            return Vec::new();
        };
        let is_keyword = |token: &&RawToken| {
            let text = self.layout.text(token.span);
            !body.contains(token.span)
                && ["MACRO", "PARAMS", "BEGIN", "END"]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(text))
        };
        tokens.iter().filter(is_keyword).filter_map(|word| self.capitals(word)).collect()
    }

    fn capitals(&self, word: &RawToken) -> Option<Edit> {
        let text = self.layout.text(word.span).to_ascii_uppercase();
        (word.kind == RawKind::Word && self.layout.text(word.span) != text)
            .then_some((word.span, text))
    }

    /// An edit of white space. A pasted no-break space is a finding, so it is not replaced.
    fn replacement(&self, span: Span, new: String) -> Option<Edit> {
        let old = self.layout.text(span);
        (old != new && old.bytes().all(|it| b" \t\r\n".contains(&it))).then_some((span, new))
    }

    /// Tidies the white space between two items. `next_text` is the first token after it.
    fn space(
        &self,
        before: Neighbour,
        space: &[RawToken],
        next: Neighbour,
        next_text: &str,
    ) -> Option<Change> {
        use Neighbour::{Comment, Edge, Formatted, Kept};
        let (file, text) = (&self.layout.file, |token: &RawToken| self.layout.text(token.span));
        let span = match (space, next) {
            ([first, .., last], _) => first.span.to(last.span),
            ([only], Edge) => only.span,
            ([only], _) if before == Edge => only.span,
            ([], Edge) => file.span(file.text.len()..file.text.len()),
            _ => return None,
        };
        let most = match (before, next) {
            (Edge, Edge) | (Kept, Edge | Kept) => return None,
            // CHARSET counts only on the first line, so it must not move there.
            (Edge, _) if next_text.eq_ignore_ascii_case("CHARSET") => usize::MAX,
            _ if self.has_tags => usize::MAX,
            (Edge, _) => 0,
            (_, Edge) => 1,
            _ => MAX_LINE_ENDS,
        };
        let blank = |token: Option<&RawToken>| {
            token.filter(|it| it.kind == RawKind::Blank).map_or("", text)
        };
        let mut new = String::new();
        if before == Kept {
            new += blank(space.first());
        }
        let line_ends = space.iter().filter(|it| it.kind == RawKind::LineEnd);
        new.extend(line_ends.clone().take(most).map(text));
        if line_ends.count() == 0 && before != Edge {
            if next != Edge || self.has_tags {
                return None;
            }
            new += file.line_end();
        }
        if self.has_tags || !matches!(next, Edge | Formatted | Comment) {
            new += blank(space.last());
        }
        // An empty line between a lone CR and an LF must not vanish into one CRLF.
        let joins_ends = new.contains("\r\n") && !self.layout.text(span).contains("\r\n");
        let is_wanted = self.range.start <= span.end as usize
            && (span.start as usize) < self.range.end + usize::from(next == Edge)
            && (span.start > 0 || self.range.start == 0);
        let is_safe = !joins_ends || next == Edge;
        let edit = self.replacement(span, new).filter(|_| is_wanted && is_safe)?;
        Some(Change { statement: None, edits: vec![edit] })
    }

    /// Leaves out each change that reaches into something that may be a password or a Jinja tag.
    fn finish(mut self, parsed: &Parsed) -> Formatting {
        if !self.changes.is_empty() {
            let is_parameter = |word: &str| gglint_catalog::parameter(word).is_some();
            let masked = Masked::sparing(&self.layout.file, &parsed.secrets, is_parameter);
            let hidden: Vec<_> = masked.hidden().collect();
            // The reader misses a tag that starts in text which it skips, but Jinja does not.
            let file = &self.layout.file;
            let tokens = file.text.contains('{').then(|| raw_tokens(file)).into_iter().flatten();
            let tags = tokens.filter(|it| it.kind == RawKind::Placeholder);
            let tags: Vec<_> = tags.map(|it| it.span.range()).collect();
            let is_barred = |(span, _): &Edit| {
                overlaps_any(&hidden, span.range()) || overlaps_any(&tags, span.range())
            };
            let barred = self.changes.extract_if(.., |change| change.edits.iter().any(is_barred));
            self.left_alone += barred.filter(|change| change.statement.is_some()).count();
        }
        Formatting {
            statements: self.changes.iter().filter_map(|it| it.statement).collect(),
            edits: self.changes.into_iter().flat_map(|it| it.edits).collect(),
            left_alone: self.left_alone,
        }
    }
}

/// Whether the last of the sorted ranges to start before the end of `range` reaches into it.
fn overlaps_any(sorted: &[Range<usize>], range: Range<usize>) -> bool {
    let started = &sorted[..sorted.partition_point(|it| it.start < range.end)];
    started.last().is_some_and(|it| it.end > range.start || it.start >= range.start)
}
