//! The findings that users have accepted, with their reasons.

use gglint_rules::Finding;
use gglint_source::{SourceFile, Span};
use rustc_hash::FxHashMap;

use super::Report;
use crate::config::Day;
use crate::suppress::{Acceptance, reason_of_comment};

#[derive(Clone, Debug)]
pub struct Accepted {
    pub finding: Finding,
    pub by: Acceptance,
    /// The user's own words, with secrets masked. It is empty if none were given.
    pub reason: String,
    pub until: Option<Day>,
}

impl Report {
    pub(super) fn with_reasons(
        &self,
        findings: impl Iterator<Item = (Finding, Acceptance)>,
    ) -> Vec<Accepted> {
        let (mut masked_files, mut reasons) = (FxHashMap::default(), FxHashMap::default());
        let mut reason_at = |comment: Span| {
            let (masked, file) = masked_files.entry(comment.file).or_insert_with(|| {
                let masked = self.masked(comment.file);
                let path = self.sources[comment.file].path.clone();
                let file = SourceFile::new(path, masked.text.clone());
                (masked, file)
            });
            let read = || reason_of_comment(file, file.span(masked.range(comment.range())));
            reasons.entry(comment).or_insert_with(read).clone()
        };
        let accepted = findings.map(|(finding, by)| {
            let (reason, until) = match &by {
                Acceptance::Comment { span, until } => (reason_at(*span), *until),
                Acceptance::Config { reason, until } => (reason.clone(), *until),
                Acceptance::Baseline => (String::new(), None),
            };
            Accepted { finding, by, reason, until }
        });
        accepted.collect()
    }
}
