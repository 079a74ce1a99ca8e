//! A fault is a finding about text that gglint did not understand, and a repair is the fix of a
//! fault. Other fixes are less certain while a process has faults.

use gglint_rules::{Check, Finding, Rule, Severity};
use gglint_source::Span;

pub(crate) type Edit = (Span, String);

pub(crate) fn edits_of(finding: &Finding) -> &[Edit] {
    finding.fix.as_ref().map_or(&[], |fix| &fix.edits)
}

/// Whether the finding is about text that gglint did not understand.
pub(crate) fn is_fault(finding: &Finding) -> bool {
    finding.severity > Severity::Info && reports_faults(finding.rule)
}

pub(crate) fn reports_faults(rule: &Rule) -> bool {
    const RULES: [&str; 6] = [
        "unknown-parameter",
        "unknown-option",
        "invalid-argument",
        "ggsci-command",
        "wrong-process",
        "map-without-target",
    ];
    matches!(rule.check, Check::Syntax(_)) || RULES.contains(&rule.name)
}

pub(crate) fn may_be_safe(finding: &Finding) -> bool {
    finding.fix.as_ref().is_some_and(|fix| fix.may_be_safe)
}

/// Removes the fixes that might delete text only because a fault elsewhere in the process makes
/// that text look unneeded. While a fault has a repair, every deletion is withheld. Under any other
/// fault, only the deletions that were proposed as safe are withheld.
pub(crate) fn withhold_deletions(findings: &mut [Finding]) {
    let faults = || findings.iter().filter(|it| is_fault(it));
    if faults().next().is_none() {
        return;
    }
    let awaits_repair = faults().any(|it| it.fix.is_some());
    for finding in findings.iter_mut().filter(|it| !is_fault(it)) {
        let deletes = edits_of(finding).iter().any(|(_, new)| new.is_empty());
        if deletes && (awaits_repair || may_be_safe(finding)) {
            finding.fix = None;
        }
    }
}
