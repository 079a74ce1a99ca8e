//! GitLab's code quality report.

use std::io;

use gglint_rules::Severity;
use serde_json::json;

use super::{View, description};
use crate::listing::Streamed;
use crate::terminal::{Out, plain, write_json};

pub(super) fn write(out: &mut Out, view: &View) -> io::Result<()> {
    let fingerprints = view.fingerprints();
    let issues = view.report.findings.iter().zip(&fingerprints).map(|(finding, fingerprint)| {
        let place = view.place(finding.span);
        json!({
            "check_name": finding.rule.name,
            "description": plain(&description(finding)),
            "fingerprint": fingerprint,
            "severity": match finding.severity {
                Severity::Info => "info",
                Severity::Warning => "major",
                Severity::Error => "critical",
            },
            "location": {
                "path": place.file,
                "lines": {"begin": place.start.line, "end": place.end.line},
            },
        })
    });
    write_json(out, &Streamed(issues))
}
