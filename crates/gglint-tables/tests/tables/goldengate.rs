//! The files that GoldenGate itself writes or runs.

use gglint_tables::{GroupMode, KeyRules, Side};

use crate::{file, key_with, keys, logged, set, table};

/// Columns as name, key flag and LOB type.
fn defgen(columns: &[(&str, u8, u8)]) -> String {
    let line = |(name, key, lob): &(&str, u8, u8)| {
        format!("{name} 64 50 0 0 0 1 0 50 50 0 0 0 0 0 1 0 {key} 0 1 -1 0 {lob} 0\n")
    };
    format!(
        "*+- Defgen version 5.0, Encoding UTF-8\n*  18 Key Column\nDatabase type: ORACLE\n*
Definition for table S.T\nRecord length: 9\nSyskey: 0\nColumns: {}\n{}End of definition",
        columns.len(),
        columns.iter().map(line).collect::<String>()
    )
}

#[test]
fn defgen_marks_every_column_of_a_keyless_table() {
    for (columns, expected) in [
        (&[("A", 1, 0), ("B", 0, 0)][..], "S.T unique(A)"),
        (&[("A", 1, 0), ("\"b c\"", 1, 0)], "S.T all(A b c)"),
        (&[("A", 1, 0), ("B", 1, 0), ("C", 0, 1)], "S.T all(A B)+lob"),
        (&[("A", 1, 0), ("C", 0, 1)], "S.T unknown"),
        (&[("A", 0, 0), ("B", 0, 0)], "S.T unknown"),
    ] {
        let set = set(&[("source.sql", &defgen(columns))]);
        assert_eq!(keys(&set), expected);
        let table = table(&set, "s.t");
        assert!(table.has_all_columns() && table.columns()[0].is_nullable().is_none());
    }
}

#[test]
fn a_wide_column_in_an_old_defgen_file_may_be_a_lob() {
    for (flag, expected) in [(1, "S.T unknown"), (0, "S.T unique(A)")] {
        let lines = [("A", 50, 1), ("B", 50, flag), ("C", 8000, 0)].map(|(name, length, key)| {
            format!("{name} 64 {length} 0 0 0 1 0 50 50 0 0 0 0 0 1 0 {key} 0\n")
        });
        let text =
            format!("Definition for table S.T\nColumns: 3\n{}End of definition", lines.concat());
        assert_eq!(keys(&set(&[("a.def", &text)])), expected);
    }
}

#[test]
fn a_defgen_file_that_is_cut_short_is_unknown() {
    let whole = defgen(&[("A", 1, 0), ("B", 1, 0), ("C", 0, 0)]);
    let set = set(&[("a.def", &whole[..whole.find("C 64").unwrap()])]);
    assert_eq!((keys(&set).as_str(), set.problems().len()), ("S.T unknown", 1));
}

fn warning(time: &str, tag: &str) -> String {
    format!(
        "{time}  WARNING OGG-06439  {tag}No unique key is defined for table T. All viable columns \
         will be used.\n"
    )
}

fn key(time: &str, tag: &str, rest: &str) -> String {
    format!("{time}  INFO    OGG-06509  {tag}Using the following key columns for {rest}.\n")
}

#[test]
fn the_newest_message_wins() {
    let (old, new) = ("2026-01-09 10:00:00", "2026-02-01T09:00:00.123+0000");
    let keyless = |time| warning(time, "") + &key(time, "", "source table S.T: A, B");
    let keyed = |time| key(time, "", "source table S.T: A");
    assert_eq!(keys(&set(&[("a.rpt", &(keyless(old) + &keyed(new)))])), "S.T unique(A)");
    assert_eq!(keys(&set(&[("a.rpt", &keyed(new)), ("b.rpt", &keyless(old))])), "S.T unique(A)");
    assert_eq!(keys(&set(&[("a.rpt", &keyed(old)), ("b.rpt", &keyless(new))])), "S.T all(A B)");
}

#[test]
fn processes_take_turns_in_the_error_log() {
    let time = "2026-01-09 10:00:00";
    let capture = "Oracle GoldenGate Capture for Oracle, e.prm:  ";
    let delivery = "Oracle GoldenGate Delivery for Oracle, r.prm:  ";
    let log = warning(time, delivery)
        + &key(time, capture, "source table S.T: A")
        + &key(time, delivery, "target table S.T: A, B");
    let set = set(&[("ggserr.log", &log)]);
    let key = |side| key_with(table(&set, "s.t"), &KeyRules { side, ..KeyRules::default() });
    assert_eq!([key(Side::Source), key(Side::Target)], ["unique(A)", "all(A B)"]);
}

