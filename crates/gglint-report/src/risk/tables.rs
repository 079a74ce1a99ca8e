//! Gives each finding to the source tables that it concerns.
//!
//! A finding names a table as its own process reads it, which may be after a rename, and it may name
//! a wildcard. The routes lead back from that name to the source tables.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ptr;

use gglint_model::flow::ProcessId;
use gglint_model::{ByQualifier, Leg, ListedRoute, Model, Origin, TableKey};
use gglint_names::{Pattern, TableName, Text};
use gglint_project::Report;
use gglint_rules::{Finding, Impact};
use gglint_source::{FileId, TiSlice};
use gglint_tables::Side;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::routes::RouteSummary;
use crate::listing::Locator;

/// Positions in a list. They are narrow, because an estate can have a million.
pub(super) type Positions = SmallVec<[u32; 4]>;

#[derive(Default)]
pub(super) struct Table {
    /// Positions in the report's findings, followed by its accepted findings.
    pub findings: Positions,
    /// Positions in [`SourceTables::routes`].
    pub routes: Positions,
}

#[derive(Default)]
pub(super) struct SourceTables {
    pub tables: IndexMap<TableName, Table, FxBuildHasher>,
    pub routes: IndexSet<RouteSummary, FxBuildHasher>,
    /// The findings that name no table, but count for those of the statement that they stand in.
    pub in_statements: FxHashSet<*const Finding>,
}

/// The findings that one process has about one name.
#[derive(Default)]
struct Named {
    findings: Positions,
    /// Whether a route has passed it, or it needs no entry of its own if none does.
    is_placed: Cell<bool>,
}

impl SourceTables {
    /// With `wanted`, it holds only the tables that one of those names selects.
    pub fn of(
        report: &Report,
        models: &TiSlice<ProcessId, &Model>,
        wanted: &[Pattern],
        locator: &Locator,
    ) -> Self {
        let (named, unnamed) = (by_name(report), Unnamed::of(report));
        let passed_over = passed_over(report);
        let with_findings: FxHashSet<ProcessId> = named.keys().map(|key| key.0).collect();
        let with_wildcards: FxHashSet<ProcessId> =
            named.keys().filter(|key| !key.1.as_pattern().is_exact()).map(|key| key.0).collect();
        let ids: FxHashMap<_, _> =
            models.iter_enumerated().map(|(id, &model)| (ptr::from_ref(model), id)).collect();
        let is_wanted = |name: &TableName| {
            wanted.is_empty() || wanted.iter().any(|it| it.may_overlap(&name.as_pattern()))
        };
        let (mut all, mut in_statements) = (Self::default(), FxHashSet::default());
        report.with_routes(|routes| {
            for (environment, listed) in routes.all() {
                let processes: SmallVec<[_; 4]> =
                    listed.legs.iter().map(|leg| ids[&ptr::from_ref(leg.model)]).collect();
                if is_misnamed(&listed, processes[0], &passed_over) {
                    continue;
                }
                let mut findings = Positions::new();
                for (leg, &id) in listed.legs.iter().zip(&processes) {
                    findings.extend(unnamed.within(leg, id));
                }
                in_statements.extend(findings.iter().copied());
                let legs = listed.legs.iter().zip(&processes);
                for (leg, id) in legs.filter(|(_, id)| with_findings.contains(id)) {
                    let wildcard = with_wildcards.contains(id).then(|| wildcard_of(leg)).flatten();
                    for name in [leg.mapping().source_name()].into_iter().chain(wildcard) {
                        if let Some(found) = named.get(&(*id, &name)) {
                            found.is_placed.set(true);
                            findings.extend_from_slice(&found.findings);
                        }
                    }
                }
                let source = listed.source_name();
                if !is_wanted(&source) {
                    continue;
                }
                let environment = environment.map(Text::from);
                let route =
                    RouteSummary::of(&listed, &source, processes, environment, (report, locator));
                let route = all.routes.insert_full(route).0 as u32;
                let table = all.tables.entry(source).or_default();
                table.findings.append(&mut findings);
                table.routes.push(route);
            }
        });
        let placed = all_findings(report).zip(0..).filter(|it| in_statements.contains(&it.1));
        all.in_statements = placed.map(|it| ptr::from_ref(it.0)).collect();
        let mut index = None;
        for (&(process, name), found) in named.iter().filter(|(_, it)| !it.is_placed.get()) {
            let source = source_without_route(models[process], name);
            let mut selected = Vec::new();
            if !source.as_pattern().is_exact() {
                let index = index.get_or_insert_with(|| all.by_qualifier());
                selected = all.arriving(&source.as_pattern(), models[process], index);
            }
            for &at in &selected {
                all.tables[at].findings.extend_from_slice(&found.findings);
            }
            if selected.is_empty() && is_wanted(&source) {
                all.tables.entry(source).or_default().findings.extend_from_slice(&found.findings);
            }
        }
        for table in all.tables.values_mut() {
            table.findings.sort_unstable();
            table.findings.dedup();
        }
        all
    }

