//! `gglint why`, on logs that a model wrote in the shapes of public ones.

use serde_json::{Value, json};

use crate::common::Project;

const ORDERS: &str = "
=== gglint.toml
defs = { source = 'source.sql', target = 'target.sql' }
=== dirprm/eord.prm
EXTRACT eord
USERIDALIAS src
EXTTRAIL aa
TABLE oe.*;
=== dirprm/rord.prm
REPLICAT rord
USERID ggs, PASSWORD tiger
MAP oe.head, TARGET dr.header;
MAP oe.*, TARGET dr.*;
=== source.sql
CREATE TABLE oe.head (id NUMBER PRIMARY KEY, buyer VARCHAR2(90), note VARCHAR2(90));
CREATE TABLE oe.line (qty NUMBER, item NUMBER);
=== target.sql
CREATE TABLE dr.header (id NUMBER PRIMARY KEY, buyer VARCHAR2(9), note VARCHAR2(90));
CREATE TABLE dr.line (qty NUMBER, item NUMBER);
";

const MISSING_ROW: [&str; 5] = [
    "WARNING OGG-01004  Aborted grouped transaction on 'DR.LINE', Database error 1403 (OCI Error ORA-01403: no data found, SQL <DELETE FROM \"DR\".\"LINE\" WHERE ITEM = 'PRIVATE ORA-00942'>).",
    "WARNING OGG-01003  Repositioning to rba 77 in seqno 4.",
    "WARNING OGG-01154  SQL error 1403 mapping OE.LINE to DR.LINE OCI Error ORA-01403: no data found.",
    "ERROR   OGG-01296  Error mapping from OE.LINE to DR.LINE.",
    "ERROR   OGG-01668  PROCESS ABENDING.",
];

const DISCARD: &str = "\
Oracle GoldenGate Delivery for Oracle process started, group RORD002 discard file opened: 2026-03-01 09:00:00
Current time: 2026-03-01 10:00:00

Discarded record from action ABEND on error 1403

OCI Error ORA-01403: no data found, SQL <DELETE FROM DR.LINE WHERE ITEM = 'PRIVATE'>
Aborting transaction on ./dirdat/aa beginning at seqno 4 rba 77
Problem replicating OE.LINE to DR.LINE
Record not found
Mapping problem with delete record (target format)...
*
ITEM = PRIVATE
Problem replicating PRIVATE.A to PRIVATE.B
2026-03-01 10:00:00  ERROR   OGG-00199  Table PRIVATE.C does not exist in target database.
*

Process Abending : 2026-03-01 10:00:01
";

fn report(messages: &[&str]) -> String {
    messages.iter().map(|message| format!("2026-03-01 10:00:00  {message}\n\n")).collect()
}

fn ggserr(hour: u32, file: &str, messages: &[&str]) -> String {
    let line = |message: &&str| {
        let (head, body) = message.split_at(19);
        format!(
            "2026-03-01T{hour:02}:00:00.120+0100  {head}Oracle GoldenGate Delivery for Oracle, {file}:  {body}\n"
        )
    };
    messages.iter().map(line).collect()
}

fn echo(parameters: &str, end: &str) -> String {
    format!("**  Running with the following parameters  **\n*****\n{parameters}\n{end}\n")
}

fn why(project: &Project, files: &str) -> Value {
    let text = project.run(&format!("why {files}"));
    let run = project.run(&format!("why {files} --output-format json"));
    for output in [&text.stdout, &run.stdout] {
        assert!(!output.contains("PRIVATE") && !output.contains("tiger"), "{output}");
    }
    run.expect(0, "incidents").json()
}

#[track_caller]
fn only_incident(project: &Project, log: impl AsRef<[u8]>) -> Value {
    project.write("RORD.rpt", log);
    let all = why(project, "RORD.rpt");
    assert_eq!(all["incidents"].as_array().unwrap().len(), 1, "{all:#}");
    all["incidents"][0].clone()
}

fn pick(incident: &Value, fields: &str) -> Value {
    fields.split(' ').map(|field| incident[field].clone()).collect()
}

