use std::io::Read;
use std::path::Path;

use gglint_tables::{MAX_COLUMNS, MAX_STATEMENT_BYTES, read};

use crate::{ddl, keys, table};

#[test]
fn statements_strings_and_rows_span_chunks() {
    let lines = "it is; create table x (a int)\n".repeat(20_000);
    let set = ddl(&format!(
        "create table t (a bytea /* {lines} */, b int default '{lines}');
         copy t (a) from stdin;\n'{lines}\\.\nalter table t add primary key (b);"
    ));
    assert_eq!(keys(&set), "t primary(b)");
    assert_eq!(table(&set, "t").indexes()[0].place.line, 60_004);
}

#[test]
fn many_tables_keep_their_lines() {
    let create =
        |n| format!("create table t{n} (\n a number);\nalter table t{n} add primary key (a);\n");
    let set = ddl(&(0..10_000).map(create).collect::<String>());
    assert_eq!(set.iter().filter(|(_, table)| table.primary_key().is_some()).count(), 10_000);
    let last = table(&set, "t9999");
    assert_eq!(last.place_of(&last.columns()[0]).line, 29_999);
}

#[test]
fn deep_parentheses_need_no_stack() {
    let (open, close) = ("(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(
        keys(&ddl(&format!("create table t (a number default {open}1{close});"))),
        "T all(A)"
    );
}

#[test]
fn a_table_with_too_many_columns_is_unknown() {
    for (count, is_known) in [(MAX_COLUMNS, true), (MAX_COLUMNS + 1, false)] {
        let columns: Vec<_> = (0..count).map(|n| format!("c{n} number")).collect();
        let set = ddl(&format!("create table t ({});", columns.join(",")));
        assert_eq!(table(&set, "t").is_known(), is_known);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let line = std::io::repeat(b'x').take(MAX_STATEMENT_BYTES as u64 * 2);
    let file = read(Path::new("a.sql").into(), line, None);
    assert!(file.refusal().unwrap().message.contains("over 64 MB"));
}
