//! Which fixes are offered, which of them are safe, and applying them. The command line and the
//! editor both ask here.
//!
//! A rule or the parser only proposes that a fix is safe. It is called so once a [`Prover`] has
//! applied it in memory, read again each process that uses the changed text, and found no change.

mod batch;
mod faults;
mod fixer;
mod prover;
mod readers;
mod rewrite;
mod trial;

use gglint_analysis::{Finding, Fix};
use gglint_source::Span;
use gglint_syntax::{MASK, has_comment};

pub use self::batch::Batch;
pub(crate) use self::faults::withhold_deletions;
pub use self::fixer::{Draft, Fixer};
pub use self::prover::{Prover, Standard};
use crate::{Report, Workspace};

impl Report {
    /// The finding's fix, if it changes only files that were reported on and loses no text.
    pub fn fixable<'a>(&self, finding: &'a Finding) -> Option<&'a Fix> {
        let fix = finding.fix.as_ref().filter(|fix| !fix.edits.is_empty())?;
        let is_allowed = |(span, new): &(Span, String)| {
            let Some(file) = self.sources.get(span.file) else { return false };
            (file.id == finding.span.file || self.files.binary_search(&file.path).is_ok())
                && !has_comment(file, *span)
                // Rules see neither passwords nor undecodable bytes, only what stands in for them.
                && !new.contains(MASK)
                && !new.contains(char::REPLACEMENT_CHARACTER)
        };
        fix.edits.iter().all(is_allowed).then_some(fix)
    }
}

impl Workspace {
    /// Sets [`Fix::is_safe`] on the fixes of its latest report that it can prove.
    pub fn mark_safe_fixes(&self, report: &mut Report) {
        let batches = Prover::new(self, report).passing(&report.findings, Standard::Safe);
        let proved = batches.iter().flat_map(|batch| &batch.findings);
        let positions: Vec<_> =
            proved.filter_map(|it| report.findings.element_offset(it)).collect();
        for position in positions {
            if let Some(fix) = &mut report.findings[position].fix {
                fix.is_safe = true;
            }
        }
    }
}
