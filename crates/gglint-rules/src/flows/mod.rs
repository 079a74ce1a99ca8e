//! Each Extract, pump and Replicat against the others.

mod concurrent_replicats;
#[cfg(test)]
mod testing;

pub mod applied_twice;
pub mod before_images_missing;
pub mod captured_not_applied;
pub mod container_mismatch;
pub mod foreign_key_split;
pub mod keycols_mismatch;
pub mod mapped_not_captured;
pub mod range_slices_mismatch;
pub mod replication_loop;
pub mod trail_two_writers;
pub mod truncates_one_sided;

use gglint_model::flow::{Basis, Flows, ProcessId};

use crate::Finding;

pub(super) static RULES: &[&crate::Rule] = &[
    &captured_not_applied::RULE,
    &mapped_not_captured::RULE,
    &container_mismatch::RULE,
    &keycols_mismatch::RULE,
    &truncates_one_sided::RULE,
    &range_slices_mismatch::RULE,
    &trail_two_writers::RULE,
    &applied_twice::RULE,
    &foreign_key_split::RULE,
    &replication_loop::RULE,
    &before_images_missing::RULE,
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
