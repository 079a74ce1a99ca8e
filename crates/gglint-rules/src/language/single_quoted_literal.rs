use gglint_catalog::Release;
use gglint_model::{EntryId, Model};
use gglint_syntax::{Expr, ExprKind};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "single-quoted-literal",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "Text in single quotes on release 11.2, where literals take double quotes",
    for_owner: None,
    explanation: "\
A mapping that was copied from a later release may not work on 11.2. Literals take single quotes \
from 12.1 on, but on 11.2 they take double quotes, unless GLOBALS has USEANSISQLQUOTES.

Put the literals in double quotes. If every file of the installation uses single quotes, add \
USEANSISQLQUOTES to GLOBALS instead.

The rule needs `release` to be 11.2. It does not check the query of a SQLEXEC.",
    bad: "
REPLICAT rshop
USERID gg_target
ASSUMETARGETDEFS
MAP shop.item, TARGET shop_dr.item, WHERE (colour = 'RED');
=== gglint.toml
release = \"11.2\"
",
    good: r#"
REPLICAT rshop
USERID gg_target
ASSUMETARGETDEFS
MAP shop.item, TARGET shop_dr.item, WHERE (colour = "RED");
"#,
    check: Check::Expressions(check),
};

fn check(model: &Model, _: EntryId, expressions: &[&Expr], found: &mut Findings) {
    if model.settings.release != Some(Release::V11_2) || !model.settings.quotes_make_text() {
        return;
    }
    if let Some(literal) = expressions.iter().find(|it| matches!(it.kind, ExprKind::String(_))) {
        let message = "Release 11.2 expects a literal in double quotes, so it may not read this \
                       as text";
        found.add(&RULE, literal.span, message).help(
            "Put the statement's literals in double quotes, or add USEANSISQLQUOTES to GLOBALS if \
             every file of the installation uses single quotes.",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn a_statement_gets_one_finding() {
        one(&RULE, &RULE.bad.replace("'RED')", "'RED'), COLMAP (USEDEFAULTS, a = @TOKEN ('T'))"));
    }

    #[test]
    fn spares_the_new_rules_and_a_query() {
        silent(&RULE, &RULE.bad.replace("11.2", "12.1"));
        silent(&RULE, &format!("{}=== GLOBALS\nUSEANSISQLQUOTES\n", RULE.bad));
        let query = "SQLEXEC (ID q, QUERY 'select 1 from dual', NOPARAMS)";
        silent(&RULE, &RULE.bad.replace("WHERE (colour = 'RED')", query));
    }
}
