use std::path::Path;
use std::sync::Arc;

use gglint_names::Pattern;
use gglint_tables::{Prefix, TableSet, is_candidate};

use crate::{ddl, file, keys, set, table};

const KEYLESS: &str = "create table s.t (a number);";
const KEYED: &str = "create table s.t (a number primary key);";
const ADD: &str = "alter table s.t add constraint pk primary key (a);";
const DROP: &str = "alter table s.t drop constraint pk;";

/// In either order of the files.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &str) {
    assert_eq!(keys(&set(files)), expected);
    assert_eq!(keys(&set(&files.iter().rev().copied().collect::<Vec<_>>())), expected);
}

#[test]
fn creates_come_before_the_alters_of_other_files() {
    check(&[("a.sql", ADD), ("b.sql", KEYLESS)], "S.T primary(A)");
    let (key, column) = ("alter table s.t add primary key (b);", "alter table s.t add b number;");
    check(&[("a.sql", key), ("b.sql", column), ("c.sql", KEYLESS)], "S.T primary(B)");
    check(&[("a.sql", KEYED), ("b.sql", KEYLESS), ("c.sql", ADD)], "S.T primary(A)");
}

#[test]
fn a_script_that_clears_up_changes_nothing() {
    let clear = "alter table s.t drop primary key; drop table s.t;";
    check(&[("create.sql", KEYED), ("drop.sql", clear)], "S.T primary(A)");
    check(&[("1_drop.sql", clear), ("2_create.sql", KEYED)], "S.T primary(A)");
}

#[test]
fn contradictions_make_a_table_unknown() {
    check(&[("a.sql", KEYED), ("b.sql", KEYED)], "S.T primary(A)");
    check(&[("a.sql", KEYLESS), ("b.sql", ADD), ("c.sql", DROP)], "S.T unknown");
    check(&[("a.sql", KEYLESS), ("b.sql", "create table s.t (a number primary")], "S.T unknown");
    check(&[("a.sql", &format!("{KEYED}{KEYLESS}"))], "S.T unknown");
    let set = set(&[("a.sql", KEYED), ("b.sql", KEYLESS)]);
    let [problem] = set.problems() else { panic!() };
    assert_eq!(problem.place.to_string(), "b.sql:1");
    assert!(problem.message.starts_with("S.T is unknown: it is defined differently at a.sql:1"));
}

#[test]
fn migrations_run_in_version_order() {
    for [create, add, drop] in [
        ["V1__a.sql", "V2__b.sql", "V10__c.sql"],
        ["V1_9__a.sql", "V1.10__b.sql", "V1_10_1__c.sql"],
        ["8-a.sql", "09_b.up.sql", "10.sql"],
        ["m/20260101_a/migration.sql", "m/20260102_b/up.sql", "m/20260110_c/up.sql"],
        ["base.sql", "m/V2__b.sql", "m/V10__c.sql"],
    ] {
        check(&[(create, KEYLESS), (add, ADD), (drop, DROP)], "S.T all(A)");
        check(&[(create, KEYLESS), (add, DROP), (drop, ADD)], "S.T primary(A)");
    }
    let swap =
        "create table s.n (b number primary key); drop table s.t; alter table s.n rename to t;";
    check(&[("V1__a.sql", KEYLESS), ("V2__b.sql", swap)], "S.T primary(B)");
    check(&[("V1__a.sql", KEYLESS), ("V2__b.sql", ADD), ("snapshot.sql", KEYED)], "S.T primary(A)");
}

#[test]
fn undo_scripts_are_skipped() {
    for undo in ["U2__b.sql", "3_b.down.sql", "3_b_down.sql", "3_b/down.sql", "rollback/3_b.sql"] {
        check(&[("1_a.sql", KEYLESS), ("2_b.sql", ADD), (undo, DROP)], "S.T primary(A)");
    }
    let both = format!("-- +goose Up\n{ADD}\n-- +goose Down\n{DROP}");
    check(&[("1_a.sql", KEYLESS), ("2_b.sql", &both)], "S.T primary(A)");
    check(&[("V1__a.sql", KEYLESS), ("V2__scale_down.sql", ADD)], "S.T primary(A)");
}

