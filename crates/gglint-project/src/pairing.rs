//! Pairs the units of a run. Each environment is paired by itself, together with the units that
//! belong to no environment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_embedded::HostKind;
use gglint_model::ProcessSummary;
use gglint_model::flow::{Edge, Flows, Link, ProcessId};
use gglint_rules::Finding;
use gglint_source::TiVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::coverage::{MISSED_CHECKS, SuggestedFlow};
use crate::unit::Unit;
use crate::{Gap, Reason, System, paths};

/// Units are named by their positions in the list that was paired.
pub(crate) struct Pairings<'a> {
    environments: Vec<Environment<'a>>,
    /// For each unit, its environment and its position there. A file that is no template is part
    /// of each environment of its project.
    places: Vec<Vec<(usize, ProcessId)>>,
}

struct Environment<'a> {
    name: Option<Arc<str>>,
    flows: Flows<'a>,
    units: TiVec<ProcessId, usize>,
}

/// The summaries that [`Pairings`] borrows. They are held apart from the units, because checking a
/// unit replaces it.
pub(crate) fn summaries(units: &[Arc<Unit>]) -> Vec<Arc<ProcessSummary>> {
    units.iter().map(|unit| unit.summary.clone()).collect()
}

impl<'a> Pairings<'a> {
    pub fn new(units: &[Arc<Unit>], summaries: &'a [Arc<ProcessSummary>]) -> Self {
        let (mut environments, mut places) = (Vec::new(), vec![Vec::new(); units.len()]);
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (at, unit) in units.iter().enumerate() {
            by_name.entry(unit.environment()).or_default().push(at);
        }
        let shared = by_name.get(&None).cloned().unwrap_or_default();
        for (name, mut members) in by_name {
            let project = |at: usize| &units[at].folder.config.path;
            let projects: FxHashSet<_> = members.iter().map(|&at| project(at)).collect();
            members.extend(shared.iter().filter(|_| name.is_some()));
            members.sort_unstable();
            let members = TiVec::<ProcessId, usize>::from(members);
            for (process, &at) in members.iter_enumerated() {
                if projects.contains(project(at)) {
                    // The first estate lacks the templates, so a named one takes its place.
                    places[at].retain(|&(earlier, _)| earlier > 0);
                    places[at].push((environments.len(), process));
                }
            }
            let own: Vec<&Unit> = members.iter().map(|&at| &*units[at]).collect();
            let processes = members.iter().map(|&at| &summaries[at]).collect();
            let flows = Flows::new(processes, configured_links(&own));
            environments.push(Environment { name: name.map(Arc::from), flows, units: members });
        }
        Self { environments, places }
    }

    /// Each estate with its name. The first may be that of the files which are no templates.
    pub fn environments(&self) -> impl Iterator<Item = (Option<&str>, &Flows<'a>)> {
        self.environments.iter().map(|it| (it.name.as_deref(), &it.flows))
    }

    fn places(&self, unit: usize) -> impl Iterator<Item = (&Environment<'a>, ProcessId)> {
        self.places[unit].iter().map(|&(at, process)| (&self.environments[at], process))
    }

    /// The first environment in which a unit has a feeder, or else its first.
    fn main_place(&self, unit: usize) -> (&Environment<'a>, ProcessId) {
        let is_fed = |(it, process): &(&Environment, _)| it.flows.feed(*process).is_some();
        let (first, process) = self.places[unit][0];
        self.places(unit).find(is_fed).unwrap_or((&self.environments[first], process))
    }

    /// The flows that a unit is checked with, and its position in them.
    pub fn of(&self, unit: usize) -> (&Flows<'a>, ProcessId) {
        let (environment, process) = self.main_place(unit);
        (&environment.flows, process)
    }

    /// Runs the flow rules in each of a unit's environments. A finding names its environments,
    /// unless it holds in them all.
    pub fn flow_findings(&self, unit: usize) -> Vec<Finding> {
        let count = self.places[unit].len();
        let (mut findings, mut positions) = (Vec::new(), FxHashMap::default());
        for (Environment { name, flows, .. }, process) in self.places(unit) {
            let found = gglint_rules::check_flows(flows, process);
            if count == 1 {
                return found;
            }
            for it in found {
                let key = (it.rule.name, it.span, it.table.clone(), it.message.clone());
                let at = *positions.entry(key).or_insert(findings.len());
                if at == findings.len() {
                    findings.push(it);
                }
                findings[at].environments.extend(name.as_deref().map(Into::into));
            }
        }
        let in_all = findings.iter_mut().filter(|it| it.environments.len() >= count);
        in_all.for_each(|it| it.environments.clear());
        findings
    }

    /// The unit at the start of the chain that feeds this one.
    pub fn origin(&self, unit: usize) -> Option<usize> {
        let (Environment { flows, units, .. }, process) = self.main_place(unit);
        Some(units[flows.origin(process)?])
    }