#[test]
fn three_files_and_a_restart_tell_of_one_incident() {
    let project = Project::new(ORDERS);
    project.write("RORD0.rpt", report(&MISSING_ROW));
    project.write("RORD002.dsc", DISCARD);
    project
        .write("ggserr.log", [10, 11].map(|hour| ggserr(hour, "rord.prm", &MISSING_ROW)).concat());
    for files in ["RORD0.rpt RORD002.dsc ggserr.log", "RORD002.dsc", "RORD0.rpt", "ggserr.log"] {
        let all = why(&project, files);
        let [incident] = &all["incidents"].as_array().unwrap()[..] else { panic!("{all:#}") };
        assert_eq!(
            pick(incident, "process outcome table file line route"),
            json!([
                "RORD",
                "abended",
                "OE.LINE",
                "dirprm/rord.prm",
                4,
                ["Extract EORD", "Replicat RORD"]
            ])
        );
        assert_eq!(incident["count"], if files.contains("ggserr") { 2 } else { 1 });
        assert_eq!(incident["causes"][0]["rule"], "keyless-table");
        assert!(!incident["codes"].to_string().contains("ORA-00942"));
    }
}

#[test]
fn wrapping_line_ends_and_encoding_change_nothing() {
    let (project, log) = (Project::new(ORDERS), ggserr(10, "rord.prm", &MISSING_ROW));
    let fields = "process outcome codes table target line causes";
    let wanted = pick(&only_incident(&project, &log), fields);
    let utf16 = "\u{feff}".encode_utf16().chain(log.encode_utf16()).flat_map(u16::to_le_bytes);
    let mut variants = vec![utf16.collect(), log.replace('\n', "\r\n").into_bytes()];
    variants.push(log.replace('\n', "\r").into_bytes());
    for width in [60, 72, 80, 100, 120, 126, 132, 136] {
        let pieces = log.lines().flat_map(|line| line.as_bytes().chunks(width));
        variants.push(pieces.collect::<Vec<_>>().join(&b'\n'));
    }
    for variant in variants {
        assert_eq!(pick(&only_incident(&project, &variant), fields), wanted);
    }
}

#[test]
fn interleaved_processes_and_different_failures_stay_apart() {
    let project = Project::new(ORDERS);
    let other =
        ["ERROR   OGG-01161  Bad column index (7) specified for table HR.JOBS, max columns = 7."];
    let large = [
        "WARNING OGG-01154  SQL error 12899 mapping OE.HEAD to DR.HEADER OCI Error ORA-12899: value too large for column \"DR\".\"HEADER\".\"BUYER\" (actual: 12, maximum: 9).",
    ];
    let log = [
        ggserr(9, "rord.prm", &large),
        ggserr(10, "rord.prm", &MISSING_ROW[..3]),
        ggserr(10, "rhr.prm", &other),
        ggserr(10, "rord.prm", &MISSING_ROW[3..]),
    ];
    project.write("ggserr.log", log.concat());
    let all = why(&project, "ggserr.log");
    let incidents = all["incidents"].as_array().unwrap().iter();
    let rows = incidents
        .map(|it| json!([pick(it, "process outcome table column"), it["causes"][0]["rule"]]));
    assert_eq!(
        Value::from_iter(rows),
        json!([
            [["RORD", "abended", "OE.LINE", null], "keyless-table"],
            [["RHR", "failed", "HR.JOBS", null], null],
            [["RORD", "warned", "OE.HEAD", "BUYER"], "target-column-narrower"],
        ])
    );
    project.run("why ggserr.log").expect(0, "RHR is not in this project");
}

#[test]
fn a_target_leads_back_through_wildcards_and_renames() {
    let project = Project::new(ORDERS);
    let missing = report(&["ERROR   OGG-00199  Table DR.NEW does not exist in target database."]);
    assert_eq!(pick(&only_incident(&project, &missing), "table line"), json!(["OE.NEW", 4]));
    project.write(
        "dirprm/eord.prm",
        "EXTRACT eord\nUSERIDALIAS a\nEXTTRAIL aa\nTABLE oe.line, TARGET mid.part;",
    );
    project.write("dirprm/rord.prm", "REPLICAT rord\nUSERIDALIAS b\nMAP mid.*, TARGET dr.x_*;");
    let incident = only_incident(&project, missing.replace("NEW", "X_PART"));
    assert_eq!(pick(&incident, "table target line"), json!(["OE.LINE", "DR.X_PART", 3]));
}

#[test]
fn a_bad_colmap_is_placed_by_the_statement_that_was_just_resolved() {
    let project = Project::new(ORDERS);
    project.write("dirprm/rord.prm", "REPLICAT rord\nUSERIDALIAS b\nMAP oe.line, TARGET dr.line, COLMAP (nope = 1);\nMAP oe.head, TARGET dr.header, COLMAP (USEDEFAULTS, gone = note);");
    let error = report(&["ERROR   OGG-00919  Error in COLMAP clause."]);
    let statement = "MAP \"OE\".\"HEAD\", TARGET dr.header, COLMAP (USEDEFAULTS, gone = note);";
    let coded = report(&[&format!("INFO    OGG-06505  MAP resolved (entry oe.head): {statement}")]);
    for resolved in [coded, format!("MAP resolved (entry OE.HEAD):\n  {statement}\n")] {
        let incident = only_incident(&project, resolved + &error);
        assert_eq!(pick(&incident, "table line"), json!(["OE.HEAD", 4]));
        let causes = incident["causes"].as_array().unwrap().iter().map(|it| pick(it, "rule line"));
        assert_eq!(Value::from_iter(causes), json!([["unknown-column", 4]]));
    }
}

