//! SARIF 2.1.0.

use std::io;

use gglint_project::Reason;
use gglint_rules::{Finding, Rule, Severity, registry};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::run::Place;
use super::{CheckRun, description};
use crate::escape::sanitised;
use crate::json::{Streamed, write_json};
use crate::output::Output;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    tool: Value,
    invocations: Value,
    column_kind: &'static str,
    results: R,
}

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let report = run.report;
    let is_used = |rule: &&Rule| report.findings.iter().any(|finding| finding.rule == *rule);
    let rules: Vec<_> = registry::all().filter(is_used).map(rule).collect();
    let notify = |level, text: String| json!({"level": level, "message": message(&text)});
    let failures = report.failures.iter().map(|it| notify("error", it.describe(&report.system)));
    let coverage = &report.summary.coverage;
    let problems = coverage.problems().map(|it| notify("warning", it.describe(&report.system)));
    let unchecked = coverage.notes_on(&report.system, |reason| reason != Reason::UnreadDefinitions);
    let unchecked = unchecked.into_iter().map(|note| notify("note", note));
    let fingerprints = run.fingerprints();
    let results = report.findings.iter().zip(&fingerprints);
    let only = Run {
        tool: json!({
            "driver": {"name": "gglint", "version": env!("CARGO_PKG_VERSION"), "rules": rules},
        }),
        invocations: json!([{
            "executionSuccessful": report.failures.is_empty(),
            "toolExecutionNotifications": Streamed(failures.chain(problems).chain(unchecked)),
        }]),
        column_kind: "unicodeCodePoints",
        results: Streamed(results.map(|(finding, fingerprint)| result(finding, fingerprint, run))),
    };
    write_json(out, &Log { schema: SCHEMA, version: "2.1.0", runs: [only] })
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": level(rule.severity)},
        "properties": {"impact": rule.impact.id()},
    })
}

fn result(finding: &Finding, fingerprint: &str, run: &CheckRun) -> Value {
    let related = finding.related.iter().zip(1..).map(|(related, id)| {
        let place = location(&run.place(related.at.clone()));
        json!({"id": id, "message": message(&related.message), "physicalLocation": place})
    });
    json!({
        "ruleId": finding.rule.name,
        "level": level(finding.severity),
        "message": message(&description(finding)),
        "locations": [{"physicalLocation": location(&run.place(finding.span))}],
        "relatedLocations": Streamed(related),
        "partialFingerprints": {"gglint/v1": fingerprint},
        "properties": {"impact": finding.impact.id()},
    })
}

fn location(Place { file, start, end }: &Place) -> Value {
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(file, ESCAPED_IN_URI).to_string()},
        "region": {
            "startLine": start.line, "startColumn": start.column,
            "endLine": end.line, "endColumn": end.column,
        },
    })
}

/// Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link.
fn message(text: &str) -> Value {
    json!({"text": sanitised(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.id() }
}
