//! Baselines.

use crate::check::{MAP, OPEN_SCOPE, SCHEMA, replicat};
use crate::common::Project;

const FILE: &str = "gglint-baseline.jsonl";
const WILDCARD: &str = "MAP shop.*, TARGET dr.*;";

/// The project that baseline-1.jsonl and baseline-2.jsonl were written for.
fn project() -> Project {
    let project = Project::new(&(replicat("r1", WILDCARD) + SCHEMA + "=== gglint.toml\n"));
    project.write("hr/on.inc", "HANDLECOLLISIONS\n");
    project.write("hr/r2.prm", replicat("r2", "INCLUDE on.inc\nMAP hr.jobs, TARGET dr.jobs;"));
    project.write(
        "hr/r3.prm",
        "REPLICAT r3\nUSERID gg, PASSWORD sesame\nINCLUDE on.inc\nMAP hr.pay, TARGET dr.pay;\n",
    );
    project
}

fn accepted(project: Project) -> Project {
    project.run("check --write-baseline").expect(0, "nothing to report");
    project
}

#[test]
fn format_1_is_read_and_upgraded() {
    let stored = include_str!("baseline-1.jsonl").replace("\r\n", "\n");
    let project = project();
    project.run("check").expect(1, "5 warnings");
    project.write(FILE, &stored);
    project.run("check").expect(0, "5 findings are in the baseline");
    project.run("check --no-baseline").expect(1, "5 warnings");
    project.write(FILE, format!("\u{feff}{}", stored.replace('\n', "\r\n\r\n")));
    project.run("check").expect(0, "5 findings are in the baseline");
    project.run("check --prune-baseline").expect(0, "5 findings are in the baseline");
    assert_eq!(project.read(FILE), include_str!("baseline-2.jsonl").replace("\r\n", "\n"));
}

#[test]
fn format_2_is_read_and_written() {
    let stored = include_str!("baseline-2.jsonl").replace("\r\n", "\n");
    assert_eq!(accepted(project()).read(FILE), stored);
    let project = project();
    project.write(FILE, &stored);
    project.run("check").expect(0, "5 findings are in the baseline");
}

/// Release 0.1.0 wrote this baseline, with secrets that it did not know to mask.
#[test]
fn format_1_holds_where_masks_have_changed_and_loses_its_secrets() {
    let project = Project::new(
        "REPLICAT r1
-- USERID old, PASSWORD sesame0
USERID gg, PASSWORD sesame1
SETENV ORAPWD sesame2
SETENV (VAULT_TOKEN = 'sesame3') sesame4
, API_TOKEN=sesame5 PASSWORD sesame6
MAP shop.item, TARGET dr.item;
, WHERE (x_pass = 1)
MAP shop.a, TARGET dr.a; export X_KEY=sesame7
MAP shop.b, TARGET dr.b; password z
MAP shop.c, TARGET dr.c; 1 password two words
",
    );
    project.write("r2.prm", replicat("r2", "MAP hr.jobs, TARGET dr.jobs;"));
    project.write(FILE, include_str!("baseline-1-masks.jsonl"));
    // The commented-out login is the one finding that 0.1.0 did not have.
    assert_eq!(project.findings(""), ["r1.prm:2 clear-text-password"]);
    project.run("check --prune-baseline r2.prm");
    assert!(!project.read(FILE).contains("SESAME7"));
    assert_eq!(project.findings(""), ["r1.prm:2 clear-text-password"]);
    project.run("check --prune-baseline");
    assert!(!project.read(FILE).contains("SESAME2"));
    assert_eq!(project.findings(""), ["r1.prm:2 clear-text-password"]);
}

#[test]
fn a_finding_that_got_worse_is_new_until_it_is_undone() {
    let login = |rest| format!("REPLICAT r1\nUSERID gg, PASSWORD {rest}\n{MAP}\n");
    let (mild, worse) = (login("AACAAAB, ENCRYPTKEY DEFAULT"), login("sesame"));
    let project = accepted(Project::new(&mild));
    project.write("r1.prm", &worse);
    project
        .run("check --prune-baseline")
        .expect(1, "New since the baseline: a severity above info");
    project.write("r1.prm", &mild);
    project.run("check").expect(0, "1 finding is in the baseline");

    let project = accepted(Project::new(&worse));
    project.write("r1.prm", &mild);
    project.run("check --prune-baseline").expect(0, "1 finding is in the baseline");
    project.write("r1.prm", &worse);
    project.run("check").expect(1, "clear-text-password");
}

#[test]
fn a_further_column_is_new() {
    let schema = |a, b| {
        format!(
            "CREATE TABLE shop.item (id NUMBER PRIMARY KEY, a CHAR(9), b CHAR(9));
             CREATE TABLE dr.item (id NUMBER PRIMARY KEY, a CHAR({a}), b CHAR({b}));"
        )
    };
    let project = Project::new(&replicat("r1", MAP));
    project.write("schema.sql", schema(5, 9));
    let project = accepted(project);
    for (a, b, new) in [(5, 5, "B"), (2, 9, "A")] {
        project.write("schema.sql", schema(a, b));
        project.run("check").expect(1, &format!("New since the baseline: {new} ("));
    }
}

