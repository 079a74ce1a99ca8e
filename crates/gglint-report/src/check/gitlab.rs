//! GitLab's code quality report.

use std::io;

use gglint_rules::Severity;
use serde_json::json;

use super::{CheckRun, description};
use crate::escape::sanitised;
use crate::json::{Streamed, write_json};
use crate::output::Output;

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let fingerprints = run.fingerprints();
    let issues = run.report.findings.iter().zip(&fingerprints).map(|(finding, fingerprint)| {
        let place = run.place(finding.span);
        json!({
            "check_name": finding.rule.name,
            "description": sanitised(&description(finding)),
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
