//! The note on a finding that rests on an inferred pairing.

use gglint_model::{Basis, Mapping};

use crate::Finding;

pub(super) fn note_inference(mapping: &Mapping, finding: &mut Finding) {
    if let Some(hop) = mapping.upstream().hops.iter().find(|it| it.basis == Basis::SharedTables) {
        let note = format!(
            "{} is taken to feed this process, because they share tables; [[flows]] in gglint.toml \
             can say otherwise",
            hop.writer.name
        );
        finding.related(hop.writer.span, note);
    }
}
