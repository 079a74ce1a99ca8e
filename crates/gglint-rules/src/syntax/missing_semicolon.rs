use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "missing-semicolon",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A TABLE or MAP with no closing semicolon",
    for_owner: None,
    explanation: "\
The process does not start. Most parameters end with their line, but TABLE and MAP end only at a \
`;`, so GoldenGate reads the next statement as more options.

Add a `;` after the statement's last option.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item
MAP shop.stock, TARGET shop_dr.stock;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
MAP shop.stock, TARGET shop_dr.stock;
",
    check: Check::Syntax(SyntaxErrorKind::MissingSemicolon),
};
