use gglint_model::wording::{MAX_NAMED, agree, list};
use gglint_model::{LostColumns, Model};
use gglint_tables::Side;

use super::{target_column_unmapped, unknown_column};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "source-column-unmapped",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A source column that reaches no target column",
    for_owner: Some("Some columns of this table never reach the copy."),
    explanation: "\
The column's values never reach the target. Replicat maps columns by name, and skips those that \
the target lacks without a message. The usual cause is a column that was added or renamed only on \
the source.

Add the column to the target, or map it with COLMAP. If it is left out on purpose, say so with \
COLSEXCEPT in the Extract.

The rule needs definitions of both the source and the target, and ignores virtual columns. It is \
silent if:

- COLS, COLSEXCEPT or a COLMAP without USEDEFAULTS leaves the column out,
- a COLMAP or SQLEXEC reads the column,
- another MAP of the same Replicat stores it, or
- the table is split, and another Replicat with the same feeder, folder and login stores the column \
in the other part. A part has another name than this target, and lacks some of its columns. A second \
copy of the table hides nothing.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), colour VARCHAR2(10));
CREATE TABLE shop_dr.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80));
",
    good: "
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), colour VARCHAR2(10));
CREATE TABLE shop_dr.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80), colour VARCHAR2(10));
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for LostColumns { mapping, columns } in model.lost_columns() {
        let (source, names) = (mapping.source_name(), || columns.iter().map(|it| &it.name));
        let message = format!(
            "{} has no column for {} of {source}, so {} values never arrive",
            mapping.name_on(Side::Target),
            list(names()),
            agree(columns.len(), "its", "their"),
        );
        let them = agree(columns.len(), "it", "them");
        let finding = found.add(&RULE, mapping.span(), message).table(source).details(names());
        let doubt = match mapping.upstream().capture() {
            Some(_) => "",
            None => " If it has one already, pair that Extract with this Replicat under [[flows]].",
        };
        finding.help(format!(
            "Add {them} to the target, or map {them} in COLMAP. To leave {them} out on purpose, \
             give the Extract's TABLE a COLSEXCEPT.{doubt}"
        ));
        if let Some(table) = mapping.table(Side::Source) {
            for column in columns.iter().take(MAX_NAMED) {
                let label = format!("{} is defined here", column.name);
                finding.related(&table.place_of(column), label);
            }
        }
        // A column that was renamed, or is misspelt in COLMAP, causes those findings too.
        finding.outweighed_for_table_by(&target_column_unmapped::RULE);
        finding.outweighed_for_table_by(&unknown_column::RULE);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const DDL: &str = "=== s.sql
CREATE TABLE a.t (id INT PRIMARY KEY, n INT, zone INT, twice INT GENERATED ALWAYS AS (n * 2));
CREATE TABLE b.t (id INT PRIMARY KEY, n INT, area INT);
CREATE TABLE c.z (id INT PRIMARY KEY, zone INT);\n";
    const MAP: &str = "MAP a.t, TARGET b.t;";

    fn project(tables: &str, maps: &str) -> String {
        format!("{}{DDL}=== e.prm\n{}", replicat(maps), extract(tables))
    }

    #[test]
    fn reports_a_column_by_name_under_a_wildcard_and_through_a_rename() {
        for (tables, maps) in [
            ("TABLE a.t;", MAP),
            ("TABLE a.*;", "MAP a.*, TARGET b.*;"),
            ("TABLE a.t, COLSEXCEPT (n);", MAP),
            ("TABLE a.t;", "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, area = 1);"),
            ("TABLE a.t, TARGET m.u;", "MAP m.u, TARGET b.t;"),
            ("TABLE a.*, TARGET m.*;", "MAP m.*, TARGET b.*;"),
        ] {
            assert!(one(&RULE, &project(tables, maps)).text.contains("for ZONE of"), "{maps}");
        }
    }

    #[test]
    fn says_that_an_unknown_extract_may_leave_the_column_out() {
        assert!(one(&RULE, &(replicat(MAP) + DDL)).text.contains("If it has one already"));
        assert!(!one(&RULE, &project("TABLE a.t;", MAP)).text.contains("already"));
    }

    #[test]
    fn spares_a_column_that_a_writer_leaves_out_or_may_leave_out() {
        for tables in [
            "TABLE a.t, COLSEXCEPT (zone);",
            "TABLE a.t, COLSEXCEPT (zone);\nTABLE a.*;",
            "TABLE a.*, COLS (id, n);",
            "TABLE a.t, {{ options }};",
            "TABLE a.t, TARGET a.t, COLMAP (id = id, n = n);",
            "TABLE a.t, TARGET a.t, COLMAP (USEDEFAULTS, area = zone);",
        ] {
            silent(&RULE, &project(tables, MAP));
        }
        silent(&RULE, &project("TABLEEXCLUDE a.t\nTABLE a.*;", "MAP a.*, TARGET b.*;"));
    }

    #[test]
    fn another_replicat_makes_up_for_a_column_only_with_another_part_of_the_table() {
        let is_reported = |login: &str, map: &str| {
            let more = "=== more.sql\nCREATE TABLE c.whole (id INT PRIMARY KEY, n INT, zone INT);
CREATE TABLE c.t (id INT PRIMARY KEY, zone INT);
CREATE TABLE c.place (id INT PRIMARY KEY, region INT);\n";
            let other = format!("=== q.prm\nREPLICAT q\nUSERIDALIAS {login}\n{map}\n{more}");
            let all = found(&RULE, &(project("TABLE a.t;", MAP) + &other));
            all.iter().any(|it| it.text.contains("for ZONE of") && it.text.contains("B.T"))
        };
        for part in [
            "MAP a.t, TARGET c.z;",
            "MAP a.t, TARGET c.place, COLMAP (id = id, region = zone);",
            "MAP a.t, TARGET c.whole, COLMAP (id = id, zone = zone);",
        ] {
            assert!(!is_reported("target", part), "{part}");
            assert!(is_reported("reports", part), "{part}");
        }
        for copy in [
            "MAP a.t, TARGET c.whole;",
            "MAP a.t, TARGET c.t;",
            "MAP a.t, TARGET c.place;",
            "MAP a.t, TARGET c.z, COLMAP (USEDEFAULTS, zone = 0);",
            "MAP a.t, TARGET c.z, WHERE (id > 9);",
            "INSERTALLRECORDS\nMAP a.t, TARGET c.z;",
        ] {
            assert!(is_reported("target", copy), "{copy}");
        }
    }

    #[test]
    fn spares_a_column_that_is_used_or_left_out_on_purpose() {
        for maps in [
            "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, area = zone);",
            "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, area = @COMPUTE (zone + 1));",
            "MAP a.t, TARGET b.t, COLMAP (id = id, n = n);",
            "MAP a.t, TARGET b.t, SQLEXEC (SPNAME p, PARAMS (code = zone));",
            "MAP a.t, TARGET b.t;\nMAP a.t, TARGET c.z;",
            "MAP a.t, TARGET b.t;\nMAP a.t, TARGET d.undefined;",
            "COLMATCH NAMES area = zone\nMAP a.t, TARGET b.t;",
            "IGNOREINSERTS\nIGNOREUPDATES\nMAP a.t, TARGET b.t;",
            "MAP a.t, TARGET a.t;",
        ] {
            silent(&RULE, &project("TABLE a.t;", maps));
        }
    }
}
