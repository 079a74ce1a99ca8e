use std::collections::BTreeMap;

use gglint_source::Span;

use crate::Fix;

/// The fixes of one file that can be applied together.
#[derive(Default)]
pub struct Batch<'a> {
    /// By their start and end, then by their place in the fix.
    edits: BTreeMap<(u32, u32, usize), &'a (Span, String)>,
    pub fixes: usize,
}

impl<'a> Batch<'a> {
    /// A fix that meets an earlier one waits for the next round, by when it may not be needed.
    pub fn add(&mut self, fix: &'a Fix) {
        let end = |span: &Span| span.end.max(span.start + 1);
        let is_free = |(span, _): &(Span, String)| {
            let before = self.edits.range(..(end(span), 0, 0)).next_back();
            before.is_none_or(|(_, (other, _))| end(other) <= span.start)
        };
        if fix.edits.iter().all(is_free) {
            let edits = fix.edits.iter().zip(0..);
            self.edits.extend(edits.map(|(edit, at)| ((edit.0.start, edit.0.end, at), edit)));
            self.fixes += 1;
        }
    }

    /// In the order of the text.
    pub fn edits(&self) -> Vec<&'a (Span, String)> {
        self.edits.values().copied().collect()
    }
}
