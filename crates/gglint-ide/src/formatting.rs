//! Formatting of a file or a range, with the same proof as `gglint format`.

use gglint_source::Span;

use crate::FileView;

/// The edits for the statements that the range touches, or why the file is left as it is.
pub fn edits(view: FileView, range: Span) -> Result<Vec<(Span, String)>, String> {
    // Blanks stand in for a byte order mark that the editor sent, and they must stay.
    let start = range.range().start.max(view.file.has_bom.into());
    let end = range.range().end.max(start + 1);
    let edits = view.workspace.format_range(view.report, &view.file.path, start..end);
    edits.map_err(|error| format!("{} {}.", view.file.name(), error.message))
}
