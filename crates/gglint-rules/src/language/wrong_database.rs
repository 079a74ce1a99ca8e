use gglint_catalog::Fact;
use gglint_model::Model;
use gglint_model::wording::list;

use super::wording::backed_by;
use crate::catalogue::{Aspect, Refusal, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "wrong-database",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter or option for another kind of database",
    for_owner: None,
    explanation: "\
The process refuses or ignores this parameter or option, because it exists only for another kind \
of database. Remove it. The usual cause is a file that was copied from another platform.

The rule is silent unless you set the database, with `--database` or in `gglint.toml`.",
    bad: r#"
REPLICAT rshop
USERIDALIAS gg_target
HANDLETPKUPDATE
MAP shop.item, TARGET shop_dr.item;
=== gglint.toml
database = "postgresql"
"#,
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Name(Aspect::Database, check),
};

fn check(model: &Model, Use { entry, span }: Use, found: &mut Findings) -> Option<Refusal> {
    let database = model.settings.database.filter(|&it| !entry.valid_on(it))?;
    let valid = list(entry.databases());
    let message =
        format!("{entry} is only for {valid}, so on {database} it is refused or has no effect");
    let finding = found
        .add(&RULE, span, message)
        .help("Remove it.")
        .at_most(backed_by(entry.evidence(Fact::Databases)));
    Some(Refusal::by(finding))
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::silent;

    #[test]
    fn silent_on_its_own_database_or_an_unknown_one() {
        silent(&RULE, &replicat("HANDLETPKUPDATE"));
        silent(&RULE, &(replicat("HANDLETPKUPDATE") + "=== gglint.toml\ndatabase = \"oracle\"\n"));
    }
}
