//! Moves findings and secrets from derived text to the host file. Everything that reads a report
//! then sees only files that are on disk.

use std::sync::Arc;

use gglint_rules::{Finding, Site};
use gglint_source::{SourceMap, Span};
use gglint_syntax::Masked;
use rustc_hash::FxHashSet;

use crate::unit::Unit;

/// The finding loses its fix unless every edit maps back exactly.
pub(super) fn move_to_host(finding: &mut Finding, sources: &SourceMap) {
    finding.span = sources.in_host(finding.span);
    for related in &mut finding.related {
        if let Site::Text(span) = &mut related.at {
            *span = sources.in_host(*span);
        }
    }
    finding.fix = finding.fix.take().and_then(|mut fix| {
        for (span, new) in &mut fix.edits {
            *span = sources.get(span.file)?.edit_in_host(*span, new)?;
        }
        Some(fix)
    });
}

/// The secrets that scanning a host file as parameter text may miss.
pub(super) fn host_secrets(units: &[Arc<Unit>]) -> Vec<Span> {
    let (mut secrets, mut seen) = (Vec::new(), FxHashSet::default());
    for unit in units {
        let Some(extraction) = unit.root.extraction() else { continue };
        let parsed = unit.parsed();
        secrets.extend(parsed.secrets.iter().map(|&span| parsed.files.in_host(span)));
        if seen.insert(Arc::as_ptr(extraction)) {
            secrets.extend(&extraction.secrets);
            for text in extraction.variants.iter().map(|variant| &variant.text) {
                let masked = Masked::new(text, &[]);
                secrets.extend(masked.hidden().map(|range| text.span_in_host(text.span(range))));
            }
        }
    }
    secrets
}
