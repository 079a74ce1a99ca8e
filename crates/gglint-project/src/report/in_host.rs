//! Moves findings and secrets from derived text to the host file. Everything that reads a report
//! then sees only files that are on disk.

use std::sync::Arc;

use gglint_embedded::HostKind;
use gglint_rules::{Finding, Site};
use gglint_source::{FileId, SourceFile, SourceMap, Span};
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
    let mut read_again = FxHashSet::default();
    for unit in units {
        secrets.extend(secrets_around_includes(unit, &mut read_again));
        let Some(extraction) = unit.root.extraction() else { continue };
        let parsed = unit.parsed();
        secrets.extend(parsed.secrets.iter().map(|&span| parsed.files.in_host(span)));
        if seen.insert(Arc::as_ptr(extraction)) {
            secrets.extend(&extraction.secrets);
            for text in extraction.variants.iter().map(|variant| &variant.text) {
                secrets.extend(own_secrets(text));
            }
        }
    }
    secrets
}

fn own_secrets(text: &SourceFile) -> Vec<Span> {
    Masked::new(text, &[]).hidden().map(|range| text.span_in_host(text.span(range))).collect()
}

/// An include may come from a payload or script that gives no unit of its own.
fn secrets_around_includes(unit: &Unit, seen: &mut FxHashSet<FileId>) -> Vec<Span> {
    let (parsed, mut secrets) = (unit.parsed(), Vec::new());
    for file in parsed.files.iter().filter(|it| it.is_derived() && it.id != parsed.root.id) {
        let own = parsed.secrets.iter().filter(|span| span.file == file.id);
        secrets.extend(own.map(|&span| file.span_in_host(span)));
        let host = file.host();
        if let Some(kind) = HostKind::of(&host.path).filter(|_| seen.insert(host.id)) {
            let found = kind.read(host);
            secrets.extend(found.files.iter().flat_map(|it| own_secrets(&it.text)));
            secrets.extend(found.secrets.into_iter().map(|range| host.span(range)));
        }
    }
    secrets
}
