use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "pasted-character",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A no-break space, full-width punctuation or a similar look-alike",
    for_owner: None,
    explanation: "\
Such characters come with pasted text and look like the plain ones. GoldenGate probably takes \
them for part of a name. Oracle does not document this, so it is a warning.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item，TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Syntax(SyntaxErrorKind::PastedCharacter),
};