#[test]
fn a_scope_that_got_wider_is_new_with_or_without_definitions() {
    let pay = "MAP shop.pay, TARGET dr.pay;";
    for switch in ["HANDLECOLLISIONS", "REPERROR (DEFAULT, DISCARD)", "REPERROR (1, EXCEPTION)"] {
        let all = format!("{switch}\n{WILDCARD}");
        let less = |exclude| format!("MAPEXCLUDE {exclude}\n{all}");
        for (old, new, added) in [
            (less("shop.pay"), all.clone(), Some("SHOP.PAY")),
            (less("*.tmp*"), less("*.tmp1*"), Some("*.TMP*")),
            (format!("{pay}\n{all}"), all.clone(), Some("SHOP.PAY")),
            (format!("{switch}\n{MAP}"), format!("{switch}\n{MAP}\n{WILDCARD}"), Some("SHOP.*")),
            (less("shop.pay"), less("shop.p*"), None),
            (less("hr.pay"), all.clone(), None),
            (all.clone(), less("shop.pay"), None),
            (format!("{switch}\n{pay}\n{WILDCARD}"), all.clone(), None),
        ] {
            for schema in ["", "=== schema.sql\nCREATE TABLE shop.item (id NUMBER PRIMARY KEY);"] {
                let project = accepted(Project::new(&(replicat("r1", &old) + schema)));
                project.add(&replicat("r1", &new));
                let run = project.run("check --output-format concise");
                match added {
                    Some(name) => run.expect(1, &format!("New since the baseline: {name}")),
                    None => run.expect(0, "nothing to report"),
                };
            }
        }
    }
}

#[test]
fn it_holds_for_one_file_and_from_any_folder() {
    let project = accepted(project());
    for path in ["r1.prm", "hr/r2.prm", "hr/on.inc"] {
        project.run(&format!("check {path}")).expect(0, "in the baseline");
    }
    crate::common::Run::of(project.command("check").current_dir(project.path("hr")))
        .expect(0, "in the baseline");
}

#[test]
fn it_survives_moved_lines_and_reformatting() {
    let body = format!("REPERROR (DEFAULT, IGNORE)\n{OPEN_SCOPE}\nMAP shop.a, TARGET dr.a;");
    let project = accepted(Project::new(&(replicat("r1", &body) + SCHEMA)));
    let before = project.read(FILE);
    project.write("on.inc", "\thandlecollisions -- moved\r\n");
    let body = "\r\n  reperror ( default &\r\n ignore )\r\nINCLUDE on.inc\r\n\
                map SHOP.A\r\n  target dr.a;\r\n";
    project.add(&replicat("r1", &format!("{body}{MAP}")));
    project.run("check").expect(0, "nothing to report");
    assert_eq!(accepted(project).read(FILE), before);
}

#[test]
fn a_new_table_under_an_old_wildcard_is_new() {
    let project = accepted(project());
    project.add(&format!("{SCHEMA}CREATE TABLE shop.c (x NUMBER);"));
    assert_eq!(project.findings(""), ["r1.prm:3 keyless-table SHOP.C"]);
}

#[test]
fn a_new_map_under_an_old_scope_is_new() {
    for (map, table) in
        [("hr.new, TARGET dr.new", "HR.NEW"), ("hr.jobs, TARGET audit.jobs", "HR.JOBS")]
    {
        let project = accepted(project());
        project.write("hr/r2.prm", format!("{}MAP {map};\n", project.read("hr/r2.prm")));
        project.run("check").expect(1, &format!("New since the baseline: {table}\n"));
    }
}

#[test]
fn a_second_finding_like_an_old_one_is_new() {
    let project = accepted(Project::new(&replicat("r1", &format!("NOSUCH\nNOSUCH\n{MAP}"))));
    assert!(project.read(FILE).contains(r#""count":2"#));
    project.add(&replicat("r1", &format!("NOSUCH\nNOSUCH\nNOSUCH\n{MAP}")));
    assert_eq!(project.findings(""), ["r1.prm:5 unknown-parameter"]);
}

#[test]
fn a_partial_run_keeps_the_other_entries() {
    let project = accepted(project());
    let before = project.read(FILE);
    for action in ["--write-baseline", "--prune-baseline"] {
        for part in
            ["r1.prm", "hr/r2.prm", "hr/on.inc", "--select keyless-table", "--ignore keyless-*"]
        {
            project.run(&format!("check {action} {part}")).expect(0, "nothing to report");
            assert_eq!(project.read(FILE), before, "{action} {part}");
        }
    }
}

#[test]
fn pruning_removes_what_is_gone_and_adds_nothing() {
    let project = accepted(project());
    project.add(&replicat("r1", "NOSUCH\nMAP shop.item, TARGET dr.item;"));
    std::fs::remove_file(project.path("hr/r3.prm")).unwrap();
    project.run("check").expect(1, "--prune-baseline");
    project.run("check --prune-baseline").expect(1, "NOSUCH");
    let pruned = project.read(FILE);
    assert!(pruned.lines().count() == 2 && pruned.contains("HR.JOBS"), "{pruned}");
}

#[test]
fn an_option_or_a_setting_names_another_file() {
    let project = project();
    project.write("ci/.keep", "");
    project.run("check --baseline ci/old.jsonl").expect(2, "there is no such baseline");
    project.run("check --baseline ci/old.jsonl --write-baseline").expect(0, "ci/old.jsonl");
    assert!(project.read("ci/old.jsonl").contains(r#""file":"../r1.prm""#));
    project.run("check").expect(1, "5 warnings");
    project.write("gglint.toml", "baseline = 'ci/old.jsonl'");
    project.run("check").expect(0, "in the baseline");
}

#[test]
fn a_bad_file_is_an_error_and_is_not_overwritten() {
    let project = project();
    for (text, message) in [
        ("{\"gglint-baseline\":3}\n", ":1: this baseline has format 3"),
        ("{\"gglint-baseline\":1}\n<<<<<<< HEAD\n", ":2: this line is not a baseline entry"),
        ("REPLICAT r1\n", ":1: this file is not a gglint baseline"),
    ] {
        project.write(FILE, text);
        project.run("check").expect(2, message).expect(2, "5 warnings");
        project.run("check --write-baseline").expect(2, message);
        assert_eq!(project.read(FILE), text);
    }
}
