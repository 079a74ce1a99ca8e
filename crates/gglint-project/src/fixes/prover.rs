//! Finds the fixes that meet a standard, in as few trials as it can.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::OnceLock;

use gglint_model::parallel;
use gglint_rules::Finding;
use gglint_source::FileId;
use rustc_hash::FxHashSet;

use super::Batch;
use super::readers::Readers;
use super::trial::{OriginalProcess, Trial};
use crate::load::Loader;
use crate::repairs::{edits_of, may_be_safe};
use crate::{Report, Workspace};

/// The number of trials that a group of fixes may always take. The limit keeps the time linear
/// however many fixes fail, and a fix that is left untried does not pass.
const MIN_TRIALS: usize = 32;
/// Small files get more trials, until this many bytes have been parsed again.
const TRIAL_BYTES: usize = 1 << 18;

/// What a fix must be shown to do, in each process that reads the changed text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// The fix adds no syntax error. Every fix must meet this standard to be applied.
    Parses,
    /// The fix was also proposed as safe, leaves the diff empty, and has no unknown text nearby.
    Safe,
}

/// Tries the fixes of a workspace's latest report.
pub struct Prover<'a> {
    loader: &'a Loader,
    report: &'a Report,
    /// The readers are found only once there is a fix to try.
    readers: OnceLock<Readers>,
}

/// Fixes that are tried together, because the same processes read their files.
struct Group<'a> {
    /// Indexes into [`Readers::units`].
    readers: Vec<usize>,
    findings: Vec<&'a Finding>,
}

impl<'a> Prover<'a> {
    pub fn new(workspace: &'a Workspace, report: &'a Report) -> Self {
        Self { loader: &workspace.loader, report, readers: OnceLock::new() }
    }

    /// Whether a finding's fix meets the standard by itself.
    pub fn passes(&self, finding: &'a Finding, standard: Standard) -> bool {
        !self.next_round([finding], standard).findings.is_empty()
    }

    /// Gives fixes that were shown to meet the standard together. Other fixes that would pass must
    /// wait for the next check, which may show that they are no longer needed.
    pub fn next_round(
        &self,
        findings: impl IntoIterator<Item = &'a Finding>,
        standard: Standard,
    ) -> Batch<'a> {
        let groups = self.groups(findings, standard);
        let passed = parallel::map(&groups, 1, |group| self.try_group(group, standard, 1));
        let (mut round, mut changed) = (Batch::default(), FxHashSet::<usize>::default());
        for (group, batches) in groups.iter().zip(passed) {
            // Different groups were not tried together, so a process gets the fixes of only one
            // group in each round.
            if let Some(batch) = batches.first()
                && group.readers.iter().all(|reader| !changed.contains(reader))
            {
                changed.extend(&group.readers);
                batch.findings.iter().for_each(|finding| _ = round.add(finding));
            }
        }
        round
    }

    /// All the fixes that meet the standard, in the batches that were tried.
    pub(super) fn passing(
        &self,
        findings: impl IntoIterator<Item = &'a Finding>,
        standard: Standard,
    ) -> Vec<Batch<'a>> {
        let groups = self.groups(findings, standard);
        let passed = parallel::map(&groups, 1, |group| self.try_group(group, standard, MIN_TRIALS));
        passed.into_iter().flatten().collect()
    }

    fn readers(&self) -> &Readers {
        self.readers.get_or_init(|| Readers::of(self.report, self.loader))
    }

    fn groups(
        &self,
        findings: impl IntoIterator<Item = &'a Finding>,
        standard: Standard,
    ) -> Vec<Group<'a>> {
        let mut by_files = BTreeMap::<BTreeSet<FileId>, Vec<_>>::new();
        for finding in findings {
            if (standard == Standard::Parses || may_be_safe(finding))
                && self.report.fixable(finding).is_some()
            {
                let files = edits_of(finding).iter().map(|(span, _)| span.file).collect();
                by_files.entry(files).or_default().push(finding);
            }
        }
        let mut by_readers = BTreeMap::<BTreeSet<usize>, Vec<_>>::new();
        for (files, findings) in by_files {
            let readers = files.into_iter().flat_map(|file| self.readers().of_file(file));
            by_readers.entry(readers.copied().collect()).or_default().extend(findings);
        }
        let groups = by_readers.into_iter().filter(|(readers, _)| !readers.is_empty());
        groups
            .map(|(readers, findings)| Group { readers: Vec::from_iter(readers), findings })
            .collect()
    }

    /// Tries all the fixes at once, and halves them only where that fails. Fixes that overlap go
    /// into further batches, of which it tries at most `most_batches`.
    fn try_group(
        &self,
        group: &Group<'a>,
        standard: Standard,
        most_batches: usize,
    ) -> Vec<Batch<'a>> {
        let readers = self.readers();
        let processes: Vec<_> = group
            .readers
            .iter()
            .map(|&at| OriginalProcess::new(&readers.units[at], self.loader))
            .collect();
        let mut waiting = group.findings.clone();
        if standard == Standard::Safe {
            for faults in parallel::map(&processes, 1, OriginalProcess::faults) {
                waiting.retain(|finding| !faults.are_near(finding));
            }
        }
        // The fixes of one rule tend to fail together, so sorting by rule saves trials.
        waiting.sort_by_key(|finding| (!may_be_safe(finding), finding.rule.name));
        let passes = |batch: &Batch| {
            Trial::new(batch, self.report, readers).is_some_and(|trial| {
                !parallel::map(&processes, 1, |it| trial.passes(it, standard)).contains(&false)
            })
        };

        let size: usize = processes.iter().map(OriginalProcess::size).sum();
        let mut trials = 0..MIN_TRIALS.max(TRIAL_BYTES / size.max(1));
        let mut batches = Vec::new();
        while !waiting.is_empty() && batches.len() < most_batches && !trials.is_empty() {
            let mut apart = Batch::default();
            waiting.retain(|finding| !apart.add(finding));
            let (mut passed, mut parts) = (Batch::default(), VecDeque::from([&*apart.findings]));
            while let (Some(part), Some(_)) = (parts.pop_front(), trials.next()) {
                let mut larger = passed.clone();
                part.iter().for_each(|finding| _ = larger.add(finding));
                if passes(&larger) {
                    passed = larger;
                } else if part.len() > 1 {
                    parts.extend(<[_; 2]>::from(part.split_at(part.len() / 2)));
                }
            }
            batches.extend((!passed.findings.is_empty()).then_some(passed));
        }
        batches
    }
}
