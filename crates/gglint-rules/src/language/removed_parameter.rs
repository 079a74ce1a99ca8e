use gglint_catalog::Fact;
use gglint_model::Model;

use super::wording::{backed_by, refuses, remedy};
use crate::catalogue::{Aspect, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "removed-parameter",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter or option that the chosen release no longer has",
    for_owner: None,
    explanation: "\
The release that you chose no longer accepts this parameter or option. Remove it, or use the \
replacement that the finding names.

Before an upgrade, set `--release` to the new release to list what must change first. The rule is \
silent unless you set the release, with that option or in `gglint.toml`.",
    bad: r#"
EXTRACT eshop
USERIDALIAS gg_source
GETREPLICATES
EXTTRAIL sh
TABLE shop.item;
=== gglint.toml
release = "23"
"#,
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Name(Aspect::Release, check),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let release = model.settings.release?;
    let removed = entry.removed().filter(|&removed| removed <= release)?;
    let evidence = entry.evidence(Fact::Removed);
    let message = format!(
        "Release {removed} no longer supports {entry}, so {}",
        refuses(model.kind, evidence)
    );
    let finding = found.add(&RULE, span, message).help(remedy(entry)).at_most(backed_by(evidence));
    finding.ogg_code = entry.code(Fact::Removed);
    Some(Refusal::by(finding))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, on};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn an_option_is_reported_from_its_release_on() {
        let file = extract("DDLOPTIONS REPORT, GETREPLICATES");
        assert!(one(&RULE, &on("26", &file)).text.contains("Use DDLOPTIONS INCLUDETAG."));
        silent(&RULE, &on("21", &file));
        silent(&RULE, &file);
    }
}
