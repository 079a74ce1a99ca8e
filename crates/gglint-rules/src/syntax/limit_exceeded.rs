use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "limit-exceeded",
    severity: Severity::Error,
    impact: Impact::Upkeep,
    summary: "A file that is past one of gglint's limits",
    for_owner: None,
    explanation: "\
gglint did not check the text past this point. It limits how deeply parentheses, macros and \
includes can nest, and how much text they can produce. The message names the limit that was \
passed.

The limits are far above what people normally write. Reduce the nesting or the amount of text, \
and check again.",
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
