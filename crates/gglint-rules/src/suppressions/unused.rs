use gglint_model::wording::list;
use gglint_source::Span;

use crate::{Check, Findings, Impact, Rule, Severity, StaleSuppression};

pub static RULE: Rule = Rule {
    name: "suppression-unused",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "A suppression comment that meets no finding",
    for_owner: None,
    explanation: "\
A comment that outlives its finding would hide the next one in that place. A comment for a rule \
that needs table definitions also looks unused in a run without them, so it is never removed for \
you.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
-- gglint: ignore[handlecollisions-enabled] reload
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Suppression(check),
};

fn check(comment: Span, stale: &StaleSuppression, found: &mut Findings) {
    if let StaleSuppression::Unused(rules) = stale {
        let message = format!("This comment meets no finding of {}", list(*rules));
        found
            .add(&RULE, comment, message)
            .help("Remove it, so that it cannot hide a later finding.");
    }
}
