//! Formats one statement.

use gglint_syntax::{Layout, LayoutItem, RawToken, Statement};

use crate::piece::{self, Kind, Piece};
use crate::{Edit, breaks, roles, spacing};

/// One formatter serves a whole file, so that a statement that is in order allocates nothing.
pub(crate) struct StatementFormatter<'a> {
    layout: &'a Layout,
    width: usize,
    line_end: &'static str,
    pieces: Vec<Piece>,
    spare: Vec<Piece>,
    gap: String,
}

impl<'a> StatementFormatter<'a> {
    pub fn new(layout: &'a Layout, width: usize) -> Self {
        let (pieces, spare, gap) = Default::default();
        Self { layout, width, line_end: layout.file.line_end(), pieces, spare, gap }
    }

    /// Gives `None` if the statement must stay as it is. Each new line starts with `margin`.
    pub fn edits(
        &mut self,
        statement: &Statement,
        tokens: &[RawToken],
        inner: &[LayoutItem],
        margin: &str,
    ) -> Option<Vec<Edit>> {
        self.pieces.clear();
        piece::cut(self.layout, tokens, inner, &mut self.pieces)?;
        roles::mark(statement, self.layout, &mut self.pieces)?;
        let is_mapping = statement.mapping().is_some();
        let keeps_lines = !is_mapping || self.depends_on_lines();
        // A macro's body may bring its own commas.
        if is_mapping && inner.is_empty() {
            self.spare.clear();
            spacing::with_commas(&self.pieces, !keeps_lines, &mut self.spare);
            std::mem::swap(&mut self.pieces, &mut self.spare);
        }
        spacing::spare_foreign_text(statement, &mut self.pieces);
        spacing::set_spaces(statement, &mut self.pieces);
        match keeps_lines {
            true => breaks::keep(self.layout, &mut self.pieces),
            false => {
                let width = self.width.saturating_sub(margin.len());
                breaks::reflow(self.layout, &mut self.pieces, width);
            }
        }
        Some(self.differences(margin, keeps_lines))
    }

    /// Whether the line ends of a TABLE or MAP carry meaning: after `&` or a comment, beside a macro
    /// call, or between the parts of a query.
    fn depends_on_lines(&self) -> bool {
        self.pieces.iter().any(|it| !it.is_code() || it.kind == Kind::Call)
            || self.pieces.windows(2).any(|it| it.iter().all(|it| it.kind == Kind::Quoted))
    }

    fn differences(&mut self, margin: &str, keeps_lines: bool) -> Vec<Edit> {
        let (file, gap, mut edits) = (&self.layout.file, &mut self.gap, Vec::new());
        let mut done = self.pieces.first().map_or(0, |it| it.span.start as usize);
        gap.clear();
        for piece in &self.pieces {
            if piece.span.range().is_empty() {
                gap.push(',');
                continue;
            }
            let span = file.span(done..piece.span.start as usize);
            let (old, text) = (file.slice(span), file.slice(piece.span));
            match piece.indent {
                Some(indent) => {
                    let line_ends = old.trim_matches([' ', '\t', ',']);
                    match line_ends {
                        "\n" | "\r\n" | "\r" => *gap += line_ends,
                        _ if keeps_lines => gap.extend(line_ends.split([' ', '\t'])),
                        _ => *gap += self.line_end,
                    }
                    *gap += margin;
                    gap.extend(std::iter::repeat_n(' ', indent));
                }
                // The author may have aligned the comments.
                None if piece.kind == Kind::Comment => *gap += old,
                None => gap.extend(piece.has_space.then_some(' ')),
            }
            if gap != old {
                edits.push((span, gap.clone()));
            }
            if piece.is_keyword && text.bytes().any(|it| it.is_ascii_lowercase()) {
                edits.push((piece.span, text.to_ascii_uppercase()));
            }
            gap.clear();
            done = piece.span.end as usize;
        }
        edits
    }
}