#[test]
fn accepted_baselined_and_ignored_findings_count() {
    let cause =
        |project| pick(&only_incident(project, report(&MISSING_ROW))["causes"][0], "rule accepted");
    let [commented, baselined, ignored] = [(); 3].map(|()| Project::new(ORDERS));
    let text = commented.read("dirprm/rord.prm");
    commented.write(
        "dirprm/rord.prm",
        text.replace("MAP oe.*", "-- gglint: ignore[keyless-table]\nMAP oe.*"),
    );
    assert_eq!(cause(&commented), json!(["keyless-table", true]));
    baselined.run("check --write-baseline");
    assert_eq!(cause(&baselined), json!(["keyless-table", true]));
    ignored.write("gglint.toml", ignored.read("gglint.toml") + "\nignore = ['keyless-table']");
    assert_eq!(cause(&ignored)[0], "keyless-table");
}

#[test]
fn without_a_finding_the_route_or_nothing_is_the_cause() {
    let project = Project::new(ORDERS);
    let log = report(&MISSING_ROW).replace("OE.LINE", "OE.HEAD").replace("DR.LINE", "DR.HEADER");
    let incident = only_incident(&project, &log);
    assert_eq!(incident["cause_found"], false);
    project.run("why RORD.rpt").expect(0, "The files do not show the cause.");
    project.write(
        "dirprm/eord.prm",
        "EXTRACT eord\nUSERIDALIAS a\nEXTTRAIL aa\nIGNOREINSERTS\nTABLE oe.*;",
    );
    let cause = &only_incident(&project, &log)["causes"][0];
    assert_eq!(pick(cause, "file line"), json!(["dirprm/eord.prm", 4]));
}

#[test]
fn threads_count_as_their_group() {
    let project = Project::new(ORDERS);
    let coordinator = report(&["ERROR   OGG-06999  A thread ended.", MISSING_ROW[4]]);
    project.write("RORD.rpt", coordinator);
    for thread in ["RORD001", "RORDA02"] {
        project.write(format!("{thread}.rpt"), report(&MISSING_ROW));
        let all = why(&project, &format!("RORD.rpt {thread}.rpt"));
        assert_eq!(all["incidents"].as_array().unwrap().len(), 1);
        assert_eq!(pick(&all["incidents"][0], "process table"), json!(["RORD", "OE.LINE"]));
    }
}

#[test]
fn warnings_are_no_failure_and_other_files_are_refused() {
    let project = Project::new(ORDERS);
    let keyless = "WARNING OGG-06439  No unique key is defined for table LINE.";
    project.write("RORD.rpt", report(&[keyless, MISSING_ROW[0], MISSING_ROW[1]]));
    assert_eq!(why(&project, "RORD.rpt")["incidents"], json!([]));
    project.run("why RORD.rpt").expect(0, "No failure is in RORD.rpt.");
    project.run("check RORD.rpt").expect(2, "gglint why");
    project.run("why source.sql").expect(2, "is not a GoldenGate report");
    project.run("why dirprm").expect(2, "is a folder");
    project.run("why gone.rpt RORD.rpt").expect(2, "gone.rpt: cannot be read");
    project.run_with_input("why -", MISSING_ROW[3]).expect(0, "dirprm/rord.prm:4");
}