#[test]
fn a_prefix_completes_names() {
    let (keyed, keyless) = ("create table t (a number primary key);", "create table t (a number);");
    check(&[("hr=a.sql", keyed), ("pdba.oe=b.sql", keyless)], "HR.T primary(A), PDBA.OE.T all(A)");
    check(
        &[("pdba.*=a.sql", KEYED), ("pdbb.*=b.sql", KEYLESS)],
        "PDBA.S.T primary(A), PDBB.S.T all(A)",
    );
    assert!(set(&[("a.sql", keyed), ("b.sql", keyless)]).problems()[0].message.contains("prefix"));
    for text in ["HR", "PDBA.\"Hr\"", "PDBA.*"] {
        assert_eq!(format!("{text}=").parse::<Prefix>().unwrap().to_string(), text);
    }
    for text in ["", "a.b.c", "H*", "dir/x"] {
        assert!(text.parse::<Prefix>().is_err(), "{text}");
    }
}

#[test]
fn sets_share_columns() {
    let tables = Arc::new(file("a.sql", "create table t (a number not null);"));
    let alter = Arc::new(file("b.sql", "alter table t add primary key (a);"));
    let hr: Prefix = "HR".parse().unwrap();
    let one = TableSet::build(&[(tables.clone(), Prefix::default())]);
    let two = TableSet::build(&[(tables, hr.clone()), (alter, hr)]);
    assert_eq!((keys(&one).as_str(), keys(&two).as_str()), ("T all(A)", "HR.T primary(A)"));
    assert!(std::ptr::eq(table(&one, "t").columns(), table(&two, "t").columns()));
}

#[test]
fn the_index_finds_what_a_scan_finds() {
    let names = ["t", "t1", "\"t2\"", "ta", "u", "é"];
    let schemas = ["", "s.", "s1.", "\"s2\".", "p.r.", "q.r."];
    let creates =
        schemas.map(|s| names.map(|t| format!("create table {s}{t} (a number);")).concat());
    let set = ddl(&creates.concat());
    assert_eq!(set.len(), 36);
    for schema in ["", "s.", "S*.", "*.", "\"s2\".", "s2.", "p.r.", "*.*.", "x.s.", "x."] {
        for name in ["t", "T*", "t?", "*", "*a", "\"t2\"", "t2", "É", "x"] {
            let pattern = Pattern::parse(&format!("{schema}{name}")).unwrap();
            let scan = set.iter().filter(|(_, table)| pattern.matches(&table.name, table.database));
            let scan: Vec<_> = scan.map(|(id, _)| id).collect();
            assert_eq!(set.matching(&pattern).collect::<Vec<_>>(), scan, "{pattern}");
        }
    }
}

#[test]
fn a_definition_with_the_container_wins() {
    let set = set(&[("pdba.*=a.sql", KEYED), ("b.sql", KEYLESS)]);
    assert_eq!(set.matching(&Pattern::parse("pdba.s.*").unwrap()).count(), 1);
    assert!(table(&set, "pdba.s.t").primary_key().is_some());
    assert!(table(&set, "pdbb.s.t").primary_key().is_none());
}

