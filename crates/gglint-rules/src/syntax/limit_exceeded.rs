use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "limit-exceeded",
    severity: Severity::Error,
    impact: Impact::Upkeep,
    summary: "A file that is past one of gglint's limits",
    for_owner: None,
    explanation: "\
gglint limits how deep parentheses, macros and includes nest, and how much text they may \
produce. The limits are far above what people write, and the message names the one that was \
passed. The text past it is not checked.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, FILTER ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
  price > 0
  ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))));
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, FILTER (price > 0);
",
    check: Check::Syntax(SyntaxErrorKind::LimitExceeded),
};
