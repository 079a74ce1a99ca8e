//! Finds the faults that one table has at several steps of its route.

use std::ptr;

use gglint_model::{ByQualifier, ProcessSummary, TableKey};
use gglint_names::{Case, upper};
use gglint_rules::Finding;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;

impl Report {
    /// For each of [`Self::findings`] that repeats the fault of an earlier step of its table's
    /// route, the position of the finding at the first such step.
    pub fn repeats(&self) -> Vec<Option<usize>> {
        let mut at_writers = FxHashMap::<_, ByQualifier>::default();
        let mut rules = FxHashSet::default();
        for (at, finding) in self.findings.iter().enumerate() {
            let Some(table) = &finding.table else { continue };
            let only_table = finding.tables().nth(1).is_none().then_some(table);
            for process in &finding.processes {
                let summary: &ProcessSummary = &self.units[process.index()].summary;
                if !summary.trails.is_empty() {
                    let key = (ptr::from_ref(summary), upper(&table.table));
                    at_writers.entry(key).or_default().add(only_table, at);
                    rules.insert(finding.rule.name);
                }
            }
        }
        let first_of = |(own, finding): (usize, &Finding)| {
            let table = finding.table.as_ref().filter(|_| rules.contains(finding.rule.name))?;
            let unit = &self.units[finding.processes.first()?.index()];
            let name = TableKey::new(&table.as_pattern(), None);
            unit.upstream.as_ref()?.supply(&name).steps.iter().find_map(|step| {
                let key = (ptr::from_ref(step.process), upper(&step.source.table.text));
                let source = step.source.pattern();
                let is_repeated = |&at: &usize| {
                    let earlier = &self.findings[at];
                    at != own
                        && finding.repeats(earlier)
                        && earlier.tables().any(|it| source.matches(it, Case::Insensitive))
                };
                let lists = at_writers.get(&key)?.candidates(&source);
                lists.filter_map(|list| list.iter().copied().find(is_repeated)).min()
            })
        };
        let firsts: Vec<_> = self.findings.iter().enumerate().map(first_of).collect();
        // A finding can only be told with one that is shown itself.
        firsts.iter().map(|first| first.filter(|&at| firsts[at].is_none())).collect()
    }
}