#[test]
fn a_warning_takes_its_schema_from_a_neighbour() {
    let warning = warning("2026-01-09 10:00:00", "");
    for (text, expected) in [
        (
            format!(
                "Oracle GoldenGate Delivery for Oracle\n\
                 MAP resolved (entry s.*):\n  MAP \"S\".\"T\", TARGET r.t;\n{warning}"
            ),
            "R.T all()",
        ),
        (format!("TABLE resolved (entry s.t): TABLE \"P\".\"S\".\"T\".\n{warning}"), "P.S.T all()"),
        (
            format!(
                "{}\nLogging of supplemental redo data enabled for table S.T.",
                warning.replace("table T", "table 'T'")
            ),
            "S.T all()",
        ),
        (
            format!(
                "{warning}TABLE resolved (entry s.*): TABLE S.T.\n{}",
                key("", "", "source table S.T: A, B")
            ),
            "S.T all(A B)",
        ),
        (
            "Using the following key columns for target table\nS.T: A,\n  B.\nMore, text.".into(),
            "S.T unique(A B)",
        ),
    ] {
        assert_eq!(keys(&set(&[("a.rpt", &text)])), expected, "{text}");
    }
}

#[test]
fn ddl_shows_the_column_that_a_report_leaves_out() {
    let time = "2026-01-09 10:00:00";
    let report = warning(time, "") + &key(time, "", "source table P.S.T: A");
    let report = report.replace("unique key", "unique\u{a0}key");
    let both = set(&[("a.rpt", &report), ("a.sql", "create table s.t (a number, b clob);")]);
    assert_eq!(keys(&both), "S.T all(A)+lob");
    assert_eq!(table(&both, "s.t").key_in_use(Side::Source).unwrap().columns, ["A"]);
    for (columns, expected) in [
        ("a number, b clob", "T all(A)+lob, P.S.T all(A)+lob"),
        ("x number, b clob", "T all(X)+lob, P.S.T all(A)"),
    ] {
        let schemaless = format!("create table t ({columns});");
        assert_eq!(keys(&set(&[("a.rpt", &report), ("a.sql", &schemaless)])), expected);
    }
    let unread = set(&[("a.rpt", &report), ("a.sql", "create table s.t as select 1 a from dual;")]);
    assert_eq!(keys(&unread), "S.T all(A)");
}

#[test]
fn commands_give_groups() {
    let file = file(
        "setup.oby",
        "dblogin userid gg, password Tiger9
         -- add extract old, tranlog
         ADD EXTRACT e1, INTEGRATED TRANLOG, BEGIN NOW, PARAMS \"my dir/e.prm\"
         add exttrail ./dirdat/aa, extract E1, megabytes 50
         add extract p1 exttrailsource ./dirdat/aa
         add rmttrail ./dirdat/bb extract p1;
GGSCI (host) 3> add replicat r1, parallel integrated, &
           exttrail ./dirdat/bb, desc 'not coordinated'
         add replicat parallel, exttrail cc
         add extract i1, sourceistable
         add exttrail dd, extract other",
    );
    let groups = file.groups();
    use GroupMode::*;
    let modes: Vec<_> = groups.iter().map(|group| group.mode).collect();
    assert_eq!(modes, [Integrated, Pump, Parallel, Classic, InitialLoad]);
    assert_eq!(groups[0].params.as_deref(), Some("my dir/e.prm"));
    let reads: Vec<_> = groups.iter().filter_map(|group| group.reads.as_deref()).collect();
    assert_eq!(reads, ["./dirdat/aa", "./dirdat/bb", "cc"]);
    assert!(groups[2].integrated);
    assert!(!format!("{file:?}").contains("Tiger9"));
}

#[test]
fn commands_give_logging() {
    for (command, expected) in [
        ("add trandata s.t", "A"),
        ("ADD TRANDATA pdb.s.*, COLS(b), NOKEY", "B"),
        ("add trandata s.t cols (b,\n c)", "A B C"),
        ("add schematrandata s allcols", "A B C"),
        ("add schematrandata other", "A? B? C?"),
    ] {
        let create = "create table s.t (a number primary key, b date, c date);";
        assert_eq!(logged(table(&set(&[("a.oby", command), ("a.sql", create)]), "s.t")), expected);
    }
}
