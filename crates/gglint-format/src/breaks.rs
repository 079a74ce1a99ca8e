//! Decides which pieces start a line, and how far those lines are indented.

use gglint_syntax::Layout;

use crate::piece::{Kind, ListStyle, Piece};

/// How much deeper a line is indented than the line that opened its statement or list.
const STEP: usize = 2;

/// Indents the lines that the author made.
pub(crate) fn keep(layout: &Layout, pieces: &mut [Piece]) {
    // The stack holds the indentation of the line on which each open list began.
    let (mut line, mut open) = (0, Vec::new());
    for at in 1..pieces.len() {
        let gap =
            &layout.file.text[pieces[at - 1].span.end as usize..pieces[at].span.start as usize];
        let (piece, outer) = (&mut pieces[at], open.last().copied().unwrap_or(0));
        if gap.contains(['\r', '\n']) {
            line = if piece.kind == Kind::Close { outer } else { outer + STEP };
            piece.indent = Some(line);
        }
        match piece.kind {
            Kind::Open => open.push(line),
            Kind::Close => _ = open.pop(),
            _ => {}
        }
    }
}

/// A list that does not stay on one line.
struct BrokenList {
    is_stacked: bool,
    /// The indentation of the line on which it began.
    outer: usize,
}

/// Breaks a TABLE or MAP that is wider than `width`. Its parentheses must be balanced.
pub(crate) fn reflow(layout: &Layout, pieces: &mut [Piece], width: usize) {
    let own_width = |it: &Piece| layout.text(it.span).chars().count().max(1);
    // No text has more characters than bytes, so most statements fit without being counted.
    let bytes = |it: &Piece| it.span.range().len().max(1) + usize::from(it.has_space);
    if pieces.iter().map(bytes).sum::<usize>() <= width {
        return;
    }
    let ruler = Ruler::new(pieces, own_width);
    if ruler.ends.last().is_none_or(|&end| end <= width) {
        return;
    }
    // The column of a piece is its place on the ruler, less `start`, plus `line`.
    let (mut start, mut line, mut flat_until) = (0, 0, 0);
    let mut lists = Vec::<BrokenList>::new();
    for at in 1..pieces.len() {
        if at < flat_until {
            continue;
        }
        let (last, piece) = (pieces[at - 1].kind, pieces[at]);
        let overflows = |end: usize| ruler.ends[end] - start + line > width;
        let item_overflows = || overflows(ruler.item_end(pieces, at, lists.is_empty()));
        let indent = match lists.last() {
            None => (piece.starts_item && (!piece.is_target || line > 0 || item_overflows()))
                .then_some(STEP),
            Some(list) if piece.kind == Kind::Close => list.is_stacked.then_some(list.outer),
            Some(_) if piece.kind == Kind::Comma => None,
            Some(list) => {
                let breaks = match list.is_stacked {
                    true => matches!(last, Kind::Open | Kind::Comma),
                    false => (last == Kind::Comma || piece.is_connective) && item_overflows(),
                };
                breaks.then_some(list.outer + STEP)
            }
        };
        if let Some(indent) = indent {
            (start, line) = (ruler.ends[at] - own_width(&piece), indent);
            pieces[at].indent = Some(indent);
        }
        match piece.kind {
            Kind::Close => _ = lists.pop(),
            Kind::Open => {
                let close = ruler.closes[at];
                let fits = ruler.ends[with_closers(pieces, close)] - start + line <= width;
                if close == at + 1 || (fits && piece.style != ListStyle::AlwaysStacked) {
                    flat_until = close + 1;
                } else {
                    let is_stacked = piece.style != ListStyle::Filled;
                    lists.push(BrokenList { is_stacked, outer: line });
                }
            }
            _ => {}
        }
    }
}

/// Measures the statement as if it stood on one line.
struct Ruler {
    /// The column after each piece.
    ends: Vec<usize>,
    /// The position of the `)` of each `(`. Any other piece has its own position.
    closes: Vec<usize>,
}

impl Ruler {
    fn new(pieces: &[Piece], own_width: impl Fn(&Piece) -> usize) -> Self {
        let (mut column, mut open) = (0, Vec::new());
        let mut ruler =
            Self { ends: Vec::with_capacity(pieces.len()), closes: (0..pieces.len()).collect() };
        for (at, piece) in pieces.iter().enumerate() {
            column += own_width(piece) + usize::from(piece.has_space);
            ruler.ends.push(column);
            match piece.kind {
                Kind::Open => open.push(at),
                Kind::Close => open.pop().into_iter().for_each(|start| ruler.closes[start] = at),
                _ => {}
            }
        }
        ruler
    }

    /// The last piece that must share a line with the item that starts at `start`.
    fn item_end(&self, pieces: &[Piece], start: usize, is_option: bool) -> usize {
        let mut end = self.closes[start];
        while let Some(next) = pieces.get(end + 1) {
            let is_over = matches!(next.kind, Kind::Comma | Kind::Close) || next.is_connective;
            if is_over || (is_option && next.starts_item) {
                break;
            }
            end = self.closes[end + 1];
        }
        with_closers(pieces, end)
    }
}

/// Moves a position past the signs that cannot start a line.
fn with_closers(pieces: &[Piece], end: usize) -> usize {
    let closes = pieces[end + 1..].iter().take_while(|it| it.kind == Kind::Close).count();
    let next = pieces.get(end + closes + 1).map(|it| it.kind);
    end + closes + usize::from(matches!(next, Some(Kind::Comma | Kind::Semicolon)))
}
