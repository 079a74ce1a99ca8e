use gglint_model::wording::{joined, list};
use gglint_model::{Mapping, PartialKey};
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, RuleName, Severity};

pub static RULE: Rule = Rule {
    name: "keycols-part-of-key",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "KEYCOLS that lists only some columns of the table's key",
    for_owner: Some(
        "Rows are found by only a part of their key, so an update or a delete can change the \
         wrong row.",
    ),
    explanation: "\
An update or a delete can change the wrong row, and no error shows it. KEYCOLS replaces the \
table's own key. If it lists only some of that key's columns, several rows can have the same \
values in them, and Replicat cannot tell those rows apart.

Remove KEYCOLS from the TABLE and the MAP, so that both use the table's key, or list all of the \
key's columns. Then compare the two tables, because wrong rows may have been changed already.

The rule is silent if either table keeps the listed columns unique. It is also silent if the \
source is partitioned, because a partitioned table's key often holds the partition column \
without needing it, and if a filter may pass only one value of the other columns.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.line, TARGET shop_dr.line, KEYCOLS (order_no);
=== schema.sql
CREATE TABLE shop.line (order_no NUMBER, line_no NUMBER, PRIMARY KEY (order_no, line_no));
CREATE TABLE shop_dr.line (order_no NUMBER, line_no NUMBER, PRIMARY KEY (order_no, line_no));
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.line, TARGET shop_dr.line;
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(PartialKey { span, index, listed, omitted }) = mapping.partial_key() else { return };
    let name = mapping.name_on(Side::Source);
    let omitted: Vec<_> = omitted.iter().map(|column| &column.name).collect();
    let message = format!(
        "KEYCOLS ({}) is only a part of the key of {name}: rows that differ only in {} look the \
         same, so an update or a delete can change the wrong row",
        joined(listed.iter().map(|column| &column.name), ", "),
        list(&omitted)
    );
    found
        .add(&RULE, span, message)
        .table(mapping.source_name())
        .help(
            "Remove KEYCOLS from the TABLE and the MAP, or list all of the key's columns in both.",
        )
        .related(&index.place, format!("the {index} has more columns"))
        .outweighed_for_table_by(RuleName("keycols-mismatch"));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const COLUMNS: &str = "x NUMBER NOT NULL, y NUMBER NOT NULL, z NUMBER";
    const KEYED: &str = ", PRIMARY KEY (x, y))";

    fn project(options: &str, source: &str, target: &str) -> String {
        let map = replicat(&format!("MAP a.t, TARGET b.t, {options};"));
        format!(
            "{map}=== s.sql\nCREATE TABLE a.t ({COLUMNS}{source};\n\
             CREATE TABLE b.t ({COLUMNS}{target};\n"
        )
    }

    fn captured(options: &str) -> String {
        let table = extract(&format!("TABLE a.t{options};"));
        format!("{}=== e.prm\n{table}", project("KEYCOLS (x)", KEYED, KEYED))
    }

    #[test]
    fn names_the_columns_that_are_left_out() {
        for target in [KEYED, ")"] {
            let found = one(&RULE, &project("KEYCOLS (x)", KEYED, target));
            assert!(found.text.contains("rows that differ only in Y look"), "{}", found.text);
        }
        one(&RULE, &project("KEYCOLS (y)", ", UNIQUE (x, y))", KEYED));
    }

    #[test]
    fn the_same_short_list_on_both_sides_is_no_excuse() {
        one(&RULE, &captured(", KEYCOLS (x)"));
    }

    #[test]
    fn spares_a_whole_key_and_other_columns() {
        for list in ["KEYCOLS (y, x)", "KEYCOLS (x, y, z)", "KEYCOLS (x, z)", "KEYCOLS (x, w)"] {
            silent(&RULE, &project(list, KEYED, KEYED));
        }
    }

    #[test]
    fn spares_columns_that_are_unique_or_may_be() {
        let unique = ", PRIMARY KEY (x, y), UNIQUE (x))";
        silent(&RULE, &project("KEYCOLS (x)", unique, KEYED));
        silent(&RULE, &project("KEYCOLS (x)", KEYED, unique));
        silent(&RULE, &project("KEYCOLS (x)", ")", KEYED));
        let partitioned = ", PRIMARY KEY (x, y)) PARTITION BY HASH (y) PARTITIONS 4";
        silent(&RULE, &project("KEYCOLS (x)", partitioned, KEYED));
    }

    #[test]
    fn spares_a_filter_a_computed_key_and_a_target_that_only_gets_inserts() {
        for option in ["WHERE (y = 1)", "COLMAP (USEDEFAULTS, x = x * 100 + y)", "INSERTALLRECORDS"]
        {
            silent(&RULE, &project(&format!("KEYCOLS (x), {option}"), KEYED, KEYED));
        }
        silent(&RULE, &captured(", KEYCOLS (x), FILTER (y = 1)"));
    }
}
