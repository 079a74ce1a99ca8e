use gglint_model::{Model, Role, SourceDefsUsage};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "sourcedefs-ignored",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "SOURCEDEFS without OVERRIDE, where the trail carries its own definitions",
    for_owner: None,
    explanation: "\
A change to the SOURCEDEFS file has no effect. From release 12.2 on, a trail carries its own \
table definitions, and a pump or a Replicat uses those instead of the file.

Remove SOURCEDEFS, or add OVERRIDE if the file must be used.

The rule needs `release` to be set. It is silent in an initial load, if GLOBALS has \
NO_USE_TRAILDEFS, or if the trail is known to be written by an older release, in an older format \
or with NO_OBJECTDEFS.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
SOURCEDEFS ./dirdef/shop.def
MAP shop.item, TARGET shop_dr.item;
=== gglint.toml
release = \"19\"
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    if !matches!(model.role(), Some(Role::Apply | Role::Forward)) {
        return;
    }
    for defs in model.source_defs() {
        let SourceDefsUsage::Ignored { is_certain } = defs.usage else { continue };
        let message = match is_certain {
            true => "This file is ignored, because the trail carries its own definitions",
            false => {
                "This file is ignored if the trail carries its own definitions, as it does by \
                 default from release 12.2 on"
            }
        };
        found.add(&RULE, defs.statement.span, message).help(
            "Remove the statement if the trail has them, or add OVERRIDE if the file must win.",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn spares_a_file_that_may_be_used() {
        assert!(one(&RULE, RULE.bad).text.contains("ignored if"));
        silent(&RULE, &RULE.bad.replace(".def", ".def OVERRIDE"));
        silent(&RULE, &RULE.bad.replace("19", "12.1"));
        silent(&RULE, &RULE.bad.replace("REPLICAT rshop", "SPECIALRUN"));
        silent(&RULE, &RULE.bad.replace("release = \"19\"", ""));
        silent(&RULE, &format!("{}=== GLOBALS\nNO_USE_TRAILDEFS\n", RULE.bad));
    }

    #[test]
    fn goes_by_the_trail_that_is_read() {
        let fed = |options: &str| {
            let extract =
                format!("EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa{options}\nTABLE shop.item;");
            format!("{}=== e.prm\n{extract}\n", RULE.bad)
        };
        assert!(one(&RULE, &fed("")).text.contains("ignored, because"));
        one(&RULE, &fed(", FORMAT RELEASE 12.2"));
        silent(&RULE, &fed(", FORMAT RELEASE 12.1"));
        silent(&RULE, &fed(", NO_OBJECTDEFS"));
    }
}
