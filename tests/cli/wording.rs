//! Output shows what a reviewer needs, and says nothing untrue.

use crate::common::Project;

const REPLICAT: &str = "REPLICAT r\nUSERIDALIAS t\n";

#[test]
fn a_flag_is_shown_whatever_its_column_is_called() {
    let file = |value| {
        format!(
            "{REPLICAT}HANDLECOLLISIONS\nMAP a.t, TARGET b.t, WHERE (qc_pass = {value} AND\nuser_pass = 'zq');\n"
        )
    };
    let project =
        Project::new(&format!("=== old/r.prm\n{}=== new/r.prm\n{}", file("'N'"), file("'Y'")));
    for args in ["check new", "explain new --table a.t", "diff old new"] {
        let output = project.run(args).stdout.to_lowercase();
        assert!(output.contains("qc_pass = 'y'") && !output.contains("zq"), "{output}");
    }
    let project = Project::new(&format!("{REPLICAT}SETENV (DB_PASS = 'Y'\nMAP a.t, TARGET b.t;"));
    project.run("check").expect(1, "DB_PASS = ********");
}

#[test]
fn a_parameter_is_not_masked_for_the_password_that_the_line_above_lacks() {
    let run = |line| {
        let file = format!("REPLICAT r\nUSERID gg, PASSWORD\n{line}\nMAP a.t, TARGET b.t;");
        Project::new(&file).run("check").stdout
    };
    assert!(run("HANDLECOLLISIONS").contains("3 | HANDLECOLLISIONS"));
    assert!(!run("zq").contains("zq"));
}

#[test]
fn an_obey_is_labelled_once() {
    let files =
        format!("{REPLICAT}OBEY a.inc\n=== a.inc\nOBEY b.inc\n=== b.inc\nMAP a.t, TARGET b.t;");
    let json = Project::new(&files).run("check --output-format json").json();
    assert_eq!(json["findings"][0]["related"].as_array().unwrap().len(), 1);
}

#[test]
fn an_annotation_ends_with_its_help() {
    let tables = "CREATE TABLE a.x (n INT);\nCREATE TABLE a.y (n INT);";
    let files = format!("EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.*;\n=== s.sql\n{tables}");
    let run = Project::new(&files).run("check --output-format github");
    run.expect(1, "1 more table: A.Y. Add a primary key").expect(1, "and makes the edits.\n");
}

#[test]
fn a_disabled_key_is_not_called_missing() {
    let tables = "CREATE TABLE a.t (n INT PRIMARY KEY DISABLE);\n\
                  CREATE TABLE b.t (n INT PRIMARY KEY DISABLE, extra INT);";
    let map = "MAP a.t, TARGET b.t, FILTER (@RANGE (1, 1));";
    let run = Project::new(&format!("{REPLICAT}{map}\n=== s.sql\n{tables}")).run("check");
    run.expect(1, "A.T has no usable key for @RANGE").expect(1, "B.T has no usable key");
    assert!(!run.stdout.contains("has no key"), "{}", run.stdout);
}

#[test]
fn a_format_that_proves_no_fix_calls_none_safe() {
    let project = Project::new(&format!("{REPLICAT}HANDLECOLLISIONS\nMAP a.t, TARGET b.t;\n"));
    project.run("check").expect(1, "1 finding has a safe fix");
    project.run("check --output-format sarif").expect(1, "1 finding may have a fix");
}