#[test]
fn other_objects_exist_but_no_wildcard_selects_them() {
    let set =
        ddl("create or replace force view s.v as select 1 from dual; create synonym s.y for x.y;
         create global temporary table s.g (a number); create public synonym p for x.y;
         create table s.e (a number) organization external (type oracle_loader);");
    assert_eq!(set.matching(&Pattern::parse("s.*").unwrap()).count(), 0);
    assert!(["s.v", "s.y", "s.g", "s.e"].iter().all(|name| !table(&set, name).is_known()));
    assert!(set.problems().is_empty() && !set.has_schemaless());
}

#[test]
fn a_schema_is_listed_only_if_no_table_can_be_hidden() {
    let lists = |more: &str, name: &str| {
        ddl(&format!("{KEYED}\n{more}")).lists_schema(&Pattern::parse(name).unwrap())
    };
    assert!(
        lists("", "s.x") && lists("", "pdb.s.*") && lists("create table s.u as select 1;", "s.x")
    );
    assert!(
        !lists("", "r.x") && !lists("", "*.x") && !lists("create view r.v as select 1;", "r.x")
    );
    for hiding in [
        "@more.sql",
        "create table s.&name (a number);",
        "alter table s.u add primary key (a);",
        "alter table s.t add foreign key (a) references u;",
        "begin execute immediate 'create table ' || name; end;",
    ] {
        assert!(!lists(hiding, "s.x"), "{hiding}");
    }
}

#[test]
fn discovery_goes_by_name() {
    for name in ["a.SQL", "x/a.rpt", "a.oby", "dirdef/source", "not_unique.txt", "t.csv"] {
        assert!(is_candidate(Path::new(name)), "{name}");
    }
    for name in ["ggserr.log", "a.prm", "a.dsc", "README.txt"] {
        assert!(!is_candidate(Path::new(name)), "{name}");
    }
}

#[test]
fn equal_column_lists_are_shared_and_keep_their_own_places() {
    let create = |name: &str| format!("create table {name} (\n  a int,\n  b int);\n");
    let others = ["s.same", "s.changed", "s.other"].map(create).concat();
    let set = set(&[
        ("1.sql", &create("s.first")),
        ("2.sql", &others.replace("other (\n  a int", "other (\n  a date")),
        ("3.sql", "\nalter table s.changed modify (a date) add (c int);"),
    ]);
    let columns = |name| table(&set, name).columns();
    assert!(std::ptr::eq(columns("s.first"), columns("s.same")));
    let types = ["s.first", "s.changed", "s.other"].map(|it| &*columns(it)[0].data_type().text);
    assert_eq!(types, ["int", "date", "date"]);
    let places = |name| {
        let places = columns(name).iter().map(|it| table(&set, name).place_of(it).to_string());
        places.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(places("s.first"), "1.sql:2 1.sql:3");
    assert_eq!(places("s.same"), "2.sql:2 2.sql:3");
    assert_eq!(places("s.changed"), "3.sql:2 2.sql:6 3.sql:2");
}

#[test]
fn inherited_and_added_columns_keep_their_lines() {
    let set = ddl("-- PostgreSQL database dump\ncreate table s.p (\n a text);\n\
                   create table s.c (\n b text) inherits (s.p);\nalter table s.c add c text;");
    let child = table(&set, "s.c");
    assert!(child.columns().iter().map(|it| child.place_of(it).line).eq([3, 5, 6]));
}

#[test]
fn a_column_is_found_alike_in_a_narrow_and_a_wide_table() {
    for width in [1, 500] {
        let others: String = (0..width).map(|at| format!("c{at} NUMBER, ")).collect();
        let set = ddl(&format!(
            "CREATE TABLE a.t ({others}\"Note\" DATE, note DATE, größe DATE, old DATE);\n\
             ALTER TABLE a.t RENAME COLUMN old TO new;"
        ));
        let table = table(&set, "a.t");
        let named = |text, quoted| {
            table.column(&gglint_names::Name::exact(text, quoted)).map(|it| it.name.as_str())
        };
        assert_eq!(named("Note", true), Some("Note"));
        assert_eq!(named("Note", false), Some("NOTE"));
        assert_eq!(named("note", true), None);
        assert_eq!((named("new", false), named("old", false)), (Some("NEW"), None));
        let namesake = |name| table.namesake(name).map(|it| it.name.as_str());
        assert_eq!(namesake("note"), Some("Note"));
        assert_eq!(namesake("größe"), named("größe", false));
        assert_eq!((namesake("c0"), namesake("c")), (Some("C0"), None));
    }
}
