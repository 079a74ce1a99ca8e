//! Tells the findings about text that was not understood, which are called faults, from the others.
//! The fix of a fault is a repair.

use gglint_rules::{Check, Finding, Severity};
use gglint_source::Span;

pub(crate) type Edit = (Span, String);

pub(crate) fn edits_of(finding: &Finding) -> &[Edit] {
    finding.fix.as_ref().map_or(&[], |fix| &fix.edits)
}

/// Whether the finding is about such text. Its fix is then a repair.
pub(crate) fn is_fault(finding: &Finding) -> bool {
    const RULES: [&str; 6] = [
        "unknown-parameter",
        "unknown-option",
        "invalid-argument",
        "ggsci-command",
        "wrong-process",
        "map-without-target",
    ];
    finding.severity > Severity::Info
        && (matches!(finding.rule.check, Check::Syntax(_)) || RULES.contains(&finding.rule.name))
}

pub(crate) fn may_be_safe(finding: &Finding) -> bool {
    finding.fix.as_ref().is_some_and(|fix| fix.may_be_safe)
}

/// Takes away the fixes of one process that would delete text because of a fault elsewhere in it:
/// all deletions while a fault awaits its own fix, and under any fault those of "dead" text.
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
