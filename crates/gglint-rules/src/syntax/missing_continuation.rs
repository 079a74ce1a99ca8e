use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "missing-continuation",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A DDL parameter that goes on over several lines without `&`",
    for_owner: None,
    explanation: "\
DDL, DDLERROR and DDLSUBST end at the end of their line. GoldenGate then reads an INCLUDE on the \
next line as a file to include, and an EXCLUDE as an unknown parameter.

End each line but the last with `&`.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE MAPPED
    EXCLUDE OBJTYPE 'TRIGGER'
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE MAPPED &
    EXCLUDE OBJTYPE 'TRIGGER'
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Syntax(SyntaxErrorKind::MissingContinuation),
};
