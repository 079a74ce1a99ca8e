//! What each suppression comment says and covers, in terms that a new layout does not change.

use std::ops::Range;
use std::path::Path;

use gglint_source::Span;
use gglint_syntax::Parsed;

use super::{comment, covered_lines, written_statements};

/// Whether each comment says the same in both parses, and covers the same statements and calls.
pub(crate) fn have_same_reach(old: &Parsed, new: &Parsed) -> bool {
    reach(old) == reach(new)
}

/// Each comment's file and text, with the positions among that file's statements of those it covers.
fn reach(parsed: &Parsed) -> Vec<(&Path, String, Range<usize>)> {
    if parsed.directives.is_empty() {
        return Vec::new();
    }
    let statements = written_statements(parsed);
    let of = |&span: &Span| {
        let file = &parsed.files[span.file];
        let before = |offset: usize| {
            statements.partition_point(|it| (it.file, it.start) < (file.id, offset as u32))
        };
        let count = |line: u32| before(file.line_range(line).start) - before(0);
        let lines = covered_lines(file, span, &statements);
        (&*file.path, comment::unwrapped(file, span), count(*lines.start())..count(lines.end() + 1))
    };
    let mut all: Vec<_> = parsed.directives.iter().map(of).collect();
    // The comments are sorted by file id, and an edit gives a file a new one.
    all.sort_by_key(|it| it.0);
    all
}
