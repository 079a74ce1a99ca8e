//! Finds the faults that one table has at several steps of its route.

use std::ptr;

use gglint_model::{ProcessSummary, TableKey};
use gglint_names::{Case, Pattern, Text, upper};
use gglint_rules::Finding;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Report;

/// The positions of the findings about tables of one name, which thousands of schemas may have.
/// Those that are not about exactly one schema are under `None`.
#[derive(Default)]
struct BySchema(FxHashMap<Option<Text>, Vec<usize>>);

impl BySchema {
    fn add(&mut self, finding: &Finding, at: usize) {
        let mut tables = finding.tables();
        let only = tables.next().filter(|_| tables.next().is_none());
        self.0.entry(only.and_then(|it| it.schema.as_deref()).map(upper)).or_default().push(at);
    }

    /// The first position that passes the test, among those that may be about `table`.
    fn first(&self, table: &Pattern, test: impl Fn(usize) -> bool) -> Option<usize> {
        let first_in = |positions: &Vec<usize>| positions.iter().copied().find(|&at| test(at));
        match table.schema.as_ref().filter(|it| it.is_exact()) {
            Some(schema) => {
                let keys = [Some(upper(&schema.text)), None];
                keys.iter().filter_map(|key| first_in(self.0.get(key)?)).min()
            }
            None => self.0.values().filter_map(first_in).min(),
        }
    }
}

impl Report {
    /// For each of [`Self::findings`] that repeats the fault of an earlier step of its table's
    /// route, the position of the finding at the first such step.
    pub fn repeats(&self) -> Vec<Option<usize>> {
        let mut at_writers = FxHashMap::<_, BySchema>::default();
        let mut rules = FxHashSet::default();
        for (at, finding) in self.findings.iter().enumerate() {
            let Some(table) = &finding.table else { continue };
            for process in &finding.processes {
                let summary: &ProcessSummary = &self.units[process.index()].summary;
                if !summary.trails.is_empty() {
                    let key = (ptr::from_ref(summary), upper(&table.table));
                    at_writers.entry(key).or_default().add(finding, at);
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
                at_writers.get(&key)?.first(&source, |at| {
                    let earlier = &self.findings[at];
                    at != own
                        && finding.repeats(earlier)
                        && earlier.tables().any(|it| source.matches(it, Case::Insensitive))
                })
            })
        };
        let firsts: Vec<_> = self.findings.iter().enumerate().map(first_of).collect();
        // A finding can only be told with one that is shown itself.
        firsts.iter().map(|first| first.filter(|&at| firsts[at].is_none())).collect()
    }
}
