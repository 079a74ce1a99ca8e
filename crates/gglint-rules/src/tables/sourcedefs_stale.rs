use gglint_model::wording::{agree, list};
use gglint_model::{Mapping, Model, SourceDefs, SourceDefsUsage};
use gglint_tables::{Drift, Format, Side};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "sourcedefs-stale",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A table whose columns differ from those in the SOURCEDEFS file",
    for_owner: Some(
        "Replication works from an outdated list of this table's columns, so values can land in \
         the wrong column.",
    ),
    explanation: "\
The process abends, or puts values in the wrong columns. The trail identifies a column by its \
position, and the SOURCEDEFS file says which column that is. The table no longer matches the \
file, usually because it has changed since DEFGEN ran.

Run DEFGEN on the source again, and replace the file.

The rule compares the file with the source's DDL or dictionary export: the columns' names, their \
order, and the lengths of Oracle's character columns. It does not compare other types. It is \
silent where [the file is ignored](sourcedefs-ignored.md). The finding is only info if:

- `release` is not set, so the process may be ignoring the file,
- an Extract or a pump on the way has COLS, COLSEXCEPT or COLMAP for the table,
- the DDL may describe the target and not the source, or
- the DDL differs only in the order of the columns.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
SOURCEDEFS ./dirdef/shop.def OVERRIDE
MAP shop.item, TARGET shop_dr.item;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(30), colour VARCHAR2(10));
=== dirdef/shop.def
Database type: ORACLE
Definition for table SHOP.ITEM
Columns: 2
ITEM_NO 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2
LABEL 64 30 56 0 0 1 0 30 30 0 0 0 0 0 1 0 0 0
End of definition
",
    good: "
=== dirdef/shop.def
Database type: ORACLE
Definition for table SHOP.ITEM
Columns: 3
ITEM_NO 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2
LABEL 64 30 56 0 0 1 0 30 30 0 0 0 0 0 1 0 0 0
COLOUR 64 10 92 0 0 1 0 10 10 0 0 0 0 0 1 0 0 0
End of definition
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let may_be_used = |defs: &SourceDefs| !matches!(defs.usage, SourceDefsUsage::Ignored { .. });
    for defs in model.source_defs().filter(SourceDefs::has_file).filter(may_be_used) {
        for mapping in model.mappings().filter(Mapping::is_checkable) {
            compare(&defs, &mapping, found);
        }
    }
}

fn compare(defs: &SourceDefs, mapping: &Mapping, found: &mut Findings) {
    let Some((table, copy)) = mapping.table(Side::Source).zip(defs.copy_of(mapping)) else {
        return;
    };
    let Some(drift) = table.drift_from(copy) else { return };
    let columns = match &drift {
        Drift::Added(all) | Drift::Dropped(all) | Drift::Widened(all) => &all[..],
        Drift::Moved(column) => std::slice::from_ref(column),
    };
    let names = || columns.iter().map(|column| &column.name);
    let named = format!("{} {}", agree(columns.len(), "column", "columns"), list(names()));
    let name = mapping.source_name();
    let (fault, code) = match drift {
        Drift::Added(_) => (
            format!("lacks {named} of {name}, so the process abends or misplaces values"),
            Some("OGG-01161"),
        ),
        Drift::Dropped(_) => {
            (format!("has {named}, which {name} lacks, so values can reach the wrong column"), None)
        }
        Drift::Moved(_) => (
            format!("has {named} of {name} at another position, so values reach the wrong column"),
            None,
        ),
        Drift::Widened(_) => {
            (format!("is too narrow for {named} of {name}, so a long value does not arrive"), None)
        }
    };
    let doubt = if defs.usage == SourceDefsUsage::Unknown {
        " From release 12.2 on the process may ignore the file, unless it has OVERRIDE."
    } else if mapping.incoming().is_reshaped() {
        " A writer changes this table's columns, so the file may be right to differ."
    } else if mapping.is_target_assumed() {
        " If the other definition is only the target's, name it with --target-defs."
    } else if matches!(drift, Drift::Moved(_)) && table.format == Format::Ddl {
        " The database may order its columns differently from the DDL; an export would tell."
    } else {
        ""
    };
    let finding = found.add(&RULE, mapping.span(), format!("The SOURCEDEFS file {fault}"));
    finding.ogg_code = code;
    finding.table(name).details(names());
    finding.help(format!("Run DEFGEN on the source again, and replace the file.{doubt}"));
    finding.related(&copy.place, "the file defines the table here");
    finding.related(&table.place, format!("the {} defines it here", table.format));
    if !doubt.is_empty() {
        finding.at_most(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const COLUMNS: &str = "item_no NUMBER PRIMARY KEY, label VARCHAR2(30), colour VARCHAR2(10)";

    fn with_columns(columns: &str) -> String {
        RULE.bad.replace(COLUMNS, columns)
    }

    #[test]
    fn names_each_kind_of_difference() {
        for (columns, severity, words) in [
            (COLUMNS, "warning", "lacks column COLOUR"),
            ("item_no NUMBER", "warning", "has column LABEL, which"),
            ("item_no NUMBER, label VARCHAR2(31)", "warning", "too narrow for column LABEL"),
            ("label VARCHAR2(30), item_no NUMBER", "info", "LABEL of SHOP.ITEM at another"),
        ] {
            let found = one(&RULE, &with_columns(columns));
            assert!(found.severity == severity && found.text.contains(words), "{found:?}");
        }
    }

    #[test]
    fn spares_what_defgen_may_list_differently() {
        for columns in [
            "item_no NUMBER(12), label VARCHAR2(10 CHAR)",
            "item_no NUMBER, twice AS (item_no * 2), label VARCHAR2(30)",
            "item_no NUMBER, label VARCHAR2(30), secret NUMBER INVISIBLE",
        ] {
            silent(&RULE, &with_columns(columns));
        }
        silent(&RULE, &with_columns("item_no NUMBER").replace("LABEL", "SYS_NC00002$"));
        silent(&RULE, &RULE.bad.replace("shop_dr.item;", "shop_dr.item, DEF stock;"));
    }

    #[test]
    fn compares_only_the_file_that_is_named() {
        silent(&RULE, &RULE.bad.replace("./dirdef/shop.def", "./dirdef/other.def"));
    }

    #[test]
    fn goes_by_whether_the_file_is_used() {
        let plain = RULE.bad.replace(" OVERRIDE", "");
        let on = |release: &str| format!("{plain}=== gglint.toml\nrelease = '{release}'\n");
        assert_eq!(one(&RULE, &plain).severity, "info");
        assert_eq!(one(&RULE, &on("12.1")).severity, "warning");
        silent(&RULE, &on("12.2"));
        let globals = on("12.2") + "=== GLOBALS\nNO_USE_TRAILDEFS\n";
        assert_eq!(one(&RULE, &globals).severity, "warning");
    }

    #[test]
    fn ddl_that_may_be_the_target_s_is_info() {
        assert_eq!(one(&RULE, &RULE.bad.replace("shop_dr", "shop")).severity, "info");
    }

    #[test]
    fn a_writer_that_leaves_columns_out_makes_it_info() {
        let fed = |table| format!("{}=== e.prm\n{}", RULE.bad, extract(table));
        assert_eq!(one(&RULE, &fed("TABLE shop.item;")).severity, "warning");
        assert_eq!(one(&RULE, &fed("TABLE shop.item, COLSEXCEPT (colour);")).severity, "info");
    }
}
