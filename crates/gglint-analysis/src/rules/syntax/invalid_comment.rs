use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-comment",
    severity: Severity::Error,
    summary: "A comment written with `#`, `//` or `/* */`",
    explanation: "\
Only `--` and COMMENT start a comment. `#` starts the name of a macro, and GoldenGate reads the \
other forms as parameters.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
# The catalogue
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
-- The catalogue
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Syntax(SyntaxErrorKind::InvalidComment),
};
