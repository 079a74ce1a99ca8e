//! Gives each finding to the source tables that it concerns.
//!
//! A finding names a table as its own process reads it, which may be after a rename, and it may name
//! a wildcard. The routes lead back from that name to the source tables.

use std::cell::Cell;
use std::ptr;

use gglint_model::flow::ProcessId;
use gglint_model::{Leg, Model, TableKey};
use gglint_names::{Pattern, TableName, Text};
use gglint_project::Report;
use gglint_rules::Finding;
use gglint_source::TiSlice;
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
        let named = by_name(report);
        let with_findings: FxHashSet<ProcessId> = named.keys().map(|key| key.0).collect();
        let with_wildcards: FxHashSet<ProcessId> =
            named.keys().filter(|key| !key.1.as_pattern().is_exact()).map(|key| key.0).collect();
        let ids: FxHashMap<_, _> =
            models.iter_enumerated().map(|(id, &model)| (ptr::from_ref(model), id)).collect();
        let is_wanted = |name: &TableName| {
            wanted.is_empty() || wanted.iter().any(|it| it.may_overlap(&name.as_pattern()))
        };
        let mut all = Self::default();
        report.with_routes(|routes| {
            for (environment, listed) in routes.all() {
                let processes: SmallVec<[_; 4]> =
                    listed.legs.iter().map(|leg| ids[&ptr::from_ref(leg.model)]).collect();
                let mut findings = Positions::new();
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
        for (&(process, name), found) in named.iter().filter(|(_, it)| !it.is_placed.get()) {
            let source = source_without_route(models[process], name);
            if is_wanted(&source) {
                all.tables.entry(source).or_default().findings.extend_from_slice(&found.findings);
            }
        }
        for table in all.tables.values_mut() {
            table.findings.sort_unstable();
            table.findings.dedup();
        }
        all
    }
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
            for table in finding.affected_tables() {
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
