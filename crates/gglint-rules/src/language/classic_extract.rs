use gglint_catalog::{Mode, Release};
use gglint_model::Model;
use gglint_names::Database;

use crate::catalogue::{Aspect, ParameterIndex, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "classic-extract",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A classic Extract for Oracle, on a release that has only the integrated one",
    for_owner: None,
    explanation: "\
From release 21 on, an Extract for Oracle cannot use classic capture. Upgrade the group to an \
integrated Extract, and remove the classic options.

gglint recognises a classic Extract by options such as DBLOGREADER and ASMUSER, and reports them \
in one finding.",
    bad: r#"
EXTRACT eshop
USERIDALIAS gg_source
TRANLOGOPTIONS DBLOGREADER
EXTTRAIL sh
TABLE shop.item;
=== gglint.toml
release = "21"
"#,
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Several(&[Check::Name(Aspect::Architecture, check), Check::AfterWalk(merge)]),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let is_classic = entry.modes().has(Mode::Classic)
        && model.settings.release >= Some(Release::V21)
        && !model.modes.has(Mode::Integrated)
        && model.settings.database.is_none_or(|database| database == Database::Oracle);
    if !is_classic {
        return None;
    }
    let message = format!(
        "{entry} is for a classic Extract, which cannot capture from Oracle from release 21 on"
    );
    let help = "Upgrade the group to an integrated Extract, and remove the classic options.";
    Some(Refusal::by_rule_of(found.add(&RULE, span, message).help(help)))
}

/// Merges the findings into the first, because one upgrade mends them all.
fn merge(_: &ParameterIndex, found: &mut Findings) {
    let own = found.0.extract_if(.., |finding| *finding.rule == RULE);
    // A name that is already refused, for its process or database, shows no classic Extract.
    let mut signs = own.filter(|finding| finding.outweighers.is_empty());
    let Some(mut first) = signs.next() else { return };
    for other in signs {
        first.related(other.span, "This is classic too");
    }
    found.0.push(first);
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, on, rules_in};

    #[test]
    fn classic_options_are_one_finding() {
        let file =
            extract("TRANLOGOPTIONS DBLOGREADER, ASMBUFSIZE 28000\nTHREADOPTIONS INQUEUESIZE 256");
        assert_eq!(rules_in(&on("21", &file)), ["classic-extract"]);
        assert!(rules_in(&file).is_empty());
    }
}