#[test]
fn echoed_parameters_are_compared_however_includes_and_macros_are_echoed() {
    let project = Project::new(
        "=== lib.mac\nMACRO #copy PARAMS (#t)\nBEGIN\nMAP oe.#t, TARGET dr.#t;\nEND;\nGETTRUNCATES\n=== rord.prm\nREPLICAT rord\nUSERID ggs, PASSWORD tiger\nINCLUDE lib.mac\n#copy (a)\nHANDLECOLLISIONS\nMAP oe.b,\nTARGET dr.b;\nMAP oe.c, TARGET dr.c;",
    );
    let edits = |parameters: &str, end| {
        project.write("RORD.rpt", echo(parameters, end));
        let all = why(&project, "RORD.rpt");
        let differences = all["parameters"][0]["differences"].as_array().unwrap().iter();
        Value::from_iter(differences.map(|it| json!([it["edit"], it["in_files"]["line"]])))
    };
    let (own, whole) =
        (project.read("rord.prm").replace("tiger", "*****"), "** Run Time Messages **");
    let included = own.replace("lib.mac\n", &format!("lib.mac\n{}\n", project.read("lib.mac")));
    let expanded = included.replace("(a)\n", "(a)\nMAP oe.a, TARGET dr.a;\n");
    let noisy = own.replace("HANDLE", "\n2026-03-01 10:00:00  INFO    OGG-01815  Memory:\n    anon alloc: mmap\nCACHEMGR virtual memory values\nCACHESIZE: 2G\n\nHANDLE");
    let unlisted = own.replace("INCLUDE lib.mac", "NOLIST");
    for same in [&own, &included, &expanded, &noisy, &unlisted] {
        assert_eq!(edits(same, whole), json!([]), "{same}");
    }
    let without = expanded.replace("HANDLECOLLISIONS\n", "");
    assert_eq!(edits(&without, whole), json!([["added", 5]]));
    assert_eq!(
        edits(&without.replace("MAP oe.c", "HANDLECOLLISIONS\nMAP oe.c"), whole),
        json!([["moved", 5]])
    );
    assert_eq!(
        edits(&own.replace("ggs, PASSWORD *****", "old, PASSWORD PRIVATE"), whole),
        json!([["changed", 2]])
    );
    let start = own.split("HANDLE").next().unwrap();
    assert_eq!(edits(start, &report(&MISSING_ROW[4..])), json!([]));
}

#[test]
fn limits_are_named() {
    let project = Project::new(ORDERS);
    let failure =
        |at| report(&[&format!("ERROR   OGG-01296  Error mapping from A.T{at} to B.T{at}.")]);
    project.write("x.log", "x".repeat(70_000) + "\n" + &(0..2500).map(failure).collect::<String>());
    let run = project.run("why x.log");
    run.expect(0, "A.T2499").expect(0, "1500 older ones").expect(0, "x.log:1 is over 64 KB");
}

#[test]
fn every_code_that_a_rule_cites_can_be_looked_up() {
    let project = Project::new("");
    project.run("rule ora-1").expect(0, "applied-twice");
    project.run("rule OGG-99999").expect(2, "no entry for OGG-99999");
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/gglint-rules/src");
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let texts: String = files.filter_map(|it| std::fs::read_to_string(it.path()).ok()).collect();
    assert!(texts.contains("\"OGG-"));
    for rest in texts.split("\"OGG-").skip(1) {
        let code = format!("OGG-{}", &rest[..5]);
        assert!(gglint_report::why::CodePage::of(&code).is_some(), "add {code} to codes.txt");
    }
}

#[test]
fn later_wordings_and_failed_ddl_name_their_table() {
    let project = Project::new(ORDERS);
    for message in [
        "WARNING OGG-01154  SQL error 1403 mapping source table OE.LINE to target table DR.LINE. Database error: OCI Error ORA-01403: no data found.",
        "ERROR   OGG-00519  Fatal error executing DDL replication: error [Error code [1430], ORA-01430: column exists SQL ALTER TABLE \"DR\".\"LINE\" ADD x CHAR(9) DEFAULT 'PRIVATE'], no error handler present.",
        "ERROR   OGG-01296  Error mapping from OE.LINE to DR.LINE.\n000000: 50 52 |PRIVATE|",
    ] {
        let incident = only_incident(&project, report(&[message]));
        assert_eq!(pick(&incident, "table target line"), json!(["OE.LINE", "DR.LINE", 4]));
    }
}

#[test]
fn a_broken_foreign_key_is_traced_to_the_line_that_thins_out_the_other_table() {
    let project = Project::new(
        "=== gglint.toml\ndefs = { target = 'target.sql' }\n\
         === rord.prm\nREPLICAT rord\nUSERIDALIAS t\n\
         MAP oe.head, TARGET dr.head, FILTER (id > 9);\n\
         MAP oe.item, TARGET dr.item, FILTER (id > 9);\n\
         IGNOREDELETES\nMAP oe.line, TARGET dr.line;\n\
         === target.sql\nCREATE TABLE dr.head (id NUMBER PRIMARY KEY);\n\
         CREATE TABLE dr.item (id NUMBER PRIMARY KEY);\n\
         CREATE TABLE dr.line (id NUMBER PRIMARY KEY,\n\
         head NUMBER CONSTRAINT to_head REFERENCES dr.head (id),\n\
         item NUMBER CONSTRAINT to_item REFERENCES dr.item (id));",
    );
    for (code, table, line, words) in [
        (2291, "LINE", 3, "Only some of the parent OE.HEAD's inserts"),
        (2292, "HEAD", 5, "None of the child OE.LINE's deletes"),
    ] {
        let message = format!(
            "WARNING OGG-01154  SQL error {code} mapping OE.{table} to DR.{table} OCI Error \
             ORA-0{code}: integrity constraint (DR.TO_HEAD) violated."
        );
        let incident = only_incident(&project, report(&[&message]));
        let [cause] = &incident["causes"].as_array().unwrap()[..] else { panic!("{incident:#}") };
        assert_eq!(cause["line"], line);
        assert!(cause["message"].as_str().unwrap().starts_with(words), "{cause}");
    }
}