    /// The folders whose processes may bear on the first `reported` units: their own, those that
    /// share an include with them, and those that get changes from the same capture.
    pub fn related_folders<'u>(
        &self,
        units: &'u [Arc<Unit>],
        reported: usize,
    ) -> FxHashSet<&'u Path> {
        let (own, neighbours) = units.split_at(reported);
        let mut folders: FxHashSet<_> = own.iter().map(|unit| &*unit.folder.path).collect();
        let is_settled =
            |unit: &Arc<Unit>| unit.upstream.is_some() || folders.contains(&*unit.folder.path);
        if neighbours.iter().all(is_settled) {
            return folders;
        }
        let included: FxHashSet<_> = own.iter().flat_map(|unit| unit.included()).collect();
        let shares_include = |at: &usize| units[*at].included().any(|it| included.contains(it));
        for at in (0..reported).chain((reported..units.len()).filter(shares_include)) {
            for (Environment { flows, units: members, .. }, process) in self.places(at) {
                let reached = flows.folders_downstream(flows.origin(process).unwrap_or(process));
                let reached = reached.iter().map(|&it| members[it]).chain([at]);
                folders.extend(reached.map(|it| &*units[it].folder.path));
            }
        }
        folders
    }

    /// The gap that a unit leaves, if the process at the other end of its trail is not known.
    pub fn gap(&self, at: usize, unit: &Unit, system: &System) -> Option<Gap> {
        let (flows, process) = self.of(at);
        if unit.folder.marked_root().is_none() && flows.sends_out_of_sight(process) {
            return Some(Gap::new(Reason::TargetOutOfReach, unit.path()));
        }
        let mut places = self.places(at).map(|(it, process)| (&it.flows, process));
        let (flows, process) = places.find(|(flows, process)| flows.is_unpaired(*process))?;
        let config_folder = unit.folder.config.path.as_deref().map(paths::folder_of);
        let base = config_folder.or(unit.folder.marked_root()).unwrap_or(system.working_folder());
        let writers = flows.possible_writers(process).into_iter();
        let name = |at: ProcessId| {
            let ProcessSummary { path, name, .. } = &**flows.processes[at];
            let group = HostKind::of(path).map(|_| format!("#{name}"));
            paths::relative(path, base) + &group.unwrap_or_default()
        };
        let flow = SuggestedFlow {
            writers: writers.map(name).collect(),
            reader: name(process),
            trail: None,
        };
        let (files, span) = (&unit.parsed().files, unit.summary.span);
        Some(Gap {
            line: HostKind::of(unit.path())
                .and(files.get(span.file))
                .map(|it| it.line_number(span)),
            detail: Some(format!("not checked for {MISSED_CHECKS}")),
            flow: flows.has_possible_feeder(process).then(|| Box::new(flow)),
            ..Gap::new(Reason::Unpaired, unit.path())
        })
    }

    /// The flow rules need this, so call it once the units are checked.
    pub fn add_defined_tables(&mut self, units: &[Arc<Unit>]) {
        for Environment { flows, units: members, .. } in &mut self.environments {
            flows.set_defined_tables(members.iter().map(|&at| units[at].defined_tables.clone()));
        }
    }
}

/// The edges of every environment. A unit's index is its [`ProcessId`].
pub(crate) fn edges(units: &[Arc<Unit>]) -> Vec<Edge> {
    let summaries = summaries(units);
    let mut pairings = Pairings::new(units, &summaries);
    pairings.add_defined_tables(units);
    let all = pairings.environments.iter().flat_map(|Environment { flows, units, .. }| {
        let edges = flows.edges().into_iter();
        edges.map(|it| Edge { from: units[it.from].into(), to: units[it.to].into(), ..it })
    });
    // The units without an environment are paired in each.
    let mut seen = rustc_hash::FxHashSet::default();
    all.filter(|edge| seen.insert((edge.from, edge.to, edge.trail))).collect()
}

/// Pairs all the units as one estate. A unit's index is its [`ProcessId`].
pub(crate) fn with_flows<R>(units: &[Arc<Unit>], read: impl FnOnce(&Flows) -> R) -> R {
    let all: Vec<&Unit> = units.iter().map(Arc::as_ref).collect();
    let mut flows =
        Flows::new(all.iter().map(|unit| &unit.summary).collect(), configured_links(&all));
    flows.set_defined_tables(all.iter().map(|unit| unit.defined_tables.clone()));
    read(&flows)
}

/// The links that `[[flows]]` states. A path stands for all the variants of its file,
/// unless it names a group.
fn configured_links(units: &[&Unit]) -> Vec<Link> {
    let mut configs: Vec<_> =
        units.iter().map(|unit| &unit.folder.config).filter(|it| !it.links.is_empty()).collect();
    configs.sort_unstable_by_key(|config| &config.path);
    configs.dedup_by_key(|config| &config.path);
    if configs.is_empty() {
        return Vec::new();
    }
    let mut by_path = FxHashMap::<&Path, Vec<ProcessId>>::default();
    for (at, unit) in units.iter().enumerate() {
        by_path.entry(unit.path()).or_default().push(at.into());
    }
    let processes = |path: &PathBuf, group: &Option<String>| -> Vec<ProcessId> {
        let is_meant = |at: &ProcessId| {
            group.iter().all(|it| it.eq_ignore_ascii_case(&units[usize::from(*at)].summary.name))
        };
        by_path.get(path.as_path()).into_iter().flatten().copied().filter(is_meant).collect()
    };
    let mut links = Vec::new();
    for link in configs.iter().flat_map(|config| &config.links) {
        let writers: Vec<_> = match &link.from {
            Some(path) => processes(path, &link.from_group).into_iter().map(Some).collect(),
            None => vec![None],
        };
        for from in writers {
            links.extend(processes(&link.to, &link.to_group).into_iter().map(|to| Link {
                from,
                to,
                trail: link.trail.clone(),
            }));
        }
    }
    links
}
