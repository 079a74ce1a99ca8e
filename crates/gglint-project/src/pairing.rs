//! Pairs the units of a run. Each environment is paired by itself, together with the units that
//! belong to no environment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_embedded::HostKind;
use gglint_model::flow::{Edge, Flows, Link, ProcessId};
use gglint_model::{Activity, ProcessSummary, Upstream};
use gglint_rules::Finding;
use gglint_source::TiVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::coverage::{MISSED_CHECKS, SuggestedFlow};
use crate::load::Loader;
use crate::unit::Unit;
use crate::{Gap, Reason, System, paths};

/// Units are named by their positions in the list that was paired.
pub(crate) struct Pairings<'a> {
    environments: Vec<Environment<'a>>,
    /// For each unit, its environment and its position there. A file that is no template is part
    /// of each environment of its project.
    places: Vec<Vec<(usize, ProcessId)>>,
}

/// What feeds a unit in one environment.
pub(crate) struct Feeders<'u> {
    pub upstream: Upstream,
    /// The Extract at the start of the chain.
    pub capture: Option<&'u Unit>,
}

impl Environment<'_> {
    fn feeders<'u>(&self, process: ProcessId, units: &'u [Arc<Unit>]) -> Feeders<'u> {
        let origin = self.flows.origin(process).map(|at| &*units[self.units[at]]);
        let capture = origin.filter(|it| it.summary.has(Activity::Captures));
        Feeders { upstream: self.flows.upstream_of(process), capture }
    }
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

    /// What feeds a unit, in the first environment in which anything does.
    pub fn feeders<'u>(&self, at: usize, units: &'u [Arc<Unit>]) -> Feeders<'u> {
        let (environment, process) = self.main_place(at);
        environment.feeders(process, units)
    }

    /// The environments in which other processes than `main` feed a file that is no template.
    pub fn other_feeders<'u>(
        &self,
        at: usize,
        units: &'u [Arc<Unit>],
        main: &Feeders,
    ) -> Vec<(Arc<str>, Feeders<'u>)> {
        let others = self.places(at).skip(1).filter_map(|(environment, process)| {
            let (name, feeders) = (environment.name.clone()?, environment.feeders(process, units));
            let hops = &feeders.upstream.hops;
            (!hops.is_empty() && feeders.upstream != main.upstream).then_some((name, feeders))
        });
        others.collect()
    }

    /// A unit's own findings and those of the flow rules, in each of its environments. A finding
    /// names its environments, unless it holds in them all.
    pub fn findings(&self, at: usize, unit: &Unit) -> Vec<Finding> {
        let count = self.places[at].len();
        let (mut findings, mut positions) = (Vec::new(), FxHashMap::default());
        for (Environment { name, flows, .. }, process) in self.places(at) {
            let mut found = unit.in_environment(name.as_deref()).findings.clone();
            found.extend(gglint_rules::check_flows(flows, process));
            if count == 1 {
                return found;
            }
            for it in found {
                let key = (it.rule.name, it.span, it.table.clone(), it.message.clone());
                let at = *positions.entry(key).or_insert(findings.len());
                if at == findings.len() {
                    findings.push(it);
                }
                let names = &mut findings[at].environments;
                names.extend(name.as_deref().map(Into::into));
                names.dedup();
            }
        }
        let in_all = findings.iter_mut().filter(|it| it.environments.len() >= count);
        in_all.for_each(|it| it.environments.clear());
        findings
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
        let (Environment { flows, .. }, process) = self.main_place(at);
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
            may_cross: !flows.writers_that_may_cross(process).is_empty(),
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

    /// What holds back findings about the first `reported` units, and lies outside them: other
    /// processes with unknown text, scripts that could not be read, and unpaired readers.
    pub fn gaps_of_partners(
        &self,
        units: &[Arc<Unit>],
        reported: usize,
        loader: &Loader,
    ) -> Vec<Gap> {
        if loader.options.skip_rules {
            return Vec::new();
        }
        let (mut gaps, mut partners) = (Vec::new(), BTreeSet::<usize>::new());
        let is_in_doubt = |(at, unit): (usize, &Arc<Unit>)| {
            unit.summary.has_unread_neighbour || (at >= reported && !unit.summary.is_complete)
        };
        if units.iter().enumerate().any(is_in_doubt) {
            let mut asked = vec![FxHashSet::default(); self.environments.len()];
            for &(environment, process) in self.places[..reported].iter().flatten() {
                asked[environment].insert(process);
            }
            for (Environment { flows, units, .. }, asked) in self.environments.iter().zip(&asked) {
                partners
                    .extend(flows.partners_with_unknown_text(asked).iter().map(|&it| units[it]));
            }
        }
        let mut folders = FxHashSet::default();
        for at in partners {
            let Unit { summary, folder, .. } = &*units[at];
            if at >= reported && !summary.is_complete {
                gaps.push(Gap::new(Reason::UnknownPartner, units[at].path()));
            }
            if summary.has_unread_neighbour && folders.insert(&folder.path) {
                gaps.extend(loader.unread_hosts(folder));
            }
        }
        // An editor's check of its whole folders names the unpaired readers already.
        let has_writer = units[..reported].iter().any(|it| it.summary.has(Activity::Writes));
        let readers = (reported..units.len()).filter(|_| has_writer && !loader.options.live);
        let may_read_reported = |&at: &usize| {
            self.places(at).any(|(Environment { flows, units, .. }, reader)| {
                let is_reported = |writer| units[writer] < reported;
                let is_behind_reported = |writer| {
                    is_reported(writer) || flows.upstream(writer).any(|it| is_reported(it.from))
                };
                flows.is_unpaired(reader)
                    && flows.possible_writers(reader).into_iter().any(is_behind_reported)
            })
        };
        let readers = readers.filter(may_read_reported);
        gaps.extend(readers.filter_map(|at| self.gap(at, &units[at], loader.system())));
        gaps
    }

    /// The files with a table that the flow rules gave up on. Call this once those rules have run.
    pub fn gaps_of_crowded_tables(&self) -> impl Iterator<Item = Gap> {
        let processes = self.environments.iter().flat_map(|it| it.flows.with_crowded_tables());
        let paths: BTreeSet<&Path> = processes.map(|it| &*it.path).collect();
        paths.into_iter().map(|path| Gap::new(Reason::CrowdedTable, path))
    }

    /// The flow rules need this, so call it once the units are checked.
    pub fn add_defined_tables(&mut self, units: &[Arc<Unit>]) {
        for Environment { flows, units: members, name } in &mut self.environments {
            let members = members.iter().map(|&at| units[at].in_environment(name.as_deref()));
            flows.set_defined_tables(members.map(|unit| unit.defined_tables.clone()));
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
