use gglint_tables::Format;

use crate::{check, ddl, file, keys, table};

const KEYED: &str = "create table t (a number primary key);";

#[test]
fn client_commands_and_code_hide_nothing() {
    for noise in [
        "REM don't create table x (a number)",
        "set echo off\nPROMPT Create table for the baker's orders",
        "whenever sqlerror exit\nspool it's.log\n@other.sql",
        "grant create table, alter session to x;\naudit create table by x;\nGRANT CREATE VIEW TO x",
        "comment on table t is 'Run create table x (a number) first';",
        "insert into x values (q'[it's; create table y (a number)]', 'a''b');",
        "create or replace package body p as procedure q is begin x := 1\n/ 2; end; end;\n/",
        "create trigger g after create or drop on schema begin null; end;",
        "create type a_t as table of number;\n/",
        "create materialized view log on t with primary key;",
        "begin execute immediate 'drop table t'; exception when others then null; end;\n/",
        "begin execute immediate 'alter table t drop constraint c'; end;\n/",
        "begin dbms_output.put_line('about to create table x now'); end;\n/",
        "/* create table x (a number); */ -- create table y (a number);",
        "alter table t drop primary key;\ndrop table t cascade constraints;",
    ] {
        check(&[(&format!("{noise}\n{KEYED}"), "T primary(A)")]);
    }
}

#[test]
fn the_session_completes_names() {
    check(&[
        (&format!("alter session set current_schema = hr;\n{KEYED}"), "HR.T primary(A)"),
        (
            &format!(
                "alter session set container=pdba;\nalter session set current_schema=\"Hr\";\n\
                 {KEYED}"
            ),
            "PDBA.Hr.T primary(A)",
        ),
        (
            &format!("conn hr/it's@pdb\n{KEYED}\nconnect / as sysdba\n{KEYED}"),
            "T primary(A), HR.T primary(A)",
        ),
        (
            "create table &owner..t (a number);\nalter table ${schema}.t add primary key (a);",
            "T primary(A)",
        ),
        ("create table hr.t (a number);\nalter table t add primary key (a);", "HR.T primary(A)"),
        (
            "create table a.t (a number); create table b.t (a number); alter table t add primary \
             key (a);",
            "A.T unknown, B.T unknown",
        ),
    ]);
}

#[test]
fn a_key_made_by_code_makes_the_table_unknown() {
    let tables = "create table t (a number); create table u (a number); create table v (a number \
                  primary key);";
    let one = "T unknown, U all(A), V primary(A)";
    let any = "T unknown, U unknown, V primary(A)";
    let none = "T all(A), U all(A), V primary(A)";
    for (code, expected) in [
        ("begin execute immediate 'alter table t add primary key (a)'; end;", one),
        ("begin execute immediate q'{create unique index i on t (a)}'; end;", one),
        ("begin execute immediate 'alter table t ' || 'add primary key (a)'; end;", one),
        ("create procedure p as begin execute immediate 'alter table t add unique (a)'; end;", one),
        ("begin execute immediate 'alter table ' || x || ' add primary key (a)'; end;", any),
        ("begin execute immediate 'create unique index ' || x || ' on ' || y; end;", any),
        ("altr table t add primary key (a);", any),
        ("alter table &1 add primary key (a);", any),
        ("begin execute immediate 'alter table ' || x || ' drop primary key'; end;", none),
        ("begin execute immediate 'alter table t drop partition ' || p; end;", none),
        (
            "create procedure p as begin execute immediate 'alter table v drop primary key'; end;",
            none,
        ),
    ] {
        check(&[(&format!("{tables}\n{code}\n/"), expected)]);
    }
    check(&[("begin execute immediate 'create table t (a number)'; end;", "T unknown")]);
}

#[test]
fn a_stray_quote_leaves_no_table_keyless() {
    for stray in ["comment on table t is 'it's';", "/* never closed", "insert into x values ('a);"]
    {
        let set = ddl(&format!(
            "create table t (a number);\n{stray}\nalter table t add primary key (a);\n\
             comment on table t is 'x';"
        ));
        assert_eq!(keys(&set), "T unknown", "{stray}");
        assert!(set.problems().iter().any(|problem| problem.message.contains("never closed")));
    }
}

#[test]
fn problems_quote_no_password() {
    let set = ddl("connect hr/Tiger9@db\ncreate user u identified by \"Tiger9\";
         create table t (a number encrypt identified by Tiger9 primary Tiger9);
         create database link l connect to u identified by 'Tiger9;");
    assert_eq!(set.problems().len(), 2);
    assert!(!format!("{set:?}").to_lowercase().contains("tiger9"));
}

#[test]
fn byte_order_marks_are_followed() {
    let utf16: Vec<u8> = KEYED.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        [b"\xef\xbb\xbf", KEYED.as_bytes()].concat(),
        [b"\xff\xfe", &utf16[..]].concat(),
        [b"-- caf\xe9\n", KEYED.as_bytes()].concat(),
    ] {
        assert_eq!(file("a.sql", bytes).format(), Some(Format::Ddl));
    }
    assert!(file("a.sql", utf16).refusal().unwrap().message.contains("UTF-16"));
}

#[test]
fn files_about_something_else_are_no_problem() {
    for (name, text) in [
        ("q.sql", "select 'alter table ' || t || ' add primary key (id);' from user_tables;"),
        ("data.sql", "insert into t values (1);"),
        ("empty.sql", ""),
        ("prices.csv", "item,price\nrye,3"),
        ("tables.csv", "OWNER,TABLE_NAME,NUM_ROWS\nHR,JOBS,19"),
        ("exports.def", "LIBRARY x\nEXPORTS\n  f"),
        ("crystal.rpt", "\0\0\u{1}\u{2}"),
        ("macros.oby", "TABLE hr.*;"),
    ] {
        let file = file(name, text);
        assert_eq!((file.format(), file.refusal()), (None, None), "{name}");
    }
}

#[test]
fn changing_a_column_leaves_its_namesakes_alone() {
    let set = ddl(
        "create table a (x date, y date); create table b (x date, y date); create table c (x clob);
         alter table a rename column x to z; alter table a modify (y number);",
    );
    let described = |name| {
        let columns = table(&set, name).columns().iter();
        columns.map(|it| format!("{} {}", it.name, it.data_type())).collect::<Vec<_>>().join(", ")
    };
    let all = ["a", "b", "c"].map(|name| described(name).to_uppercase());
    assert_eq!(all, ["Z DATE, Y NUMBER", "X DATE, Y DATE", "X CLOB"]);
}
