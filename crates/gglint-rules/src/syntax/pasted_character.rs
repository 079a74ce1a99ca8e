use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "pasted-character",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A no-break space, full-width punctuation or a similar look-alike",
    for_owner: None,
    explanation: "\
GoldenGate probably reads this character as part of a name. Such characters come with pasted \
text, and look like a plain space or plain punctuation. Type the plain character in its place.

The finding is a warning because Oracle does not document what happens.",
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
