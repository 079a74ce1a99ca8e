//! gglint's own JSON format. Fields may be added, but no existing field may change.

use std::io;

use gglint_project::Reason;
use gglint_rules::{Finding, Severity};
use serde::Serialize;
use serde_json::{Value, json};

use super::CheckRun;
use super::run::Place;
use crate::json::{Streamed, gap, problem, write_json};
use crate::output::Output;

#[derive(Serialize)]
struct Document<F> {
    version: u32,
    findings: F,
    summary: Value,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'static str,
    severity: &'static str,
    impact: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    place: Place<'a>,
    table: Option<String>,
    covers: Vec<String>,
    environment: Option<String>,
    environments: Vec<&'a str>,
    ogg_code: Option<&'static str>,
    related: Vec<Related<'a>>,
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

/// A fix's edits are left out, because their text may hold a password.
#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safe: bool,
}

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    let (report, summary) = (run.report, &run.report.summary);
    let coverage = &summary.coverage;
    let is_counted = |reason| (Reason::NoDefinition..=Reason::UnknownText).contains(&reason);

    let summary = json!({
        "files": summary.files,
        "mappings": summary.counts.mappings,
        "mappings_without_definition": summary.counts.without_definition,
        "mappings_without_target_definition": summary.counts.without_target,
        "mappings_with_unknown_key": summary.counts.unknown_keys,
        "mappings_with_assumed_target": summary.counts.assumed_targets,
        "uncertain_mappings": summary.counts.uncertain,
        "partly_known_wildcards": summary.counts.partly_known_wildcards,
        "lines_with_unknown_text": coverage.with_reason(Reason::UnknownText).len(),
        "errors": run.count(Severity::Error),
        "warnings": run.count(Severity::Warning),
        "infos": run.count(Severity::Info),
        "suppressed": summary.suppressed,
        "baselined": summary.baselined,
        "fixed": run.fixed,
        "definitions": Streamed(summary.definitions.iter().map(|path| report.system.display(path))),
        "unchecked": coverage.notes_on(&report.system, is_counted),
        "passed_over": Streamed(coverage.gaps().iter().map(|it| gap(it, &report.system))),
        "problems": Streamed(coverage.problems().map(|it| problem(&it, &report.system))),
        "failures": Streamed(report.failures.iter().map(|it| problem(it, &report.system))),
    });
    let findings = Streamed(report.findings.iter().map(|finding| entry(finding, run)));
    write_json(out, &Document { version: 1, findings, summary })
}

fn entry<'a>(finding: &'a Finding, run: &'a CheckRun) -> Entry<'a> {
    let related = finding.related.iter();
    let related =
        related.map(|it| Related { message: &it.message, place: run.place(it.at.clone()) });
    let environments: Vec<_> = finding.environments.iter().map(|name| name.as_str()).collect();
    Entry {
        rule: finding.rule.name,
        severity: finding.severity.id(),
        impact: finding.impact.id(),
        message: &finding.message,
        help: finding.help.as_deref(),
        place: run.place(finding.span),
        table: finding.table.as_ref().map(ToString::to_string),
        covers: finding.covers.iter().map(ToString::to_string).collect(),
        environment: (!environments.is_empty()).then(|| environments.join(", ")),
        environments,
        ogg_code: finding.ogg_code,
        related: related.collect(),
        fix: run.report.fixable(finding).map(|fix| Fix { title: &fix.title, safe: fix.is_safe }),
    }
}
