//! Pairs the units of a run. Each environment is paired by itself, together with the units that
//! belong to no environment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_model::ProcessSummary;
use gglint_model::flow::{Edge, Flows, Link, ProcessId};
use gglint_source::TiVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::coverage::{MISSED_CHECKS, SuggestedFlow};
use crate::unit::Unit;
use crate::{Gap, Reason, System, paths};

/// Units are named by their positions in the list that was paired.
pub(crate) struct Pairings<'a> {
    environments: Vec<Environment<'a>>,
    /// For each unit, its environment and its position there.
    places: Vec<(usize, ProcessId)>,
}

struct Environment<'a> {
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
        let (mut environments, mut places) = (Vec::new(), vec![(0, ProcessId::FIRST); units.len()]);
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (at, unit) in units.iter().enumerate() {
            by_name.entry(unit.environment()).or_default().push(at);
        }
        let shared = by_name.get(&None).cloned().unwrap_or_default();
        for (name, mut members) in by_name {
            members.extend(shared.iter().filter(|_| name.is_some()));
            members.sort_unstable();
            let members = TiVec::<ProcessId, usize>::from(members);
            for (process, &at) in members.iter_enumerated() {
                if units[at].environment() == name {
                    places[at] = (environments.len(), process);
                }
            }
            let own: Vec<&Unit> = members.iter().map(|&at| &*units[at]).collect();
            let processes = members.iter().map(|&at| &summaries[at]).collect();
            let flows = Flows::new(processes, configured_links(&own));
            environments.push(Environment { flows, units: members });
        }
        Self { environments, places }
    }

    /// The flows that a unit is part of, and its position in them.
    pub fn of(&self, unit: usize) -> (&Flows<'a>, ProcessId) {
        let (environment, process) = self.places[unit];
        (&self.environments[environment].flows, process)
    }

    /// The unit at the start of the chain that feeds this one.
    pub fn origin(&self, unit: usize) -> Option<usize> {
        let (environment, process) = self.places[unit];
        let Environment { flows, units } = &self.environments[environment];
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
            let (environment, process) = self.places[at];
            let Environment { flows, units: members } = &self.environments[environment];
            let reached = flows.folders_downstream(flows.origin(process).unwrap_or(process));
            let reached = reached.iter().map(|&it| members[it]).chain([at]);
            folders.extend(reached.map(|it| &*units[it].folder.path));
        }
        folders
    }

    /// The gap that a unit leaves, if the process at the other end of its trail is not known.
    pub fn gap(&self, at: usize, unit: &Unit, system: &System) -> Option<Gap> {
        let (flows, process) = self.of(at);
        if unit.folder.marked_root().is_none() && flows.sends_out_of_sight(process) {
            return Some(Gap::new(Reason::TargetOutOfReach, unit.path()));
        }
        if !flows.is_unpaired(process) {
            return None;
        }
        let config_folder = unit.folder.config.path.as_deref().map(paths::folder_of);
        let base = config_folder.or(unit.folder.marked_root()).unwrap_or(system.working_folder());
        let writers = flows.possible_writers(process).into_iter();
        let flow = SuggestedFlow {
            writers: writers.map(|it| paths::relative(&flows.processes[it].path, base)).collect(),
            reader: paths::relative(unit.path(), base),
            trail: None,
        };
        Some(Gap {
            detail: Some(format!("not checked for {MISSED_CHECKS}")),
            flow: flows.has_possible_feeder(process).then(|| Box::new(flow)),
            ..Gap::new(Reason::Unpaired, unit.path())
        })
    }

    /// The flow rules need this, so call it once the units are checked.
    pub fn add_defined_tables(&mut self, units: &[Arc<Unit>]) {
        for Environment { flows, units: members } in &mut self.environments {
            flows.set_defined_tables(members.iter().map(|&at| units[at].defined_tables.clone()));
        }
    }
}

/// The edges of every environment. A unit's index is its [`ProcessId`].
pub(crate) fn edges(units: &[Arc<Unit>]) -> Vec<Edge> {
    let summaries = summaries(units);
    let mut pairings = Pairings::new(units, &summaries);
    pairings.add_defined_tables(units);
    let all = pairings.environments.iter().flat_map(|Environment { flows, units }| {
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

/// The links that `[[flows]]` states. A path stands for all the variants of its file.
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
    let processes = |path: &PathBuf| by_path.get(path.as_path()).into_iter().flatten().copied();
    let mut links = Vec::new();
    for link in configs.iter().flat_map(|config| &config.links) {
        let writers: Vec<_> = match &link.from {
            Some(path) => processes(path).map(Some).collect(),
            None => vec![None],
        };
        for from in writers {
            links.extend(processes(&link.to).map(|to| Link {
                from,
                to,
                trail: link.trail.clone(),
            }));
        }
    }
    links
}
