use gglint_model::Model;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "ddl-without-include",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A DDL parameter that only excludes",
    for_owner: None,
    explanation: "\
No DDL is replicated at all. EXCLUDE only narrows what an INCLUDE selects, so by itself it \
selects nothing.

Put INCLUDE MAPPED or INCLUDE ALL before the EXCLUDE.

The rule is silent for `DDL EXCLUDE ALL`, which is meant to replicate no DDL.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
DDL EXCLUDE OBJTYPE 'TRIGGER'
EXTTRAIL sh
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
DDL INCLUDE MAPPED, EXCLUDE OBJTYPE 'TRIGGER'
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let may_include = model
        .named("DDL")
        .any(|it| it.is_broken || it.option("INCLUDE").is_some() || it.has_placeholder());
    for statement in model.named("DDL").filter(|_| !may_include) {
        if let [exclude, filters @ ..] = statement.args()
            && exclude.is("EXCLUDE")
            && !matches!(filters, [all] if all.is("ALL"))
        {
            let message = "This DDL parameter has no INCLUDE, so it selects no DDL at all";
            let help = "Put INCLUDE MAPPED or INCLUDE ALL before the EXCLUDE.";
            found.add(&RULE, exclude.span, message).ogg("OGG-06374").help(help);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::extract;
    use super::RULE;
    use crate::testing::silent;

    #[test]
    fn exclude_all_and_a_later_include_are_accepted() {
        for line in
            ["DDL EXCLUDE ALL", "DDL EXCLUDE OBJNAME a.b INCLUDE ALL", "DDL EXCLUDE ${REST}"]
        {
            silent(&RULE, &extract(line));
        }
    }
}
