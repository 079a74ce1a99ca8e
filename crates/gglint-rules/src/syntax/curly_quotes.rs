use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "curly-quotes",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "Typographic quotes in place of straight ones",
    for_owner: None,
    explanation: "\
Word processors and web pages turn straight quotes into curly ones, which GoldenGate does not \
read as quotes. They are harmless in a comment or inside a string.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, WHERE (region = ‘EU’);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, WHERE (region = 'EU');
",
    check: Check::Syntax(SyntaxErrorKind::CurlyQuotes),
};
