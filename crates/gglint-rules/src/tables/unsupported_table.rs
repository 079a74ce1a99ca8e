use gglint_catalog::{Mode, Release};
use gglint_model::Mapping;
use gglint_names::{Database, same_ignoring_case};
use gglint_tables::{Column, Side, SupportMode, Table, TypeKind};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unsupported-table",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A table whose changes Extract cannot capture",
    for_owner: Some(
        "Some or all changes to this table cannot be collected at the source, so the copy goes \
         stale.",
    ),
    explanation: "\
Extract skips the table or stops at it, and the target's copy goes stale.

Exclude the table and copy it by other means, unless the finding gives a remedy for your case. \
The rule reports:

- A table whose mode in DBA_GOLDENGATE_SUPPORT_MODE is NONE. That view is the best evidence, and \
the query from `gglint defs query` exports it. Two other modes are only info: ID KEY, where \
Extract fetches the rows, and PLSQL, which needs procedural replication.
- A view, a temporary table or an external table that a TABLE statement names, and a column of a \
type such as ANYTYPE or URITYPE. gglint finds these in DDL.
- An Oracle identity column, if `release` is set to one before 18.
- A PostgreSQL table with REPLICA IDENTITY NOTHING or USING INDEX, which GoldenGate does not \
support. gglint finds this in DDL or in the export.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.cheap_item;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, cost NUMBER);
CREATE VIEW shop.cheap_item AS SELECT * FROM shop.item WHERE cost < 5;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Mapping(check),
};

const UNSUPPORTED_TYPES: [&str; 5] = ["ANYDATASET", "ANYTYPE", "MLSLABEL", "ORDDICOM", "URITYPE"];

fn check(mapping: &Mapping, found: &mut Findings) {
    let is_captured = mapping.is_captured() && !mapping.has_mode(Mode::InitialLoad);
    let Some(table) = mapping.definition(Side::Source).filter(|_| is_captured) else { return };
    if let Some((identity, place)) = table.unsupported_replica_identity() {
        let name = mapping.source_name();
        let message = format!(
            "{name} has REPLICA IDENTITY {identity}, which GoldenGate does not support, so its \
             updates and deletes may not arrive"
        );
        let help =
            "Run ADD TRANDATA for the table, or set its REPLICA IDENTITY to DEFAULT or FULL.";
        let finding = found.add(&RULE, mapping.span(), message).table(name);
        finding.help(help).related(place, "it is set here");
        return;
    }
    let exclude = "Exclude the table, and copy it by other means.";
    let (severity, fault, help) = match table.support_mode() {
        Some(SupportMode::None) => (
            Severity::Warning,
            "has support mode NONE, so its changes are not captured".into(),
            exclude,
        ),
        Some(SupportMode::IdKey) => (
            Severity::Info,
            "has support mode ID KEY, so Extract fetches its rows and can miss one that changes \
             again or is deleted first"
                .into(),
            "Give the table a key, and keep enough undo for Extract's lag.",
        ),
        Some(SupportMode::PlSql) => (
            Severity::Info,
            "has support mode PLSQL, so only procedural replication captures its changes".into(),
            "Check that procedural replication is on, or exclude the table.",
        ),
        None if !table.is_table() => (
            Severity::Warning,
            "is not an ordinary table, so the log holds no changes under that name".into(),
            "Name the tables that hold the rows.",
        ),
        None if let Some(column) = unsupported_identity(mapping, table) => (
            Severity::Warning,
            format!(
                "has the identity column {}, so before release 18 Extract passes over the table \
                 without a message",
                column.name
            ),
            "Fill the column from a sequence instead, or upgrade GoldenGate and the database.",
        ),
        None => {
            let Some(column) = unsupported_column(mapping, table) else { return };
            let (name, data_type) = (&column.name, column.data_type());
            let fault =
                format!("has column {name} of type {data_type}, which Extract cannot capture");
            (Severity::Warning, fault, exclude)
        }
        Some(SupportMode::Full | SupportMode::Internal) => return,
    };
    let name = mapping.source_name();
    let finding = found.add(&RULE, mapping.span(), format!("{name} {fault}")).table(name);
    finding.help(help).related(&table.place, "it is defined here").at_most(severity);
}

fn unsupported_column<'a>(mapping: &Mapping, table: &'a Table) -> Option<&'a Column> {
    let is_unsupported = |column: &&Column| {
        let data_type = column.data_type();
        let name = || data_type.text.rsplit('.').next().unwrap_or_default().trim_matches('"');
        matches!(data_type.kind, TypeKind::UserDefined | TypeKind::Unknown)
            && UNSUPPORTED_TYPES.iter().any(|known| name().eq_ignore_ascii_case(known))
            && is_selected(mapping, column)
    };
    table.columns().iter().find(is_unsupported).filter(|_| table.database == Database::Oracle)
}

