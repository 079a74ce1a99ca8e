//! `explain --routes`, the routes of `explain --table`, and what `diff` reads from routes.

use serde_json::{Value, json};

use crate::common::Project;
use crate::diff::changes_in;

const ORDERS: &str = "
=== eord.prm
EXTRACT eord
USERIDALIAS src
EXTTRAIL aa
TABLEEXCLUDE oe.scratch
TABLE oe.*;
=== pord.prm
EXTRACT pord
RMTHOST dr, MGRPORT 7809
RMTTRAIL bb
TABLEEXCLUDE oe.audit
TABLE oe.*;
=== rord.prm
REPLICAT rord
USERIDALIAS dr
REPERROR (1403, DISCARD)
IGNOREDELETES
MAP oe.line, TARGET dr.line, FILTER (ON UPDATE, qty > 0);
GETDELETES
MAP oe.*, TARGET dr.*;
=== gglint.toml
[[flows]]
from = 'eord.prm'
to = 'pord.prm'
[[flows]]
from = 'pord.prm'
to = 'rord.prm'
";

const TABLES: &str = "=== schema.sql
CREATE TABLE oe.line (id NUMBER PRIMARY KEY, qty NUMBER, note VARCHAR2(90));
CREATE TABLE oe.head (id NUMBER PRIMARY KEY);
CREATE TABLE oe.audit (id NUMBER PRIMARY KEY);
CREATE TABLE oe.scratch (id NUMBER PRIMARY KEY);
CREATE TABLE dr.line (id NUMBER PRIMARY KEY, qty NUMBER);
";

fn routes(files: &str, args: &str) -> Vec<Value> {
    let run = Project::new(files).run(&format!("explain --output-format json {args}"));
    run.json()["routes"].as_array().unwrap().clone()
}

fn only_route(files: &str, table: &str) -> Value {
    let mut all = routes(files, &format!("--table {table}"));
    assert_eq!(all.len(), 1, "{all:#?}");
    all.remove(0)
}

