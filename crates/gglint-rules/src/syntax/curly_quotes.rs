use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "curly-quotes",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "Typographic quotes in place of straight ones",
    for_owner: None,
    explanation: "\
GoldenGate does not read curly quotes as quotes. They usually come from a word processor or a web \
page. Replace them with straight quotes.

The rule is silent in a comment and inside a string, where they are harmless.",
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
