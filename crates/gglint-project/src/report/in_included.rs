//! Moves findings from rendered text to the included template that gave it.

use gglint_rules::{Finding, Related, Site};
use gglint_source::{SourceMap, Span};

/// A span that the host itself gave stays as it is.
pub(super) fn move_to_included(finding: &mut Finding, sources: &SourceMap) {
    let in_included = |span: Span| sources.get(span.file)?.rendering()?.span_in_included(span);
    for related in &mut finding.related {
        if let Site::Text(span) = &mut related.at {
            *span = in_included(*span).unwrap_or(*span);
        }
    }
    if let Some(span) = in_included(finding.span) {
        let at = Site::Text(std::mem::replace(&mut finding.span, span));
        finding.related.push(Related { at, message: "included here".to_owned() });
    }
}
