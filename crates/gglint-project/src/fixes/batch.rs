//! Fixes that can be applied together.

use std::collections::BTreeMap;

use gglint_rules::Finding;
use gglint_source::{FileId, Span};

use crate::repairs::{Edit, edits_of};

/// Fixes whose edits do not overlap. They may be in several files.
#[derive(Clone, Default)]
pub struct Batch<'a> {
    /// The edits are keyed by file, start and end, and then by their index in the fix.
    edits: BTreeMap<(FileId, u32, u32, usize), &'a Edit>,
    /// The findings whose fixes are in the batch.
    pub findings: Vec<&'a Finding>,
}

impl<'a> Batch<'a> {
    /// Adds the finding's fix, unless it overlaps a fix in the batch. Gives whether the fix was
    /// added.
    pub(super) fn add(&mut self, finding: &'a Finding) -> bool {
        let end = |span: &Span| span.end.max(span.start + 1);
        let is_free = |(span, _): &Edit| {
            let before = self.edits.range(..(span.file, end(span), 0, 0)).next_back();
            before.is_none_or(|(_, (other, _))| other.file != span.file || end(other) <= span.start)
        };
        let fits = edits_of(finding).iter().all(is_free);
        if fits {
            for (at, edit @ (span, _)) in edits_of(finding).iter().enumerate() {
                self.edits.insert((span.file, span.start, span.end, at), edit);
            }
            self.findings.push(finding);
        }
        fits
    }

    /// Gives the edits by file, in the order of the text.
    pub fn edits(&self) -> impl Iterator<Item = &'a Edit> {
        self.edits.values().copied()
    }

    pub(super) fn by_file(&self) -> BTreeMap<FileId, Vec<&'a Edit>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        self.edits().for_each(|edit| files.entry(edit.0.file).or_default().push(edit));
        files
    }
}
