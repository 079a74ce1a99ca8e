//! Gives the flow model the processes that may feed one another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gglint_model::flow::{Flows, Link, ProcessId};
use gglint_model::parallel;
use gglint_source::TiVec;
use rustc_hash::FxHashMap;

use crate::unit::Unit;

/// Pairs these units. A unit's index is its [`ProcessId`].
pub(super) fn with_flows<R>(units: &[&Unit], read: impl FnOnce(&Flows) -> R) -> R {
    let summaries: TiVec<ProcessId, _> = units.iter().map(|unit| &unit.summary).collect();
    read(&Flows::new(&summaries, &configured_links(units)))
}

/// Calls `check` on each wanted unit with the flows of its environment, and gives the results in
/// the units' order. An environment consists of its own variants and the units that have none.
pub(super) fn map_with_flows<R: Send>(
    units: &[&Unit],
    is_wanted: impl Fn(usize) -> bool,
    check: impl Fn(&Unit, &Flows, ProcessId) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::new();
    for environment in units.iter().map(|unit| unit.environment()).collect::<BTreeSet<_>>() {
        let is_member = |&at: &usize| [None, environment].contains(&units[at].environment());
        let members: Vec<usize> = (0..units.len()).filter(is_member).collect();
        let mut own: Vec<_> = members.iter().copied().enumerate().collect();
        own.retain(|&(_, at)| units[at].environment() == environment && is_wanted(at));
        let members: Vec<_> = members.iter().map(|&at| units[at]).collect();
        results.extend(with_flows(&members, |flows| {
            parallel::map(&own, 1, |&(id, at)| (at, check(units[at], flows, id.into())))
        }));
    }
    results.sort_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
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
        for from in processes(&link.from) {
            links.extend(processes(&link.to).map(|to| Link {
                from,
                to,
                trail: link.trail.clone(),
            }));
        }
    }
    links
}
