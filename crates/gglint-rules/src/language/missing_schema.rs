use gglint_model::{MapEntry, Model};
use gglint_names::Database;
use gglint_syntax::ObjectName;

use crate::{Check, Findings, Impact, Outweigher, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "missing-schema",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A table in TABLE or MAP that is named without its schema",
    for_owner: None,
    explanation: "\
GoldenGate looks for the table in the schema of the user that it logs in as, which is rarely what \
was meant. Or else it abends, or skips the mapping.

Write the name as `schema.table`.

The rule is silent for the target of a Java adapter.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Entry(check),
};

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    let map = model.map(entry);
    // An unquoted `/` separates the library from the file on IBM i, and `$` starts a NonStop name.
    let lacks_schema = |name: &&ObjectName| {
        let table = &name.pattern.table;
        name.pattern.schema.is_none()
            && !name.pattern.has_unknown()
            && !table.text.contains(['/', '$'])
    };
    let target = map.target.as_ref().filter(lacks_schema).filter(|_| !model.has_java_target());
    let Some(name) = Some(&map.source).filter(lacks_schema).or(target) else { return };
    let schema =
        if model.settings.database == Some(Database::MySql) { "database" } else { "schema" };
    let message = format!(
        "{} has no {schema}, so it is taken for a table of the login's own, or the mapping fails",
        name.pattern
    );
    let finding = found.add(&RULE, name.span, message).ogg("OGG-02638");
    finding.help(format!("Write {schema}.{}.", name.pattern));
    // A comma or a space that was typed for the dot also makes an unknown option of the table's name.
    if let Some(word) = map.clauses.first().filter(|it| it.span == it.keyword.span) {
        finding.outweighed_by(Outweigher::any(RuleName("unknown-option")).at(word.span));
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn a_statement_gets_one_finding() {
        one(&RULE, &replicat("MAP item, TARGET item;"));
    }

    #[test]
    fn a_placeholder_may_hold_the_schema() {
        silent(&RULE, &extract("TABLE {{ table }};\nTABLE ?TABLES;\nTABLE shop/item;"));
    }
}
