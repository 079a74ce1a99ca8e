use gglint_catalog::{Mode, Release};
use gglint_model::Model;
use gglint_names::Database;

use super::Use;
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "classic-extract",
    severity: Severity::Warning,
    summary: "A classic Extract for Oracle, on a release that has only the integrated one",
    explanation: "\
Release 21 dropped classic capture for Oracle. The rule knows a classic Extract by options such \
as DBLOGREADER and ASMUSER, and reports them together.",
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
    check: Check::Catalogue,
};

/// Whether the use shows a classic Extract on a release that has none.
#[inline]
pub(super) fn is_sign(model: &Model, release: Release, used: Use) -> bool {
    used.entry.modes().has(Mode::Classic)
        && release >= Release::V21
        && !model.modes.has(Mode::Integrated)
        && model.settings.database.is_none_or(|database| database == Database::Oracle)
}

pub(super) fn report(signs: &[Use], found: &mut Findings) {
    let Some((first, others)) = signs.split_first() else { return };
    let message = format!(
        "{} is for a classic Extract, which cannot capture from Oracle from release 21 on",
        first.entry
    );
    let finding = found.add(&RULE, first.span, message);
    finding.help("Upgrade the group to an integrated Extract, and remove the classic options.");
    for other in others {
        finding.related(other.span, "This is classic too");
    }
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
