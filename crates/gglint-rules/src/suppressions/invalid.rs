use gglint_source::Span;

use crate::{Check, Findings, Impact, Rule, Severity, StaleSuppression};

pub static RULE: Rule = Rule {
    name: "suppression-invalid",
    severity: Severity::Warning,
    impact: Impact::Upkeep,
    summary: "A suppression comment that is misspelt or cannot be read",
    for_owner: None,
    explanation: "\
gglint cannot read this comment, so it accepts no finding. That happens when a comment begins \
with `gglint:` but names no rule, an unknown rule, a table without its schema, or a day that \
could be read in two ways.

Write it in the form `-- gglint: ignore[RULE] for SCHEMA.TABLE until YYYY-MM-DD`, where `for` and \
`until` are optional.

The comment lines directly below count as part of the comment, because its `for` or `until` may \
have been wrapped on to them.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
-- gglint: ignore[handlecolisions-enabled] reload
MAP shop.item, TARGET shop_dr.item, HANDLECOLLISIONS;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
-- gglint: ignore[handlecollisions-enabled] reload
MAP shop.item, TARGET shop_dr.item, HANDLECOLLISIONS;
",
    check: Check::Suppression(check),
};

fn check(comment: Span, stale: &StaleSuppression, found: &mut Findings) {
    if let StaleSuppression::Invalid(reason) = stale {
        found.add(&RULE, comment, format!("This comment accepts nothing: {reason}"));
    }
}
