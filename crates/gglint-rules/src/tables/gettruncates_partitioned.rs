use gglint_model::{Mapping, Switch};
use gglint_names::Database;
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "gettruncates-partitioned",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "GETTRUNCATES over a partitioned Oracle table",
    for_owner: Some("When a partition is emptied at the source, the copy keeps its rows."),
    explanation: "\
Truncated rows can stay on the target. GETTRUNCATES does not capture the truncate of a partition, \
and can miss a truncate of the whole table when a partition is empty.

Replicate this table's truncates with the DDL parameter instead, as Oracle advises for \
partitioned tables.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
GETTRUNCATES
TABLE shop.sale;
=== schema.sql
CREATE TABLE shop.sale (sale_no NUMBER PRIMARY KEY) PARTITION BY HASH (sale_no) PARTITIONS 4;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
DDL INCLUDE MAPPED
EXTTRAIL sh
TABLE shop.sale;
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(table) = mapping.table(Side::Source) else { return };
    if table.is_partitioned() != Some(true) || table.database != Database::Oracle {
        return;
    }
    let state = mapping.in_force(Switch::GetTruncates);
    let Some(switch) = state.set_at.filter(|_| state.on && state.is_certain) else { return };
    // No truncate is missed where DDL replication carries them.
    let ddl = mapping.ddl();
    if !mapping.is_captured()
        || ddl.is_some_and(|ddl| ddl.carries("TRUNCATE", mapping.source) != Some(false))
    {
        return;
    }
    let name = mapping.source_name();
    let message = format!(
        "{name} is partitioned, so GETTRUNCATES misses some of its truncates and the rows stay on \
         the target"
    );
    found
        .add(&RULE, mapping.span(), message)
        .table(name)
        .help("Replicate this table's truncates with the DDL parameter instead.")
        .related(switch, "turned on here")
        .related(&table.place, "the table is defined here");
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn only_a_capture_that_relies_on_it_is_reported() {
        assert_eq!(lines(&RULE, RULE.bad), [5]);
        for instead in ["IGNORETRUNCATES", "PASSTHRU\nGETTRUNCATES", "DDL\nGETTRUNCATES"] {
            silent(&RULE, &RULE.bad.replace("GETTRUNCATES", instead));
        }
        silent(&RULE, &RULE.bad.replace(" PARTITION BY HASH (sale_no) PARTITIONS 4", ""));
    }
}
