use gglint_catalog::Fact;
use gglint_model::Model;

use super::wording::remedy;
use crate::catalogue::{Aspect, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "deprecated-parameter",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "A parameter or option that the chosen release deprecates or ignores",
    for_owner: None,
    explanation: "\
The process still starts, but a later release may refuse the parameter. Replace or remove it \
before you upgrade.

The rule is silent unless you set the release, with `--release` or in `gglint.toml`.",
    bad: r#"
EXTRACT eshop
USERIDALIAS gg_source
TRANLOGOPTIONS INCLUDEREGIONID
EXTTRAIL sh
TABLE shop.item;
=== gglint.toml
release = "19"
"#,
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Name(Aspect::Deprecation, check),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let release = model.settings.release?;
    if entry.deprecated().is_some_and(|deprecated| deprecated <= release) {
        let message = format!("{entry} is deprecated in release {release}, and may have no effect");
        found.add(&RULE, span, message).help(remedy(entry)).ogg_code = entry.code(Fact::Deprecated);
    }
    // The process still accepts the name, so its other faults matter as much as before.
    None
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, on};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn names_the_replacement_from_its_release_on() {
        assert!(one(&RULE, &on("19", &extract("FORMATXML"))).text.contains("OUTPUTFORMAT XML"));
        silent(&RULE, &on("12.2", &extract("FORMATXML")));
    }
}
