use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "include-not-found",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "An INCLUDE or OBEY whose file cannot be read",
    for_owner: None,
    explanation: "\
gglint cannot check what the included file holds, so it reports nothing that could depend on it. \
The file may exist only on the server.

Correct the path, or copy the file into the project.

gglint looks in the including file's folder, then in its parent, then in the GoldenGate home. For \
an absolute path such as `/u01/ogg/dirprm/x.inc`, it uses the longest ending that exists in those \
places, such as `dirprm/x.inc`. It reads nothing outside the project.",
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
