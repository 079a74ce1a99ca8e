use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-macro",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A malformed macro definition or call",
    for_owner: None,
    explanation: "\
The process stops at start-up if a macro's definition or call is malformed.

Write a definition as `MACRO #name PARAMS (#a) BEGIN ... END;`, where PARAMS is optional. A call \
must come after the definition, have parentheses, and give one argument for each parameter.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MACRO #copy PARAMS (#name) BEGIN
MAP shop.#name, TARGET shop_dr.#name
END;
#copy (item, stock);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MACRO #copy PARAMS (#name) BEGIN
MAP shop.#name, TARGET shop_dr.#name
END;
#copy (item);
#copy (stock);
",
    check: Check::Syntax(SyntaxErrorKind::InvalidMacro),
};
