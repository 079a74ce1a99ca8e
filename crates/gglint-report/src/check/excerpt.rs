//! Cuts the lines that a finding needs out of the masked text. The renderer scans all the text that
//! it gets, so passing whole files would be slow.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Origin, Snippet};
use gglint_source::Span;

use super::CheckRun;
use crate::escape::sanitised;

/// The most bytes of one line that the renderer gets. The renderer trims them further, to the width
/// of a terminal.
const MAX_WIDTH: usize = 4000;
/// A span that is longer than this is underlined on its first line only.
const MAX_SPAN_LINES: u32 = 6;
/// Marks that are further apart than this get separate excerpts.
const MAX_GAP_LINES: u32 = 40;

#[derive(Clone, Copy)]
pub(super) struct Mark<'a> {
    pub span: Span,
    /// This is `None` for the finding's own place.
    pub label: Option<&'a str>,
}

struct Located<'a> {
    mark: Mark<'a>,
    first_line: u32,
    last_line: u32,
    /// The mark is so far along its line that the start of the line cannot be shown.
    is_far: bool,
}

/// The first mark is the finding's own, and its excerpt comes first.
pub(super) fn excerpts<'a>(marks: Vec<Mark<'a>>, run: &'a CheckRun) -> Vec<Element<'a>> {
    let mut marks: Vec<_> = marks.into_iter().map(|mark| locate(mark, run)).collect();
    marks.sort_by_key(|it| (run.name(it.mark.span.file), it.mark.span.start));
    let is_near = |a: &Located, b: &Located| {
        a.mark.span.file == b.mark.span.file
            && b.first_line <= a.last_line + MAX_GAP_LINES
            && !(a.is_far || b.is_far)
    };
    let mut clusters: Vec<_> = marks.chunk_by(is_near).collect();
    clusters.sort_by_key(|cluster| cluster.iter().all(|it| it.mark.label.is_some()));
    clusters.into_iter().flat_map(|cluster| excerpt(cluster, run)).collect()
}

fn locate<'a>(mut mark: Mark<'a>, run: &CheckRun) -> Located<'a> {
    let file = &run.report.sources[mark.span.file];
    let first_line = file.line_of(mark.span.start);
    let mut last_line = file.line_of(mark.span.end.saturating_sub(1)).max(first_line);
    let line = file.line_range(first_line);
    let is_far = mark.span.start as usize > line.start + MAX_WIDTH * 3 / 4;
    if is_far || last_line - first_line >= MAX_SPAN_LINES {
        last_line = first_line;
        mark.span.end = mark.span.end.min(line.end as u32);
    }
    Located { mark, first_line, last_line, is_far }
}

fn excerpt<'a>(
    cluster: &[Located<'a>],
    run: &'a CheckRun,
) -> impl Iterator<Item = Element<'a>> + use<'a> {
    let (first, id) = (&cluster[0], cluster[0].mark.span.file);
    let (file, masked) = (&run.report.sources[id], run.masked(id));
    let last_line = cluster.iter().map(|it| it.last_line).max().unwrap_or_default();

    // For each line, the part of the masked text that it shows, and where that begins in `source`.
    let mut lines: Vec<(Range<usize>, usize)> = Vec::new();
    let mut source = String::new();
    for number in first.first_line..=last_line {
        let line = file.line_range(number);
        let start = if first.is_far { first.mark.span.start as usize - 40 } else { line.start };
        // The renderer folds the other lines away, so they can be blank.
        let is_shown =
            cluster.iter().any(|it| (it.first_line..=it.last_line + 1).contains(&number));
        let end = if is_shown { line.end.min(start + MAX_WIDTH) } else { start };
        let shown =
            masked.range(file.text.floor_char_boundary(start)..file.text.floor_char_boundary(end));
        source += if first.is_far { "..." } else { "" };
        lines.push((shown.clone(), source.len()));
        source += &sanitised(&masked.text[shown]);
        source += if is_shown && end < line.end { "...\n" } else { "\n" };
    }

    let offset = |line: u32, at: usize| {
        let (shown, start) = &lines[(line - first.first_line) as usize];
        let at = masked.text.floor_char_boundary(at.clamp(shown.start, shown.end));
        source.floor_char_boundary(start + sanitised(&masked.text[shown.start..at]).len())
    };
    let annotations = cluster.iter().map(|Located { mark, first_line, last_line, .. }| {
        let kind =
            if mark.label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        let Range { start, end } = masked.range(mark.span.range());
        let range = offset(*first_line, start)..offset(*last_line, end);
        kind.span(range).label(mark.label.map(sanitised))
    });
    let annotations: Vec<_> = annotations.collect();
    let snippet =
        Snippet::source(source).line_start(first.first_line as usize + 1).annotations(annotations);

    let path = sanitised(run.name(id));
    // The header is made here, because the renderer would count the column from the start of the
    // shortened line.
    let origin = first.is_far.then(|| {
        let start = run.place(first.mark.span).start;
        Origin::path(path.clone()).line(start.line as usize).char_column(start.column as usize)
    });
    let snippet = snippet.path(origin.is_none().then_some(path));
    origin.map(Element::from).into_iter().chain([snippet.into()])
}
