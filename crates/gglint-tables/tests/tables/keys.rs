use gglint_tables::{KeyRules, choose_key, unique_key_on};

use crate::{ddl, key_with, table};

#[track_caller]
fn key(rest: &str, rules: KeyRules) -> String {
    let columns = "a number not null, b number not null, n number, m number";
    key_with(table(&ddl(&format!("create table t ({columns}{rest}")), "t"), &rules)
}

#[test]
fn keys_are_taken_in_order() {
    for (rest, expected) in [
        (", constraint a unique (a), constraint z primary key (b))", "primary(B)"),
        (", constraint z unique (a), constraint y unique (b))", "unique(B)"),
        (", constraint a unique (a, n), constraint z unique (b))", "unique(B)"),
        // Sources disagree about this one, so it raises no alarm.
        (", unique (a, n))", "unique(A N)"),
        (", unique (n, m))", "all(A B N M)"),
        (", primary key (a) deferrable initially deferred)", "primary(A)"),
        (", primary key (a) disable, unique (b))", "unique(B)"),
        (", x varchar2(8000) primary key)", "all(A B N M)+lob"),
        (", x number invisible primary key)", "all(A B N M X)"),
        (", x as (a + 1) not null unique)", "all(A B N M)"),
        ("); create unique index i on t (a, b + 1)", "all(A B N M)"),
        ("); create unique index i on t (case when a then b end)", "all(A B N M)"),
        ("); create unique index i on t (a desc)", "unique(A)"),
    ] {
        assert_eq!(key(rest, KeyRules::default()), expected, "{rest}");
    }
}

#[test]
fn globals_allow_more_keys() {
    let default = KeyRules::default();
    let nullable = KeyRules { allow_nullable: true, ..default };
    for (rest, rules, expected) in [
        (", unique (n))", nullable, "unique(N)"),
        (
            ", primary key (a) novalidate)",
            KeyRules { allow_non_validated: true, ..default },
            "primary(A)",
        ),
        (
            "); create unique index i on t (a) invisible",
            KeyRules { allow_invisible_index: true, ..default },
            "unique(A)",
        ),
    ] {
        assert_eq!(key(rest, default), "all(A B N M)");
        assert_eq!(key(rest, rules), expected);
    }
    assert_eq!(key(", unique (n))", KeyRules { integrated: true, ..nullable }), "all(A B N M)");
}

#[test]
fn a_key_that_is_passed_over_is_explained_and_may_still_be_enforced() {
    let set = ddl(
        "create table t (a number,\nconstraint pk primary key (a) novalidate, unique (a) disable)",
    );
    let key = choose_key(table(&set, "t"), &KeyRules::default());
    assert_eq!(
        key.reason(),
        "no usable key; primary key PK is not validated; a unique key is disabled"
    );
    assert_eq!(key.passed_over().next().unwrap().0.place.line, 2);
    assert_eq!(key.table.has_enforced_unique_key(), Some(true));
}

#[test]
fn a_key_can_be_asked_for_by_its_columns() {
    let set = ddl(
        "create table t (a number primary key, b date not null, c date, constraint u unique (b, \
         a), unique (c))",
    );
    let find = |names: &[&'static str]| {
        unique_key_on(table(&set, "t"), names.iter().copied(), &KeyRules::default())
            .map(|key| key.to_string())
    };
    assert_eq!(find(&["a", "B"]).unwrap(), "unique key U");
    assert_eq!((find(&["B"]), find(&["C"])), (None, None));
}

#[test]
fn mysql_promotes_the_first_not_null_unique_index_and_others_go_by_name() {
    let key = |text: &str| key_with(table(&ddl(text), "t"), &KeyRules::default());
    let mysql = |keys: &str| {
        key(&format!("create table `t` (a int not null, b int not null, n int, m int, {keys})"))
    };
    assert_eq!(mysql("unique key n (n), unique key z (b), unique key y (a)"), "unique(b)");
    assert_eq!(mysql("unique key z (b), primary key (a)"), "primary(a)");
    assert_eq!(mysql("unique key z (n), unique key y (m)"), "unique(m)");
    let postgresql = "create table t (a int4 not null, n jsonb, m int4, \
                      constraint z unique (a), constraint y unique (m))";
    assert_eq!(key(postgresql), "unique(m)");
}
