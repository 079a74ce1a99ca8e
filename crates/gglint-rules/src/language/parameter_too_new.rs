use gglint_catalog::Fact;
use gglint_model::Model;

use super::wording::{backed_by, refuses};
use crate::catalogue::{Aspect, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "parameter-too-new",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter, option or function that the chosen release does not have yet",
    for_owner: None,
    explanation: "\
The process does not start, because its release does not know this name yet. Remove it, or \
upgrade first.

The rule is silent unless you set the release, with `--release` or in `gglint.toml`.",
    bad: r#"
EXTRACT eshop
USERIDALIAS gg_source
EXCLUDEHIDDENCOLUMNS
EXTTRAIL sh
TABLE shop.item;
=== gglint.toml
release = "12.1"
"#,
    good: r#"
=== gglint.toml
release = "12.2"
"#,
    check: Check::Name(Aspect::Release, check),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let release = model.settings.release?;
    let since = entry.since().filter(|&since| since > release)?;
    let evidence = entry.evidence(Fact::Since);
    let effect = refuses(model.kind, evidence);
    let message = format!("{entry} came with release {since}, so on {release} {effect}");
    let finding = found
        .add(&RULE, span, message)
        .help("Remove it, or upgrade first.")
        .at_most(backed_by(evidence));
    Some(Refusal::by(finding))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{on, replicat};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn a_function_is_reported_before_its_release() {
        let file = replicat("MAP a.b, TARGET c.d, COLMAP (at = @DBFUNCTION ('SYSDATE'));");
        assert_eq!(one(&RULE, &on("19", &file)).severity, "error");
        silent(&RULE, &on("23", &file));
    }
}
