use gglint_catalog::ProcessKind;
use gglint_model::wording::{agree, list};
use gglint_model::{KeyChoice, MapEntry, Model};
use gglint_names::{Text, same_ignoring_case};
use gglint_syntax::{Clause, ClauseKind};
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "key-column-dropped",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "COLS or COLSEXCEPT leaves a key column out of the trail",
    for_owner: Some(
        "Updates and deletes lack the values that identify their row, so they can miss it or \
         stop replication.",
    ),
    explanation: "\
Replicat cannot find the row for an update or a delete unless every key column is in the trail.

Add the column to COLS, or take it out of COLSEXCEPT. If it must stay private, name another key \
with KEYCOLS. `gglint keycols TABLE` lists the candidates.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, COLS (label);
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), cost NUMBER);
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, COLS (item_no, label);
",
    check: Check::Clause(check),
};

fn check(model: &Model, entry: &MapEntry, clause: &Clause, found: &mut Findings) {
    let (ClauseKind::Columns(listed), keyword @ ("COLS" | "COLSEXCEPT")) =
        (&clause.kind, &*clause.keyword.text)
    else {
        return;
    };
    let is_known = listed.iter().all(|it| it.name.is_exact()) && !model.hides_options(entry);
    if !is_known || !model.is(ProcessKind::Extract) {
        return;
    }
    let is_listed = |name: &Text| listed.iter().any(|it| same_ignoring_case(&it.name.text, name));
    for mapping in model.mappings_of(model.position_of(entry)).filter(|it| it.is_certain) {
        let key = mapping.key(Side::Source);
        let mut dropped = key.columns();
        dropped.retain(|name| is_listed(name) != (keyword == "COLS"));
        if dropped.is_empty()
            || key.choice() == KeyChoice::AllColumns
            || key.keycols.is_some_and(|names| names.iter().any(|it| !it.name.is_exact()))
            || mapping.only_inserts()
        {
            continue;
        }
        let (table, names) = (mapping.source_name(), list(&dropped));
        let message = format!(
            "{keyword} leaves key {} {names} of {table} out of the trail, so Replicat cannot find \
             the row of an update or a delete",
            agree(dropped.len(), "column", "columns")
        );
        let help = format!("Keep {names}, or name another key with KEYCOLS.");
        found.add(&RULE, clause.span, message).table(table).help(help).details(dropped);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(table: &str) -> String {
        let ddl = "CREATE TABLE a.t (id INT PRIMARY KEY, n INT, m INT);\n\
                   CREATE TABLE a.u (id INT, n INT);";
        format!("{}=== s.sql\n{ddl}", extract(&format!("TABLE {table};")))
    }

    #[test]
    fn reports_a_key_from_the_definition_or_from_keycols() {
        for table in ["a.t, COLS (n)", "a.*, COLSEXCEPT (ID)", "z.t, KEYCOLS (id), COLSEXCEPT (id)"]
        {
            assert!(one(&RULE, &project(table)).text.contains("key column ID"), "{table}");
        }
    }

    #[test]
    fn spares_a_list_that_may_keep_the_key() {
        for table in [
            "a.t, COLS (id, n)",
            "a.t, COLSEXCEPT (n)",
            "a.t, KEYCOLS (n), COLSEXCEPT (id)",
            "a.t, COLS (n, {{ more }})",
            "a.u, COLSEXCEPT (n)",
            "z.t, COLS (n)",
        ] {
            silent(&RULE, &project(table));
        }
    }
}
