use gglint_model::wording::list;
use gglint_source::Span;

use crate::{Check, Findings, Impact, Rule, Severity, StaleSuppression};

pub static RULE: Rule = Rule {
    name: "suppression-unused",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "A suppression comment that matches no finding",
    for_owner: None,
    explanation: "\
The finding that this comment accepted is gone, and the comment would hide the next one in that \
place. Remove it.

First make sure that the run had your table definitions. Without them, a comment for a rule that \
needs them also looks unused. For that reason gglint never removes the comment for you.",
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
