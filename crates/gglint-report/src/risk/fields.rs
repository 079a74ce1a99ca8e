//! The entries of the report with their places named. Every format prints these, and JSON prints
//! them as they are, so no field may change.

use gglint_model::wording::{joined, list};
use gglint_model::{Operation, Outcome};
use gglint_project::{Acceptance, Accepted};
use gglint_rules::Finding;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::ranking::{Entry, Ranking, rank};
use super::routes::RouteSummary;
use crate::listing::FileLine;

#[derive(Serialize)]
pub(super) struct TableFields<'a> {
    pub table: String,
    pub impact: &'static str,
    pub rules: Vec<&'static str>,
    /// What happens to the data, for the table's owner. The worst comes first.
    pub consequences: Vec<&'static str>,
    pub findings: Vec<FindingFields<'a>>,
    pub routes: Vec<RouteFields>,
}

#[derive(Serialize)]
pub(super) struct FindingFields<'a> {
    pub rule: &'static str,
    pub impact: &'static str,
    pub severity: &'static str,
    pub consequence: &'static str,
    pub message: &'a str,
    pub help: Option<&'a str>,
    pub environment: Option<String>,
    #[serde(flatten)]
    pub at: FileLine,
    /// The later steps of the route that have the same fault.
    pub also_at: Vec<FileLine>,
    #[serde(skip)]
    pub finding: &'a Finding,
}

#[derive(Serialize)]
pub(super) struct RouteFields {
    pub processes: Vec<String>,
    pub target: Option<String>,
    #[serde(serialize_with = "by_operation")]
    pub operations: [Outcome; 4],
    pub feeder_known: bool,
    pub environment: Option<String>,
    /// The operations and their causes, in words.
    pub description: String,
}

/// The findings of one rule and line that are accepted for one reason.
#[derive(Serialize)]
pub(super) struct AcceptedFields<'a> {
    pub tables: Vec<String>,
    pub accepted_by: &'static str,
    pub reason: Option<&'a str>,
    pub until: Option<String>,
    #[serde(flatten)]
    pub first: FindingFields<'a>,
}

fn by_operation<S: Serializer>(outcomes: &[Outcome; 4], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(Operation::ALL.map(Operation::id).into_iter().zip(outcomes.map(Outcome::id)))
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut all, item| {
        if !all.contains(&item) {
            all.push(item);
        }
        all
    })
}

impl FindingFields<'_> {
    /// Every line to blame.
    pub fn places(&self) -> String {
        list([&self.at].into_iter().chain(&self.also_at))
    }
}

impl RouteFields {
    /// The route on one line, such as `ESHOP > RSHOP > DR.ITEM`.
    pub fn line(&self) -> String {
        let environment = self.environment.iter().map(|name| format!("{name}: "));
        let steps = self.processes.iter().map(String::as_str);
        let steps = steps.chain([self.target.as_deref().unwrap_or("no target")]);
        environment.collect::<String>() + &joined(steps, " > ")
    }
}

impl<'a> Ranking<'a> {
    pub(super) fn table_fields(&self, entry: Entry) -> TableFields<'a> {
        let findings = self.faults(entry);
        TableFields {
            table: entry.name.to_string(),
            impact: findings.first().map_or("", |worst| worst.impact),
            rules: distinct(findings.iter().map(|it| it.rule)),
            consequences: distinct(findings.iter().map(|it| it.consequence)),
            routes: entry.routes().map(|route| self.route_fields(entry, route)).collect(),
            findings,
        }
    }

    /// The table's findings, worst first. One that repeats another only adds its place to it.
    pub(super) fn faults(&self, entry: Entry) -> Vec<FindingFields<'a>> {
        let findings = &self.report.findings;
        let mut later: FxHashMap<usize, Vec<FileLine>> =
            entry.findings().map(|at| (at, Vec::new())).collect();
        let mut firsts = Vec::new();
        for at in entry.findings() {
            match self.repeats[at].and_then(|first| later.get_mut(&first)) {
                Some(places) => places.push(self.locate(findings[at].span)),
                None => firsts.push(at),
            }
        }
        firsts.sort_by_key(|&at| rank(&findings[at]));
        let fields = firsts.into_iter().map(|at| FindingFields {
            also_at: later.remove(&at).unwrap_or_default(),
            ..self.finding_fields(&findings[at])
        });
        fields.collect()
    }

    pub(super) fn finding_fields(&self, finding: &'a Finding) -> FindingFields<'a> {
        let environments = &finding.environments;
        FindingFields {
            rule: finding.rule.name,
            impact: finding.impact.id(),
            severity: finding.severity.id(),
            consequence: finding.for_owner(),
            message: &finding.message,
            help: finding.help.as_deref(),
            environment: (!environments.is_empty()).then(|| joined(environments, ", ")),
            at: self.locate(finding.span),
            also_at: Vec::new(),
            finding,
        }
    }

    pub(super) fn other_fields(&self) -> impl Iterator<Item = FindingFields<'a>> + Clone {
        self.others.iter().map(|&at| self.finding_fields(&self.report.findings[at]))
    }

    fn route_fields(&self, entry: Entry, route: &RouteSummary) -> RouteFields {
        let causes = Some(&route.causes).filter(|it| !it.is_empty()).map(|it| format!(": {it}"));
        RouteFields {
            processes: route.processes.iter().map(|&it| self.process_name(it)).collect(),
            target: route.target_of(entry.name).map(|name| name.to_string()),
            operations: route.outcomes,
            feeder_known: route.is_feeder_known,
            environment: route.environment.as_ref().map(ToString::to_string),
            description: route.operations() + &causes.unwrap_or_default(),
        }
    }

    /// The accepted findings, worst first.
    pub(super) fn accepted_fields(&self) -> Vec<AcceptedFields<'a>> {
        let report = self.report;
        if report.accepted.is_empty() {
            return Vec::new();
        }
        let tables = self.tables_by_finding().into_iter().skip(report.findings.len());
        let mut groups = IndexMap::<_, (&Accepted, Vec<u32>)>::new();
        for (accepted, tables) in report.accepted.iter().zip(tables) {
            let Accepted { finding, by, reason, until } = accepted;
            if !tables.is_empty() || self.is_other(finding) {
                let line = (finding.span.written(), finding.rule.name, &finding.environments);
                let key = (line, name_of(by), reason, until.map(|day| day.0));
                groups.entry(key).or_insert((accepted, Vec::new())).1.extend(tables);
            }
        }
        groups.sort_by_cached_key(|_, (accepted, _)| rank(&accepted.finding));
        let fields = groups.into_values().map(|(accepted, tables)| {
            let mut tables: Vec<_> =
                tables.iter().map(|&it| self.table_name(it).to_string()).collect();
            tables.sort_unstable();
            tables.dedup();
            AcceptedFields {
                tables,
                accepted_by: name_of(&accepted.by),
                reason: Some(accepted.reason.as_str()).filter(|it| !it.is_empty()),
                until: accepted.until.map(|day| day.0.to_string()),
                first: self.finding_fields(&accepted.finding),
            }
        });
        fields.collect()
    }
}

fn name_of(acceptance: &Acceptance) -> &'static str {
    match acceptance {
        Acceptance::Comment { .. } => "comment",
        Acceptance::Config { .. } => "configuration",
        Acceptance::Baseline => "baseline",
    }
}
