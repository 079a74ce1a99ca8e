use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "syntax-error",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "Text that GoldenGate cannot read as a statement",
    for_owner: None,
    explanation: "\
The process stops at start-up. Common causes are an unmatched parenthesis or quote, a `;` before \
the last option of a MAP, and a note without `--` in front of it.

Correct the statement and check again, because the other rules skip a statement that has a syntax \
error.",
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