#[test]
fn each_table_has_one_route_with_or_without_definitions() {
    for (tables, rest) in [("", "*"), (TABLES, "HEAD")] {
        let all = routes(&format!("{ORDERS}{tables}"), "--routes");
        let line = |it: &Value| format!("{} {} {}", it["source"], it["target"], it["processes"]);
        let mut found: Vec<_> = all.iter().map(|it| line(it).replace('"', "")).collect();
        let mut expected = [
            "OE.AUDIT null [EORD]".to_owned(),
            "OE.LINE DR.LINE [EORD,PORD,RORD]".to_owned(),
            "OE.SCRATCH null [EORD]".to_owned(),
            format!("OE.{rest} DR.{rest} [EORD,PORD,RORD]"),
        ];
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
}

#[test]
fn operations_conflicts_and_columns_name_their_lines() {
    let route = only_route(&format!("{ORDERS}{TABLES}"), "dr.line");
    assert_eq!(
        route["operations"],
        json!({"insert": "applied", "update": "filtered", "delete": "dropped", "truncate": "dropped"})
    );
    assert_eq!(
        route["causes"]["delete"],
        json!([{"text": "IGNOREDELETES", "file": "rord.prm", "line": 4}])
    );
    let conflicts = &route["conflicts"];
    assert_eq!(
        (&conflicts["insert"]["handler"], &conflicts["delete"]),
        (&json!("abend"), &json!(null))
    );
    assert_eq!(conflicts["update"]["set_at"], json!({"file": "rord.prm", "line": 3}));
    assert_eq!(
        (&route["columns"][2]["source"], &route["columns"][2]["fate"]),
        (&json!("NOTE"), &json!("lost"))
    );
}

#[test]
fn a_table_that_stops_on_the_way_is_never_called_applied() {
    for tables in ["", TABLES] {
        let project = Project::new(&format!("{ORDERS}{tables}"));
        for (table, line) in [
            ("audit", "PORD excludes the table (pord.prm:4)"),
            ("scratch", "EORD excludes the table (eord.prm:4)"),
        ] {
            let run = project.run(&format!("explain --table oe.{table}"));
            run.expect(0, line).expect(0, "-> no target").expect(0, "applied by nothing");
        }
    }
    let alone = only_route("EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t;", "a.t");
    assert_eq!(
        (&alone["target"], &alone["operations"]["insert"]),
        (&json!(null), &json!("unknown"))
    );
}

#[test]
fn a_table_that_another_extract_captures_is_not_called_dropped() {
    let second = "=== ebig.prm\nEXTRACT ebig\nUSERIDALIAS src\nEXTTRAIL cc\nTABLE oe.scratch;\n";
    assert_eq!(
        only_route(&format!("{ORDERS}{second}"), "oe.scratch")["processes"],
        json!(["EBIG"])
    );
}

#[test]
fn a_replicat_without_a_feeder_says_so() {
    let files = "REPLICAT r\nUSERIDALIAS t\nINSERTDELETES\nMAP a.t, TARGET b.t;";
    let route = only_route(files, "a.t");
    assert_eq!((&route["feeder_known"], &route["processes"]), (&json!(false), &json!(["R"])));
    assert_eq!(
        route["operations"],
        json!({"insert": "applied", "update": "applied", "delete": "converted", "truncate": "unknown"})
    );
    Project::new(files).run("explain --routes").expect(0, "No feeder is known for 1 route");
}

#[test]
fn each_handler_of_a_missing_row_is_found() {
    for (root, option, handler) in [
        ("", "", "abend"),
        ("HANDLECOLLISIONS", "", "handlecollisions"),
        ("HANDLECOLLISIONS\nINSERTMISSINGUPDATES", "", "insertmissingupdates"),
        ("REPERROR (DEFAULT, IGNORE)", "", "reperror"),
        ("REPERROR (DEFAULT, IGNORE)", ", REPERROR (-1403, ABEND)", "abend"),
        ("", ", RESOLVECONFLICT (UPDATEROWMISSING, (DEFAULT, OVERWRITE))", "resolveconflict"),
        ("INCLUDE lost.inc", "", "unknown"),
    ] {
        let files = format!("REPLICAT r\nUSERIDALIAS t\n{root}\nMAP a.t, TARGET b.t{option};");
        assert_eq!(only_route(&files, "a.t")["conflicts"]["update"]["handler"], handler, "{files}");
    }
}

#[test]
fn a_truncate_arrives_by_both_switches_or_as_ddl() {
    for (extract, replicat, outcome) in [
        ("GETTRUNCATES", "GETTRUNCATES", "applied"),
        ("GETTRUNCATES", "", "dropped"),
        ("", "GETTRUNCATES", "dropped"),
        ("DDL INCLUDE MAPPED", "", "applied"),
        ("DDL INCLUDE MAPPED", "DDL INCLUDE MAPPED EXCLUDE OPTYPE TRUNCATE", "dropped"),
        ("INCLUDE lost.inc", "GETTRUNCATES", "unknown"),
    ] {
        let files = format!(
            "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\n{extract}\nTABLE a.t;\n\
             === r.prm\nREPLICAT r\nUSERIDALIAS t\n{replicat}\nMAP a.t, TARGET b.t;"
        );
        assert_eq!(only_route(&files, "a.t")["operations"]["truncate"], outcome, "{files}");
    }
}

#[test]
fn csv_has_a_row_for_each_route() {
    let run = Project::new(ORDERS).run("explain --routes --output-format csv");
    run.expect(0, "OE.LINE,DR.LINE,EORD > PORD > RORD,applied,filtered,dropped,dropped,");
    assert_eq!(run.stdout.lines().count(), 5);
}

fn versions(old: &str, new: &str) -> Project {
    Project::new(&(old.replace("=== ", "=== old/") + &new.replace("=== ", "=== new/")))
}

#[test]
fn diff_tells_an_exclude_once_and_names_the_replicat() {
    for tables in ["", &format!("{TABLES}CREATE TABLE dr.head (id NUMBER PRIMARY KEY);")] {
        let old = format!("{ORDERS}{tables}");
        let project = versions(
            &old,
            &old.replace("oe.scratch\nTABLE", "oe.scratch\nTABLEEXCLUDE oe.head\nTABLE"),
        );
        assert_eq!(
            changes_in(&project.run("diff old new --output-format json")),
            ["stopped OE.HEAD"]
        );
        project.run("diff old new").expect(1, "so it is no longer applied by RORD");
        project.run("diff new old").expect(1, "so it is now applied by RORD");
    }
}

#[test]
fn diff_does_not_call_a_table_applied_that_is_not_in_the_trail() {
    let project = versions(
        ORDERS,
        &ORDERS.replace("GETDELETES", "GETDELETES\nMAP oe.audit, TARGET log.audit;"),
    );
    let run = project.run("diff old new");
    run.expect(1, "1 table is now selected, but not in the trail");
    assert!(!run.stdout.contains("being applied"), "{}", run.stdout);
}

#[test]
fn renames_leave_only_the_real_difference() {
    for tables in ["", TABLES] {
        let test = format!("{ORDERS}{tables}")
            .replace("EXTTRAIL aa", "EXTTRAIL aa\nSOURCECATALOG pdb\nSEQUENCE oe.*;")
            .replace("\nTABLE oe.*;\n=== rord", "\nTABLE pdb.oe.*;\n=== rord")
            .replace("MAP oe.", "MAP pdb.oe.");
        let prod = test
            .replace("oe.", "sales.")
            .replace("pdb", "live")
            .replace("dr.", "copy.")
            .replace(" dr", " copy");
        let renames = "--rename oe=sales --rename PDB=live --rename dr=copy";
        versions(&test, &prod).run(&format!("diff old new {renames}")).expect(0, "No change");
        let prod = prod.replace(", FILTER", ", HANDLECOLLISIONS, FILTER");
        let run =
            versions(&test, &prod).run(&format!("diff old new {renames} --output-format json"));
        assert_eq!(changes_in(&run), ["handlecollisions LIVE.SALES.LINE HANDLECOLLISIONS"]);
        assert_eq!(run.json()["summary"]["total"], 1);
    }
}

#[test]
fn a_rename_spares_tables_columns_and_literals() {
    let file = |word: &str, body: &str| {
        format!("=== r.prm\nREPLICAT r\nUSERIDALIAS t\n{}\n", body.replace('#', word))
    };
    for body in [
        "MAP a.#, TARGET b.t;",
        "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, x = #);",
        "MAP a.t, TARGET b.t, WHERE (x = 'in #.t now');",
    ] {
        versions(&file("qa", body), &file("prod", body))
            .run("diff old new --rename qa=prod")
            .expect(1, "change");
    }
    Project::new(ORDERS).run("diff . . --rename qa").expect(2, "write OLD=NEW");
}

#[test]
fn a_table_that_the_target_lacks_is_not_called_applied() {
    let project = Project::new(&format!("{ORDERS}{TABLES}"));
    assert!(project.findings("").iter().any(|it| it.ends_with("target-table-missing OE.HEAD")));
    let run = project.run("explain --table oe.head");
    run.expect(0, "the target has no such table").expect(0, "applied by nothing");
}

#[test]
fn a_chain_is_shown_in_order_and_points_to_the_reader_that_lacks_the_table() {
    let pump = |name: &str, trail: &str| {
        format!("=== {name}.prm\nEXTRACT {name}\nPASSTHRU\nEXTTRAIL {trail}\nTABLE oe.*;\n")
    };
    let project = Project::new(&format!(
        "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE oe.a;\nTABLE oe.b;\n{}{}\
         === r.prm\nREPLICAT r\nUSERIDALIAS t\nMAP oe.a, TARGET dr.a;\n\
         === add.oby\nADD EXTRACT z, EXTTRAILSOURCE aa\nADD EXTRACT a, EXTTRAILSOURCE bb\n\
         ADD REPLICAT r, EXTTRAIL cc",
        pump("z", "bb"),
        pump("a", "cc"),
    ));
    let run = project.run("explain --table oe.b");
    let text = &run.expect(0, "no statement for the table in R (r.prm:1)").stdout;
    assert!(text.find("Pump Z in").unwrap() < text.find("Pump A in").unwrap(), "{text}");
}
