use gglint_model::Model;

use crate::{Check, Findings, Impact, Rule, Severity, edits};

pub static RULE: Rule = Rule {
    name: "checkparams-left-in",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "CHECKPARAMS, which makes the process stop after reading its file",
    for_owner: None,
    explanation: "\
With CHECKPARAMS the process checks its parameters, reports success and stops without moving any \
data. Remove it once the check has passed.

The rule is silent if CHECKPARAMS is inside a template's condition.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
CHECKPARAMS
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let always =
        model.named("CHECKPARAMS").filter(|it| it.branch == gglint_syntax::BranchId::ALWAYS);
    for statement in always.take(1) {
        let message = "With CHECKPARAMS the process only checks this file and stops, so nothing is \
                       replicated";
        found
            .add(&RULE, statement.span, message)
            .help("Remove it once the check has passed.")
            .unsafe_fix("Remove CHECKPARAMS", vec![edits::delete(&model.parsed, statement.span)]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{fixed, silent};

    #[test]
    fn the_fix_removes_its_line() {
        assert_eq!(fixed(&RULE, &replicat("BATCHSQL\nCHECKPARAMS")), replicat("BATCHSQL"));
    }

    #[test]
    fn a_template_may_offer_a_dry_run() {
        silent(&RULE, &replicat("{% if dry_run %}\nCHECKPARAMS\n{% endif %}"));
    }
}
