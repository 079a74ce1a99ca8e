use gglint_source::Span;

use crate::{Check, Findings, Impact, Rule, Severity, StaleSuppression};

pub static RULE: Rule = Rule {
    name: "suppression-expired",
    severity: Severity::Warning,
    impact: Impact::Upkeep,
    summary: "A suppression comment whose `until` day has passed",
    for_owner: None,
    explanation: "\
After the day that `until` names, the comment no longer accepts its finding, so the finding is \
reported again.

Finish the work that the comment was written for and remove it, or set a later day.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
-- gglint: ignore[handlecollisions-enabled] until 2020-02-01 reload
MAP shop.item, TARGET shop_dr.item, HANDLECOLLISIONS;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Suppression(check),
};

fn check(comment: Span, stale: &StaleSuppression, found: &mut Findings) {
    if let StaleSuppression::Expired(until) = stale {
        found
            .add(&RULE, comment, format!("This suppression ran out on {until}"))
            .help("Remove it once the work is done, or set a later day.");
    }
}