fn unsupported_identity<'a>(mapping: &Mapping, table: &'a Table) -> Option<&'a Column> {
    mapping.settings().release.filter(|&release| release < Release::V18)?;
    // Other databases write the same DDL, and their Extracts log in with SOURCEDB.
    let is_oracle = table.database == Database::Oracle
        && mapping.settings().database.is_none_or(|it| it == Database::Oracle)
        && mapping.parameters_named("SOURCEDB").next().is_none();
    table.columns().iter().find(|it| is_oracle && it.is_identity() && is_selected(mapping, it))
}

/// False if COLS or COLSEXCEPT leaves the column out.
fn is_selected(mapping: &Mapping, column: &Column) -> bool {
    let lists = |keyword| {
        let listed = mapping.map().columns(keyword)?;
        Some(listed.iter().any(|it| same_ignoring_case(&it.name.text, &column.name)))
    };
    lists("COLSEXCEPT") != Some(true) && lists("COLS") != Some(false)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn goes_by_the_support_mode() {
        let project = |mode: &str| {
            extract("TABLE a.*;") + &format!("=== export.csv
GGLINT_FORMAT,KIND,CONTAINER,OWNER,TABLE_NAME,NAME,SEQ,COLUMN_NAME,DETAIL,FLAGS,PARENT_OWNER,PARENT_TABLE
gglint-oracle-1,TABLE,,A,T,,0,,{mode},,,
gglint-oracle-1,COLUMN,,A,T,,1,N,NUMBER,,,
gglint-oracle-1,END,PDBA,,,,0,,,,,
")
        };
        assert_eq!(one(&RULE, &project("NONE")).severity, "warning");
        assert_eq!(one(&RULE, &project("ID KEY")).severity, "info");
        silent(&RULE, &project("FULL"));
    }

    #[test]
    fn goes_by_the_types_that_are_captured() {
        let project = |body: &str| {
            extract(body) + "=== s.sql\nCREATE TABLE a.t (n NUMBER, link SYS.URITYPE);"
        };
        assert!(one(&RULE, &project("TABLE a.*;")).text.contains("LINK"));
        silent(&RULE, &project("TABLE a.t, COLSEXCEPT (link);"));
        silent(&RULE, &project("PASSTHRU\nTABLE a.t;"));
    }

    #[test]
    fn an_identity_column_needs_release_18() {
        let project = |settings: &str| {
            extract("TABLE a.*;")
                + "=== s.sql\nCREATE TABLE a.t (n INT GENERATED BY DEFAULT AS IDENTITY);\n"
                + &format!("=== gglint.toml\n{settings}\n")
        };
        assert!(one(&RULE, &project("release = '12.3'")).text.contains("identity column N"));
        for settings in ["", "release = '18'", "release = '12.3'\ndatabase = 'postgresql'"] {
            silent(&RULE, &project(settings));
        }
    }

    #[test]
    fn goes_by_the_replica_identity() {
        let project = |identity: &str| {
            extract("TABLE a.t;")
                + "=== s.sql\nCREATE TABLE a.t (n int PRIMARY KEY);\n"
                + &format!("ALTER TABLE ONLY a.t REPLICA IDENTITY {identity};")
        };
        assert!(one(&RULE, &project("NOTHING")).text.contains("IDENTITY NOTHING"));
        assert!(one(&RULE, &project("USING INDEX t_pkey")).text.contains("USING INDEX"));
        silent(&RULE, &project("FULL"));
        silent(&RULE, &project("NOTHING, REPLICA IDENTITY DEFAULT"));
    }

    #[test]
    fn an_initial_load_can_read_a_view() {
        silent(&RULE, &RULE.bad.replace("EXTTRAIL", "SOURCEISTABLE\nEXTFILE"));
    }

    #[test]
    fn a_partitioned_table_stands_for_its_partitions() {
        let reported = |body: &str, more: &str| {
            let project = crate::testing::extract(body)
                + "=== s.sql\nCREATE TABLE a.whole (n int) PARTITION BY LIST (n);\n\
                   CREATE TABLE a.part (n int);\n\
                   ALTER TABLE ONLY a.whole ATTACH PARTITION a.part DEFAULT;\n"
                + more;
            let found = crate::testing::all(&project);
            ["a.whole", "a.part"].map(|name| found.iter().any(|it| it.text.contains(name)))
        };
        assert_eq!(reported("TABLE a.*;", ""), [true, false]);
        for body in ["TABLE a.part;", "TABLE a.p*;", "TABLEEXCLUDE a.whole\nTABLE a.*;"] {
            assert_eq!(reported(body, ""), [false, true], "{body}");
        }
        let own_fault = "ALTER TABLE a.part REPLICA IDENTITY NOTHING;";
        assert_eq!(reported("TABLE a.*;", own_fault), [true, true]);
    }
}
