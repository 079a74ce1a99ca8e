use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "include-not-found",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "An INCLUDE or OBEY whose file cannot be read",
    for_owner: None,
    explanation: "\
The file may exist only on the server, but gglint cannot check what it holds, and stays silent \
on whatever could depend on it.

A path is tried against the including file's folder, its parent and the GoldenGate home. An \
absolute path is matched by its longest tail that exists there. Nothing outside the project is \
read.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
INCLUDE ./dirprm/maps.inc
",
    good: "
=== maps.inc
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Syntax(SyntaxErrorKind::IncludeNotFound),
};
