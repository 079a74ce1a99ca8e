use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-include",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "An INCLUDE or OBEY that GoldenGate refuses",
    for_owner: None,
    explanation: "\
A file cannot include itself, directly or through others. An obeyed file cannot hold another \
OBEY (OGG-00270), and GLOBALS can hold neither (OGG-01938).",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
OBEY maps.inc
=== maps.inc
OBEY items.inc
=== items.inc
MAP shop.item, TARGET shop_dr.item;
",
    good: "
=== maps.inc
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Syntax(SyntaxErrorKind::InvalidInclude),
};