    fn by_qualifier(&self) -> ByQualifier {
        let mut index = ByQualifier::default();
        self.tables.keys().enumerate().for_each(|(at, name)| index.add(Some(name), at));
        index
    }

    /// The positions of the tables that a wildcard selects from the trail that a process reads.
    fn arriving(&self, wildcard: &Pattern, reader: &Model, index: &ByQualifier) -> Vec<usize> {
        // Both names are spelt as the database stores them, so letter case tells schemas apart.
        let schema = wildcard.schema.as_ref().filter(|it| it.is_exact());
        let arrives = |&at: &usize| {
            self.tables.get_index(at).map(|it| it.0.as_pattern()).is_some_and(|name| {
                schema.is_none_or(|own| name.schema.as_ref().is_some_and(|it| it.text == own.text))
                    && wildcard.may_overlap(&name)
                    && !reader.upstream.supply(&TableKey::new(&name, None)).steps.is_empty()
            })
        };
        index.candidates(wildcard).flatten().copied().filter(arrives).collect()
    }
}

/// The findings that put data at stake and name no table, by process, file, offset and position.
struct Unnamed(BTreeSet<(ProcessId, FileId, u32, u32)>);

impl Unnamed {
    fn of(report: &Report) -> Self {
        let unnamed = all_findings(report).zip(0..).filter(|(finding, _)| {
            finding.impact <= Impact::RisksData && hit_tables(finding).next().is_none()
        });
        let keys = unnamed.flat_map(|(Finding { processes, span, .. }, at)| {
            processes.iter().map(move |&process| (process, span.file, span.start, at))
        });
        Self(keys.collect())
    }

    /// Those that stand in the leg's statement.
    fn within(&self, leg: &Leg, process: ProcessId) -> impl Iterator<Item = u32> {
        let span = leg.model.parsed.files.in_host(leg.mapping().statement().span);
        let key = |offset| (process, span.file, offset, 0);
        self.0.range(key(span.start)..key(span.end.max(span.start))).map(|it| it.3)
    }
}

/// The tables whose data a finding hits. They need not be the ones that its statement names.
pub(super) fn hit_tables(finding: &Finding) -> impl Iterator<Item = &TableName> {
    let own = usize::from(finding.table.is_some() && !finding.affects.is_empty());
    finding.affected_tables().skip(own)
}

/// The names of the findings that hit other tables than they name.
fn passed_over(report: &Report) -> FxHashSet<(ProcessId, &TableName)> {
    let findings = all_findings(report).filter(|it| !it.affects.is_empty());
    let of_processes = findings.flat_map(|it| it.processes.iter().map(move |&id| (id, it)));
    of_processes.flat_map(|(id, it)| it.tables().map(move |name| (id, name))).collect()
}

/// Whether the route is only a wrong name for a table that the trail has under another container.
fn is_misnamed(
    listed: &ListedRoute,
    first: ProcessId,
    passed_over: &FxHashSet<(ProcessId, &TableName)>,
) -> bool {
    !passed_over.is_empty()
        && passed_over.contains(&(first, &listed.source_name()))
        && matches!(
            listed.legs[0].mapping().supply().origin,
            Origin::Missing { in_other_containers, .. } if !in_other_containers.is_empty()
        )
}

/// The report's findings, followed by its accepted findings.
pub(super) fn all_findings(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().chain(report.accepted.iter().map(|it| &it.finding))
}

fn by_name(report: &Report) -> FxHashMap<(ProcessId, &TableName), Named> {
    let mut named = FxHashMap::<_, Named>::default();
    for (finding, at) in all_findings(report).zip(0..) {
        for &process in &finding.processes {
            // Such a wildcard also takes the tables that the trail has and the definitions lack.
            for wildcard in finding.wildcards.iter().filter(|it| !it.is_listed) {
                let entry = named.entry((process, &wildcard.name));
                let placed = || Named { is_placed: true.into(), ..Named::default() };
                entry.or_insert_with(placed).findings.push(at);
            }
            for table in hit_tables(finding) {
                let entry = named.entry((process, table)).or_default();
                entry.is_placed.set(false);
                entry.findings.push(at);
            }
        }
    }
    named
}

/// The wildcard through which a statement takes the leg's table.
fn wildcard_of(leg: &Leg) -> Option<TableName> {
    let source = &leg.model.entries[leg.position].source;
    source.has_wildcard().then(|| source.folded(leg.model.database(Side::Source)))
}

/// The source's name for a table whose statement lies on no route, as an excluded one does.
fn source_without_route(model: &Model, name: &TableName) -> TableName {
    let key = TableKey::new(&name.as_pattern(), None);
    match model.upstream.supply(&key).steps.first().filter(|_| key.is_exact()) {
        Some(first) => first.source.pattern().folded(model.database(Side::Source)),
        None => name.clone(),
    }
}
