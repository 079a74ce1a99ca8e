use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-include",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "An INCLUDE or OBEY that GoldenGate refuses",
    for_owner: None,
    explanation: "\
GoldenGate refuses a file that includes itself, directly or through other files. It also refuses \
an OBEY inside an obeyed file (OGG-00270), and an INCLUDE or OBEY in GLOBALS (OGG-01938).

Remove the statement, and write the parameters that you need in its place.",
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
