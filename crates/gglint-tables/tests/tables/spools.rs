//! Spools that hold several queries, or values that are wider than their columns.

use crate::{keys, set};

const VIEW: &str = "SQL> select owner, table_name from dba_goldengate_not_unique;\n\n";
const TITLES: &str = "OWNER TABLE_NAME\n----- ----------\n";

/// The names of the keyless tables, then the line of each problem.
fn listed(text: &str) -> String {
    let set = set(&[("not_unique.lst", text)]);
    let names = set.iter().map(|(_, table)| table.name.to_string());
    let problems = set.problems().iter().map(|problem| format!("line {}", problem.place.line));
    names.chain(problems).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_the_rows_of_the_view_count() {
    let own = format!("{VIEW}{TITLES}HR    LOG\n\n");
    for query in [
        "SQL> select owner, table_name from dba_tables;\n",
        "SQL> select owner, table_name\n  2  from dba_tables\n  3  /\n",
        "10:42:07 SYS@orcl > SELECT owner, table_name FROM dba_tables;\n",
        "select owner, table_name\nfrom dba_tables\n",
    ] {
        for rows in [
            &format!("{TITLES}HR    JOB\n"),
            "\"OWNER\",\"TABLE_NAME\"\n\"HR\",\"JOB\"\n",
            "OWNER TABLE_NAME B\n----- ---------- -\nHR    JOB        N\n",
            "HR JOB N\n",
        ] {
            let other = format!("{query}\n{rows}\n");
            assert_eq!(listed(&format!("{own}{other}")), "HR.LOG", "{other}");
            assert_eq!(listed(&format!("{other}{own}")), "HR.LOG", "{other}");
            assert_eq!(listed(&format!("{VIEW}no rows selected\n\n{other}")), "", "{other}");
        }
    }
    let again = format!("{own}{VIEW}TABLE_NAME,OWNER\nNOTE,OE\nSQL> /\nTABLE_NAME,OWNER\nX,OE\n");
    assert_eq!(listed(&again), "HR.LOG OE.NOTE OE.X");
    assert_eq!(listed(&format!("{own}OWNER VIEW_NAME\n----- ----------\nHR    JOB")), "HR.LOG");
    assert_eq!(listed("OWNER,TABLE_NAME\nHR,LOG\nOWNER,VIEW_NAME\nHR,JOB"), "HR.LOG");
}

#[test]
fn rows_that_may_be_of_another_query_are_a_problem() {
    let unshown = format!("{TITLES}HR    LOG\n\n1 row selected.\n\n{TITLES}HR    JOB\n");
    assert_eq!(listed(&unshown), "HR.LOG line 7");
    let query = "SQL> select owner, table_name from dba_tables minus\n  2  select owner, \
                 table_name from dba_goldengate_not_unique;\n";
    assert_eq!(listed(&format!("{query}{TITLES}HR    JOB\n")), "line 3");
}

#[test]
fn a_wrapped_name_is_put_together() {
    for (rows, expected) in [
        ("HR    ORDER_LINE\n      _LOG\n\nHR    X\n", "HR.ORDER_LINE_LOG HR.X"),
        ("HR    ORDER_LINE\n      _HISTORY_A\n      RCHIVE\n\n", "HR.ORDER_LINE_HISTORY_ARCHIVE"),
        ("PAYRO X\nLL\n\nHR    Y\n", "HR.Y PAYROLL.X"),
        // SET RECSEP OFF
        ("HR    A\nHR    ORDER_LINE\n      _LOG\nHR    X\n", "HR.A HR.ORDER_LINE_LOG HR.X"),
        // BREAK ON OWNER, and names that just fit.
        ("HR    ORDER_LINE\n      X\n      Y\n", "HR.ORDER_LINE HR.X HR.Y"),
        ("SALES ORDER_LINE\nSALES X\n\n", "SALES.ORDER_LINE SALES.X"),
        ("SALES ORDER_LINE\nSHOP  X\nSHOP  Y\n", "SALES.ORDER_LINE SHOP.X SHOP.Y"),
        // These have two readings.
        ("HR    A\n      ORDER_LINE\n      X\n\n", "HR.A line 6"),
        ("PAYRO ORDER_LINE\nLL    _LOG\n\n", "line 5"),
    ] {
        assert_eq!(listed(&format!("{VIEW}{TITLES}{rows}")), expected, "{rows}");
    }
    let spread =
        "OWNER\n-----\nTABLE_NAME B\n---------- -\nHR\nORDER_LINE N\n_LOG\n\nHR\nX          N";
    assert_eq!(listed(spread), "HR.ORDER_LINE_LOG HR.X");
    assert_eq!(listed("HR ORDER_LINE N\n   _LOG\n\nHR X N"), "HR.X line 1");
}

#[test]
fn an_export_can_be_a_spool_that_wraps() {
    let line = |fields: [&str; 8]| {
        let [format, kind, owner, table, seq, column, detail, flags] = fields;
        format!(
            "{format:15} {kind:7} {:9} {owner:5} {table:10} {:4} {seq:3} {column:11} {detail:6} {flags:8}\n",
            "", ""
        )
    };
    let titles = "GGLINT_FORMAT   KIND    CONTAINER OWNER TABLE_NAME NAME SEQ COLUMN_NAME DETAIL \
                  FLAGS    PARENT_OWNER PARENT_TABLE";
    let rule: Vec<_> = [15, 7, 9, 5, 10, 4, 3, 11, 6, 8, 12, 12].map(|n| "-".repeat(n)).into();
    let format = "gglint-oracle-2";
    let rows = [
        [format, "TABLE", "HR", "ORDER_LINE", "0", "", "", ""],
        ["", "", "", "_LOG", "", "", "", ""],
        [format, "COLUMN", "HR", "ORDER_LINE", "1", "LINE_NUMBER", "NUMBER", "not_null"],
        ["", "", "", "_LOG", "", "S", "", ""],
        [format, "END", "", "", "0", "", "", ""],
    ];
    let text = format!("{titles}\n{}\n{}", rule.join(" "), rows.map(line).concat());
    assert_eq!(keys(&set(&[("a.lst", &text)])), "HR.ORDER_LINE_LOG all(LINE_NUMBERS)");
}
