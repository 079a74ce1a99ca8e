//! Puts the tables and the other findings in the order in which to fix them.

use std::cmp::Reverse;

use gglint_model::Model;
use gglint_model::flow::ProcessId;
use gglint_model::wording::{agree, count, list};
use gglint_names::{Pattern, TableName};
use gglint_project::Report;
use gglint_rules::{Finding, Impact};
use gglint_source::{Span, TiVec};
use rustc_hash::FxHashSet;

use super::routes::RouteSummary;
use super::tables::{SourceTables, Table, all_findings, hit_tables};
use crate::listing::{FileLine, Locator, group};

pub struct Ranking<'a> {
    pub(super) report: &'a Report,
    /// The names that narrow the report. It is empty if the report is about all tables.
    pub(super) wanted: &'a [Pattern],
    pub(super) models: TiVec<ProcessId, &'a Model>,
    /// The tables with findings come first, with the worst at the top.
    sources: SourceTables,
    /// How many tables have a finding that is not accepted.
    pub(super) at_risk: usize,
    /// The findings about no table, worst first.
    pub(super) others: Vec<usize>,
    /// The processes that the wanted tables pass. `None` if the report is not narrowed.
    processes: Option<FxHashSet<ProcessId>>,
    /// See [`Report::repeats`].
    pub(super) repeats: Vec<Option<usize>>,
    locator: Locator,
}

/// One source table of a [`Ranking`].
#[derive(Clone, Copy)]
pub(super) struct Entry<'r> {
    pub name: &'r TableName,
    table: &'r Table,
    ranking: &'r Ranking<'r>,
}

impl<'a> Ranking<'a> {
    /// The run must have kept its models and its accepted findings. It is an error if a wanted name
    /// selects no table, because an empty report would read as an all-clear.
    pub fn of(report: &'a Report, wanted: &'a [Pattern]) -> anyhow::Result<Self> {
        let models: TiVec<ProcessId, _> = report.models_and_neighbours().map(|it| &**it).collect();
        let (locator, repeats) = (Locator::new(&report.system), report.repeats());
        let mut sources = SourceTables::of(report, &models, wanted, &locator);
        for name in wanted {
            anyhow::ensure!(
                sources.tables.keys().any(|it| name.may_overlap(&it.as_pattern())),
                "--table {name} selects no source table; write a whole schema as 'SCHEMA.*'"
            );
        }
        sources.tables.sort_by_cached_key(|name, table| {
            let open = open_findings(table, report);
            let impact = open.clone().map(|at| report.findings[at].impact).min();
            let is_worst = |&at: &usize| Some(report.findings[at].impact) == impact;
            let faults = open.filter(is_worst).filter(|&at| repeats[at].is_none()).count();
            (impact.is_none(), impact, Reverse(faults), name.to_string().into_boxed_str())
        });
        let at_risk =
            sources.tables.partition_point(|_, it| open_findings(it, report).next().is_some());
        let processes = (!wanted.is_empty())
            .then(|| sources.routes.iter().flat_map(|it| it.processes.iter().copied()).collect());
        let others = Vec::new();
        let mut ranking =
            Self { report, wanted, models, sources, at_risk, others, processes, repeats, locator };
        let all = 0..report.findings.len();
        ranking.others = all.filter(|&at| ranking.is_other(&report.findings[at])).collect();
        ranking.others.sort_by_key(|&at| rank(&report.findings[at]));
        Ok(ranking)
    }

    /// Whether the finding is about no table, but about a process of this report.
    pub(super) fn is_other(&self, finding: &Finding) -> bool {
        hit_tables(finding).next().is_none()
            && !self.sources.in_statements.contains(&std::ptr::from_ref(finding))
            && finding.processes.iter().any(|&it| self.has_process(it))
    }

    pub(super) fn has_process(&self, process: ProcessId) -> bool {
        self.processes.as_ref().is_none_or(|it| it.contains(&process))
    }

    /// Every source table, worst first.
    pub(super) fn tables(&self) -> impl ExactSizeIterator<Item = Entry<'_>> + Clone {
        self.sources.tables.iter().map(|(name, table)| Entry { name, table, ranking: self })
    }

    pub(super) fn tables_at_risk(&self) -> impl Iterator<Item = Entry<'_>> + Clone {
        self.tables().take(self.at_risk)
    }

    /// How many tables have this as their worst impact, and how many other findings have it.
    pub(super) fn counts(&self, impact: Impact) -> (usize, usize) {
        let others = self.others.iter().filter(|&&at| self.report.findings[at].impact == impact);
        (self.tables_at_risk().filter(|it| it.impact() == Some(impact)).count(), others.count())
    }

    /// For each finding, and then each accepted one, the positions of its tables in this ranking.
    pub(super) fn tables_by_finding(&self) -> Vec<Vec<u32>> {
        let mut tables: Vec<_> = all_findings(self.report).map(|_| Vec::new()).collect();
        for (table, position) in self.sources.tables.values().zip(0..) {
            table.findings.iter().for_each(|&at| tables[at as usize].push(position));
        }
        tables
    }

    pub(super) fn table_name(&self, position: u32) -> &TableName {
        self.sources.tables.get_index(position as usize).expect("a position of this ranking").0
    }

    pub(super) fn process_name(&self, process: ProcessId) -> String {
        let model = self.models[process];
        group(model).unwrap_or_else(|| model.parsed.root.name().to_owned())
    }

    pub(super) fn locate(&self, span: Span) -> FileLine {
        self.locator.in_file(&self.report.sources[span.file], span)
    }

    /// Everything that the report does not vouch for, with how to supply it.
    pub(super) fn not_checked(&self) -> Vec<String> {
        let (report, system) = (self.report, &self.report.system);
        let mut notes: Vec<_> = report.failures.iter().map(|it| it.describe(system)).collect();
        // The lines of configuration that follow a note are indented, and belong to it.
        for line in report.summary.coverage.notes(system) {
            match notes.last_mut().filter(|_| line.starts_with(' ')) {
                Some(note) => *note += &format!("\n{line}"),
                None => notes.push(line),
            }
        }
        let off: Vec<_> = report.rules_turned_off().map(|rule| rule.name).collect();
        if !off.is_empty() {
            let (rules, are) = (count(off.len(), "rule"), agree(off.len(), "is", "are"));
            notes.push(format!("{rules} {are} turned off in the configuration: {}.", list(off)));
        }
        notes
    }
}

impl<'r> Entry<'r> {
    /// The worst impact of its findings.
    pub fn impact(self) -> Option<Impact> {
        self.findings().map(|at| self.ranking.report.findings[at].impact).min()
    }

    /// Its findings that are not accepted, as positions in [`Report::findings`].
    pub fn findings(self) -> impl Iterator<Item = usize> + Clone {
        open_findings(self.table, self.ranking.report)
    }

    pub fn has_accepted_findings(self) -> bool {
        self.findings().count() < self.table.findings.len()
    }

    pub fn routes(self) -> impl ExactSizeIterator<Item = &'r RouteSummary> + Clone {
        self.table.routes.iter().map(move |&at| &self.ranking.sources.routes[at as usize])
    }
}

fn open_findings(table: &Table, report: &Report) -> impl Iterator<Item = usize> + Clone {
    table.findings.iter().map(|&at| at as usize).take_while(|&at| at < report.findings.len())
}

/// The key by which the worst finding sorts first.
pub(super) fn rank(finding: &Finding) -> impl Ord + use<> {
    (finding.impact, Reverse(finding.severity))
}
