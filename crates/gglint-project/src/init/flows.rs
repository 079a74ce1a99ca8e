//! Turns the pairings that a check finds into `[[flows]]` entries.

use std::path::Path;

use gglint_model::flow::{Edge, Flows, ProcessId};
use gglint_model::{Basis, trail_prefix};
use rustc_hash::FxHashMap;

use crate::{SuggestedFlow, paths};

#[derive(Default)]
pub struct FoundFlows {
    /// The pairings that commands or an RMTTASK state.
    pub stated: Vec<SuggestedFlow>,
    /// The pairings that rest on shared tables.
    pub inferred: Vec<SuggestedFlow>,
    /// What the user can choose from for each reader that has no known feeder.
    pub unpaired: Vec<SuggestedFlow>,
}

/// `root` is the folder of `gglint.toml`.
pub(super) fn found_flows(flows: &Flows, root: &Path) -> FoundFlows {
    let path = |at: ProcessId| paths::relative(&flows.processes[at].path, root);
    let mut processes_in = FxHashMap::<_, usize>::default();
    for process in flows.processes.iter() {
        *processes_in.entry(&process.path).or_default() += 1;
    }
    // An entry names files, so it cannot pick one of several processes in a script or a template.
    let has_own_file = |at: ProcessId| {
        let path = &flows.processes[at].path;
        processes_in[path] == 1 && paths::is_parameter_file(path) && path.starts_with(root)
    };
    let mut found = FoundFlows::default();
    for Edge { from, to, trail, basis } in flows.edges() {
        if !has_own_file(from) || !has_own_file(to) {
            continue;
        }
        let trails = &flows.processes[from].trails;
        let name = trail.filter(|_| trails.len() > 1).and_then(|it| trails[it].name.as_deref());
        let trail = name.map(|name| trail_prefix(name).to_owned());
        // `trail` could not tell two trails with one prefix apart, and the commands can.
        let names = trails.iter().filter_map(|it| it.name.as_deref());
        if names.filter(|it| Some(trail_prefix(it)) == trail.as_deref()).count() > 1 {
            continue;
        }
        let list =
            if basis == Basis::SharedTables { &mut found.inferred } else { &mut found.stated };
        list.push(SuggestedFlow {
            writers: vec![path(from)],
            reader: path(to),
            trail,
            may_cross: false,
        });
    }
    for to in flows.processes.keys().filter(|&to| flows.is_unpaired(to) && has_own_file(to)) {
        let writers = flows.possible_writers(to).into_iter().map(path).collect();
        found.unpaired.push(SuggestedFlow { writers, reader: path(to), ..Default::default() });
    }
    found
}
