//! Each Extract, pump and Replicat against the others.

mod concurrent_replicats;
#[cfg(test)]
mod testing;

use gglint_model::Basis;
use gglint_model::flow::{Flows, ProcessId};

use crate::Finding;

rules![
    captured_not_applied,
    mapped_not_captured,
    sequence_not_passed_on,
    container_mismatch,
    keycols_mismatch,
    truncates_one_sided,
    range_slices_mismatch,
    trail_two_writers,
    applied_twice,
    foreign_key_split,
    replication_loop,
    before_images_missing,
    loaded_not_applied,
    trail_not_added,
    trail_format_too_new,
];

/// Says how the process was paired, where that was only inferred.
fn note_inference(flows: &Flows, reader: ProcessId, finding: &mut Finding) {
    if let Some(edge) = flows.upstream(reader).find(|edge| edge.basis == Basis::SharedTables) {
        let [from, to] = [edge.from, edge.to].map(|at| flows.processes[at]);
        let note = format!(
            "{} is taken to read the trail of {}, because they share tables; [[flows]] in \
             gglint.toml can say otherwise",
            to.name, from.name
        );
        finding.related(to.span, note);
    }
}
