use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "undecodable-text",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "Bytes outside a comment that are not text in the file's character set",
    for_owner: None,
    explanation: "\
gglint cannot check a name or a literal that it cannot decode, and GoldenGate reads it in \
whichever character set the server has. gglint reads UTF-8, UTF-16 with a byte order mark, and \
the character set that CHARSET names on the first line.

Put CHARSET on the first line, with the character set in which the file is saved.

The rule is silent about such bytes in a comment.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, WHERE (town = 'K�ln');
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, WHERE (town = 'Köln');
",
    check: Check::Syntax(SyntaxErrorKind::UndecodableText),
};