#[test]
fn a_broken_foreign_key_is_traced_to_a_parent_that_is_not_replicated() {
    let project = Project::new(
        "=== gglint.toml\ndefs = { target = 'target.sql' }\n\
         === eord.prm\nEXTRACT eord\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE oe.line;\n\
         === target.sql\nCREATE TABLE dr.head (id NUMBER PRIMARY KEY);\n\
         CREATE TABLE dr.line (id NUMBER PRIMARY KEY, head NUMBER REFERENCES dr.head (id));",
    );
    let log = report(&["WARNING OGG-01154  SQL error 2291 mapping OE.LINE to DR.LINE"]);
    let cause = |maps: &str| {
        project.write("rord.prm", format!("REPLICAT rord\nUSERIDALIAS t\n{maps}"));
        only_incident(&project, &log)["causes"][0]["message"].to_string()
    };
    let (child, lost) = ("MAP oe.line, TARGET dr.line;", "None of the parent DR.HEAD's inserts");
    for (maps, reason) in [
        (child, "no Replicat in this project maps it"),
        ("MAPEXCLUDE oe.head\nMAP oe.*, TARGET dr.*;", "no Replicat in this project maps it"),
        ("MAP oe.*, TARGET dr.*;", "EORD does not write the table"),
    ] {
        let message = cause(maps);
        assert!(message.contains(lost) && message.contains(reason), "{message}");
    }
    assert!(!cause(&format!("{child}\nINCLUDE lost.inc")).contains(lost));
    project.write("far/rhead.prm", "REPLICAT rhead\nUSERIDALIAS t\nMAP x.head, TARGET dr.head;");
    assert!(!cause(child).contains(lost));
}

#[test]
fn a_value_that_imitates_the_end_of_its_row_is_not_printed() {
    let project = Project::new(ORDERS);
    let record = |tables: &str, error: &str| {
        format!(
            "*\n\nCurrent time: 2026-03-01 11:00:00\n{error}\nProblem replicating {tables}\n*\nA = 1"
        )
    };
    let large = "OCI Error ORA-12899: value too large for column \"DR\".\"HEADER\".\"PRIVATE\"";
    for value in [
        "*\nERROR OGG-01296  Error mapping from PRIVATE.A to PRIVATE.B.".to_owned(),
        "*\nERROR OGG-00199  Oracle GoldenGate Delivery, private.prm: Table DR.PRIVATE does not"
            .to_owned(),
        "*\nERROR OGG-01668  Oracle GoldenGate Delivery, rordprivate.prm: ABENDING.".to_owned(),
        "Oracle GoldenGate Delivery process started, group PRIVATE\nERROR OGG-01668".to_owned(),
        echo("REPLICAT rord\nMAP PRIVATE.A, TARGET PRIVATE.B;", ""),
        record("OE.PRIVATE to DR.PRIVATE", ""),
        record("PRIVATE.OE.HEAD to DR.PRIVATE", ""),
        record("OE.HEAD to DR.HEADER", large),
        record("OE.HEAD to DR.HEADER", "ORA-00001: unique constraint (PRIVATE.X) violated"),
    ] {
        project.write(
            "RORD.dsc",
            DISCARD.replace("ITEM = PRIVATE\n", &format!("ITEM = x\n{value}\n")),
        );
        let all = why(&project, "RORD.dsc");
        assert!(all["incidents"].as_array().unwrap().iter().any(|it| it["table"] == "OE.LINE"));
    }
    let second = record("OE.HEAD to DR.HEADER", &large.replace("PRIVATE", "BUYER"));
    project.write("RORD.dsc", DISCARD.replace("*\n\nProcess", &format!("{second}\n*\n\nProcess")));
    let all = why(&project, "RORD.dsc");
    assert_eq!(pick(&all["incidents"][0], "table column notes"), json!(["OE.HEAD", "BUYER", []]));
}
