//! The findings as text output tells them: a fault that a table has at several steps of its route
//! is told once, at the first step.

use gglint_model::wording::list;
use gglint_rules::Finding;
use rustc_hash::{FxHashMap, FxHashSet};

use super::CheckRun;

/// Findings that share a rule and a span, with those that repeat them further on.
pub(super) struct Told<'a> {
    pub findings: Vec<&'a Finding>,
    repeats: Vec<&'a Finding>,
}

impl<'a> Told<'a> {
    pub fn all(run: &CheckRun<'a>) -> Vec<Self> {
        let (findings, firsts) = (&run.report.findings, run.repeats());
        let mut later = FxHashMap::<usize, Vec<&Finding>>::default();
        for (finding, first) in findings.iter().zip(firsts) {
            first.iter().for_each(|&first| later.entry(first).or_default().push(finding));
        }
        let mut end = 0;
        let groups = run.report.groups().map(|group| {
            let start = end;
            end += group.len();
            let shown = (start..end).filter(|&at| firsts[at].is_none());
            Self {
                findings: shown.map(|at| &findings[at]).collect(),
                repeats: (start..end).filter_map(|at| later.remove(&at)).flatten().collect(),
            }
        });
        groups.filter(|group| !group.findings.is_empty()).collect()
    }

    /// What the first finding does not say: the other tables, and the later steps.
    pub fn notes(&self, run: &CheckRun) -> impl Iterator<Item = String> + use<> {
        let mut seen = FxHashSet::default();
        let spans = self.repeats.iter().map(|it| it.span.written()).filter(|&it| seen.insert(it));
        let places = list(spans.map(|span| run.file_and_line(span)));
        let later = (!places.is_empty()).then(|| format!("Also further on the route, at {places}"));
        Finding::other_tables(&self.findings).into_iter().chain(later)
    }
}
