use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "syntax-error",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "Text that GoldenGate cannot read as a statement",
    for_owner: None,
    explanation: "\
The process stops at start-up. Common causes are a parenthesis or a quote without its partner, a \
`;` before the last option of a MAP, and a note that is not a comment. The other rules say \
nothing about a statement until it is mended.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
  FILTER (price > 0);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item,
  FILTER (price > 0);
",
    check: Check::Syntax(SyntaxErrorKind::Syntax),
};
