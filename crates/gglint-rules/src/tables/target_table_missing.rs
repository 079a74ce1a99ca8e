use gglint_catalog::ProcessKind;
use gglint_model::{Mapping, Model};
use gglint_names::{Pattern, closest};
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Outweigher, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "target-table-missing",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A MAP whose target table is missing from the definitions of its schema",
    for_owner: Some(
        "The copy of this table does not exist, so replication stops at its first change.",
    ),
    explanation: "\
Replicat abends when the table's first change arrives. Under a wildcard, the usual cause is a \
work table that someone created on the source.

Create the target table, or exclude it with MAPEXCLUDE. If the table exists, refresh the \
definitions.

The rule needs a dictionary export or DDL that lists the target's schema, and is silent if the \
same definitions also serve for the source. It is also silent for a table under a wildcard if DDL \
replication would create it.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.*, TARGET shop_dr.*;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY);
CREATE TABLE shop.item_backup (item_no NUMBER PRIMARY KEY);
CREATE TABLE shop_dr.item (item_no NUMBER PRIMARY KEY);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAPEXCLUDE shop.item_backup
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    if !model.is(ProcessKind::Replicat) || model.definitions.target.is_empty() {
        return;
    }
    for mapping in model.mappings() {
        if let Some(target) = mapping.missing_target().filter(|_| !model.skips_missing_tables()) {
            report(&mapping, &target, found);
        }
    }
}

fn report(mapping: &Mapping, target: &Pattern, found: &mut Findings) {
    let similar = || mapping.definitions().similar(Side::Target, target);
    let message = format!(
        "The target has no table {}, so Replicat abends at the first change to {}",
        mapping.name_on(Side::Target),
        mapping.source_name()
    );
    let help = if mapping.is_expanded() {
        format!("Create the table, or add `MAPEXCLUDE {}`.", mapping.source)
    } else if let Some(meant) = closest(&target.table.text, similar()) {
        format!("Did you mean {meant}?")
    } else {
        "Create the table, or refresh the definitions if it is new.".to_owned()
    };
    let span = mapping.map().target.as_ref().map_or(mapping.span(), |target| target.span);
    let finding = found.add(&RULE, span, message).table(mapping.source_name());
    finding.help(help).ogg("OGG-00199");
    // A wildcard that doubles its prefix by mistake should give one finding, not one for each
    // table.
    finding.outweighed_by(Outweigher::any(RuleName("target-wildcard-repeats")).at(span));
    // A wildcard target repeats a slip in the source's name.
    finding.outweighed_for_table_by(&super::misspelt_name::RULE);
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(body: &str) -> String {
        let tables = ["a.item", "a.work", "a.mixed", "b.item", "b.\"Mixed\""];
        format!(
            "{}=== s.sql\n{}",
            replicat(body),
            tables.map(|it| format!("CREATE TABLE {it} (n INT);\n")).concat()
        )
    }

    #[test]
    fn reports_a_wildcard_s_table_and_a_slip() {
        assert!(one(&RULE, &project("MAP a.*, TARGET b.*;")).text.contains("MAPEXCLUDE a.WORK"));
        assert!(one(&RULE, &project("MAP z.item, TARGET b.itme;")).text.contains("mean ITEM"));
    }

    #[test]
    fn spares_a_table_that_may_exist() {
        for body in [
            "MAP a.*, TARGET c.*;",
            "MAP a.it*, TARGET b.it*;",
            "MAP a.item, TARGET a.item_copy;",
            "MAP a.other, TARGET b.other;",
            "MAP a.item, TARGET b.{{ name }};",
            "DDL INCLUDE MAPPED\nMAP a.*, TARGET b.*;",
            "INCLUDE lost.inc\nMAP a.*, TARGET b.*;",
        ] {
            silent(&RULE, &project(body));
        }
    }
}
