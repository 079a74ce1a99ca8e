//! Decides which fixes are offered and which are safe, and applies them. The command line and the
//! editor both use this module.
//!
//! A rule or the parser only proposes that a fix is safe. The fix counts as safe once a [`Prover`]
//! has applied it in memory, parsed again each process that uses the changed text, and found no
//! change in behaviour. The formatter's edits go through the same trial.

mod batch;
mod comments;
mod faults;
mod fixer;
mod format;
mod format_proof;
pub mod keys;
mod prover;
mod readers;
mod rewrite;
mod save;
mod trial;

use gglint_rules::{Check, Finding, Fix};
use gglint_source::Span;
use gglint_syntax::{MASK, has_comment};
use rustc_hash::FxHashSet;

pub use self::batch::Batch;
pub use self::comments::WrittenComment;
pub use self::fixer::{Draft, Fixer};
pub use self::format::{Reformatted, Survey};
pub use self::prover::{Prover, Standard};
pub use self::save::save;
use crate::{Report, Workspace};

impl Report {
    /// The finding's fix, if it changes only files that were reported on and loses no text.
    pub fn fixable<'a>(&self, finding: &'a Finding) -> Option<&'a Fix> {
        let fix = finding.fix.as_ref().filter(|fix| !fix.edits.is_empty())?;
        let is_allowed = |(span, new): &(Span, String)| {
            let Some(file) = self.sources.get(span.file) else { return false };
            (file.id == finding.span.file || self.files.binary_search(&file.path).is_ok())
                && !has_comment(file, *span)
                // Rules see placeholders for passwords and undecodable bytes, and writing those
                // back would lose the real text.
                && !new.contains(MASK)
                && !new.contains(char::REPLACEMENT_CHARACTER)
        };
        fix.edits.iter().all(is_allowed).then_some(fix)
    }
}

impl Workspace {
    /// Sets [`Fix::is_safe`] on each fix of the latest report that can be proved safe. Also removes
    /// the parser's guesses that would add a syntax error.
    pub fn judge_fixes(&self, report: &mut Report) {
        let prover = Prover::new(self, report);
        let passing = |positions: &[usize], standard| -> FxHashSet<usize> {
            let batches =
                prover.passing(positions.iter().map(|&at| &report.findings[at]), standard);
            let findings = batches.iter().flat_map(|batch| &batch.findings);
            findings.filter_map(|finding| report.findings.element_offset(finding)).collect()
        };
        let mut positions: Vec<_> =
            (0..report.findings.len()).filter(|&at| report.findings[at].fix.is_some()).collect();
        let safe = passing(&positions, Standard::Safe);
        // Only the parser's fixes are guesses. A rule builds its fix from a valid tree, so that fix
        // is tried only when it is about to be applied.
        positions.retain(|at| {
            !safe.contains(at) && matches!(report.findings[*at].rule.check, Check::Syntax(_))
        });
        let sound = passing(&positions, Standard::Parses);
        for at in positions.into_iter().filter(|at| !sound.contains(at)) {
            report.findings[at].fix = None;
        }
        for at in safe {
            report.findings[at].fix.iter_mut().for_each(|fix| fix.is_safe = true);
        }
    }
}
