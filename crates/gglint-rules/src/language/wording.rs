//! The phrases, severities and fixes that this group's rules share.

use gglint_catalog::{Entry, Evidence, Fault, ProcessKind};
use gglint_model::Model;
use gglint_source::Span;

use crate::{Finding, Findings, Rule, Severity};

/// The highest severity that this evidence justifies.
pub fn backed_by(evidence: Evidence) -> Severity {
    if evidence == Evidence::Documented { Severity::Error } else { Severity::Warning }
}

/// The consequence of a fault that stops a process at start-up. Weak evidence adds "probably".
pub fn refuses(kind: Option<ProcessKind>, evidence: Evidence) -> String {
    consequence(kind, evidence, "not start")
}

/// The consequence of a fault that a process may meet only while it runs.
pub fn abends(kind: Option<ProcessKind>, evidence: Evidence) -> String {
    consequence(kind, evidence, "abend")
}

/// The consequence of a bad argument. A process reads a function's arguments only when it first
/// uses the mapping.
pub fn effect_of(model: &Model, fault: &Fault) -> String {
    let is_in_call = fault.entry.parent().unwrap_or(fault.entry).name().starts_with('@');
    if is_in_call {
        abends(model.kind, fault.evidence)
    } else {
        refuses(model.kind, fault.evidence)
    }
}

fn consequence(kind: Option<ProcessKind>, evidence: Evidence, effect: &str) -> String {
    let probably = if evidence == Evidence::Documented { "" } else { " probably" };
    match kind {
        Some(ProcessKind::Globals) => format!("GoldenGate will{probably} refuse this GLOBALS file"),
        Some(kind) => format!("{kind} will{probably} {effect}"),
        None => format!("the process will{probably} {effect}"),
    }
}

/// The help for a deprecated or removed name.
pub fn remedy(entry: &Entry) -> String {
    entry.replacement().map_or("Remove it.".to_owned(), |other| format!("Use {other}."))
}

/// Offers `name` in place of the finding's text. The fix is safe only within a parameter that
/// affects nothing but reports.
pub fn respell<'a>(
    finding: &'a mut Finding,
    name: &str,
    within: Option<&Entry>,
) -> &'a mut Finding {
    let (title, edits) = (format!("Write {name}"), vec![(finding.span, name.to_owned())]);
    let reporting = ["REPORT", "LAG", "STATOPTIONS", "WARN", "DOWNREPORT", "UPREPORT"];
    finding.help(format!("Did you mean {name}?"));
    if within.is_some_and(|entry| reporting.iter().any(|start| entry.name().starts_with(start))) {
        finding.safe_fix(title, edits)
    } else {
        finding.unsafe_fix(title, edits)
    }
}

/// Reports a fault that has an OGG message. It is only a warning, because Oracle does not say that
/// each such message is fatal.
pub fn warn<'a>(
    rule: &'static Rule,
    span: Span,
    cause: &str,
    found: &'a mut Findings,
) -> &'a mut Finding {
    found
        .add(rule, span, format!("{cause}, so the process will probably abend"))
        .at_most(Severity::Warning)
}
