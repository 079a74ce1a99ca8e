//! Whether two Replicats work on one database at the same time, and on the same changes.

use gglint_model::Activity;
use gglint_model::flow::{Among, Flows, Hit, ProcessId};

pub fn run_together(flows: &Flows, a: ProcessId, b: ProcessId) -> bool {
    let runs = |process| {
        flows.is_certain(process)
            && flows.origin(process).is_none_or(|origin| !flows.processes[origin].is_load)
    };
    a != b && flows.processes[a].shares_login(flows.processes[b]) && runs(a) && runs(b)
}

/// False if anything suggests that the two statements, which name one source table, get different
/// rows: from two source databases, from a load, or from trails that a filter splits.
pub fn get_same_rows(flows: &Flows, a: Hit, b: Hit) -> bool {
    let feeds = [a, b].map(|hit| flows.feed(hit.process).map(|edge| (edge.from, edge.trail)));
    if feeds[0].is_some_and(|(_, trail)| trail.is_some()) && feeds[0] == feeds[1] {
        return true;
    }
    if let [Some(own), Some(other)] = [a, b].map(|hit| &flows.processes[hit.process].reads)
        && (own == other || feeds.contains(&None))
    {
        return own == other;
    }
    let one_database =
        |x: ProcessId, y: ProcessId| x == y || flows.processes[x].shares_login(flows.processes[y]);
    let origins = [a, b].map(|hit| flows.origin(hit.process));
    if let [Some(x), Some(y)] = origins {
        if !one_database(x, y) {
            return false;
        }
    } else if [a, b].iter().any(|hit| hit.item.columns().assigns_any())
        // One site of several that all replicate to each other.
        || flows.any(Among::Login(a.process), Activity::Captures, a.item.output(), |_| true)
    {
        return false;
    }
    let around = Among::Folder(origins[0].unwrap_or(a.process));
    let Some(mut writers) = flows.matches(around, Activity::Writes, &a.item.source) else {
        return false;
    };
    let are_plain = writers
        .iter()
        .all(|hit| hit.item.takes_every_row() && hit.item.mirrors && flows.is_certain(hit.process));
    writers.retain(|hit| flows.processes[hit.process].has(Activity::Captures));
    are_plain
        && (!origins.contains(&None)
            || writers.iter().all(|hit| one_database(hit.process, writers[0].process)))
}
