//! What text that could not be read may hide.

use std::ops::Range;

use gglint_syntax::{Body, ClauseKind};

use super::{MapEntry, Process};

impl Process {
    /// Whether every statement of the process is known, so that what the file lacks is absent.
    pub fn is_whole(&self) -> bool {
        !self.is_fragment && !self.has_unknown_text(0..self.parsed.statements.len())
    }

    /// Whether these statements hold a gap, or a TABLE or MAP whose source could not be read.
    pub fn has_unknown_text(&self, statements: Range<usize>) -> bool {
        self.parsed.statements[statements].iter().any(|it| matches!(it.body, Body::Unknown))
    }

    /// Whether the entry may have options that could not be read.
    pub fn hides_options(&self, entry: &MapEntry) -> bool {
        self.statement(entry.statement).is_broken
            || self.rare_options(entry).any(|it| matches!(it.kind, ClauseKind::Unknown))
    }
}
