//! A finding hides another only while it is reported.

use crate::common::Project;

const REPLICAT: &str = "REPLICAT r\nUSERIDALIAS t\n";

fn rules(project: &Project, args: &str) -> Vec<String> {
    let findings = project.findings(args);
    findings.iter().map(|finding| finding.split(' ').nth(1).unwrap().to_owned()).collect()
}

/// A Replicat, its source table and its target table.
fn mapped(map: &str, source: &str, target: &str) -> String {
    format!(
        "{REPLICAT}{map};\n=== s.sql\nCREATE TABLE a.t (id INT PRIMARY KEY, {source});\n\
         CREATE TABLE b.t ({target});\n"
    )
}

#[test]
fn a_rule_that_is_ignored_or_left_out_hides_no_other() {
    let map = |options: &str| format!("MAP a.t, TARGET b.t{options}");
    let key_only = "n INT, SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS";
    let extract = "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t, KEYCOLS (id);\n";
    let on = |release: &str| format!("\n=== gglint.toml\nrelease = '{release}'\n");
    for (greater, lesser, files) in [
        (
            "classic-architecture",
            "accessrule-open",
            format!("=== mgr.prm\nPORT 7809\nACCESSRULE, PROG *, IPADDR *, ALLOW{}", on("23")),
        ),
        (
            "wrong-process",
            "invalid-argument",
            format!("{REPLICAT}EOFDELAY 1\nWARNLONGTRANS\n{};", map("")),
        ),
        (
            "target-key-not-sent",
            "keyless-table",
            mapped(&map(""), "n INT", "id INT, n INT, extra INT"),
        ),
        ("keyless-lob-table", "keyless-table", mapped(&map(""), "n CLOB", "id INT, n CLOB")),
        (
            "target-key-not-sent",
            "target-column-unmapped",
            mapped(&map(""), "n INT", "id INT, n INT, extra INT PRIMARY KEY"),
        ),
        (
            "unknown-column",
            "target-column-unmapped",
            mapped(
                &map(", COLMAP (USEDEFAULTS, extar = 1)"),
                "n INT",
                "id INT PRIMARY KEY, n INT, extra INT NOT NULL",
            ),
        ),
        (
            "unknown-column",
            "double-quoted-literal",
            mapped(&map(", WHERE (n = \"Y\")"), "n CHAR", "id INT PRIMARY KEY, n CHAR"),
        ),
        (
            "range-not-on-key",
            "filter-column-not-logged",
            mapped(&map(", FILTER (@RANGE (1, 1, n))"), key_only, "id INT PRIMARY KEY, n INT"),
        ),
        ("keyless-table", "keycols-mismatch", mapped(&map(""), "n INT", "id INT, n INT") + extract),
        (
            "target-wildcard-repeats",
            "target-table-missing",
            mapped("MAP a.t*, TARGET b.t*", "n INT", "id INT PRIMARY KEY, n INT"),
        ),
        (
            "include-not-found",
            "handlecollisions-enabled",
            format!("{REPLICAT}HANDLECOLLISIONS\nINCLUDE lost.inc\n{};", map("")),
        ),
    ] {
        let project = Project::new(&files);
        assert_eq!(rules(&project, ""), [greater], "{files}");
        assert_eq!(rules(&project, &format!("--select {lesser}")), [lesser], "{files}");
        let rest = rules(&project, &format!("--ignore {greater}"));
        assert!(rest.iter().any(|rule| rule == lesser), "{rest:?} in {files}");
    }
}

fn with_unmapped_key(above: &str) -> Project {
    Project::new(&mapped(
        &format!("{above}MAP a.t, TARGET b.t"),
        "n INT",
        "id INT, n INT, extra INT",
    ))
}

#[test]
fn a_finding_that_is_accepted_or_made_milder_hides_no_other() {
    let project = with_unmapped_key("-- gglint: ignore[target-key-not-sent] known\n");
    assert_eq!(rules(&project, ""), ["keyless-table"]);

    let project = with_unmapped_key("");
    project.write("gglint.toml", "[severity]\ntarget-key-not-sent = 'info'\n");
    assert_eq!(rules(&project, ""), ["keyless-table", "target-key-not-sent"]);

    project.write("gglint.toml", "");
    project.run("check --write-baseline --select target-key-not-sent");
    assert_eq!(rules(&project, ""), ["keyless-table"]);
    project.run("check --write-baseline");
    assert_eq!(rules(&project, ""), [""; 0]);
}

#[test]
fn accepting_a_keyless_lob_table_accepts_that_it_is_keyless() {
    let map = "-- gglint: ignore[keyless-lob-table] ID is unique\nMAP a.t, TARGET b.t";
    assert_eq!(rules(&Project::new(&mapped(map, "n CLOB", "id INT, n CLOB")), ""), [""; 0]);
}

#[test]
fn a_version_1_baseline_hides_what_it_hid() {
    let project = with_unmapped_key("");
    let lines = [
        r#"{"gglint-baseline":1}"#,
        r#"{"file":"r.prm","rule":"target-key-not-sent","text":"A.T","table":"A.T"}"#,
    ];
    project.write("gglint-baseline.jsonl", lines.join("\n"));
    assert_eq!(rules(&project, ""), [""; 0]);
    project.run("check --write-baseline");
    assert_eq!(rules(&project, ""), [""; 0]);
}

#[test]
fn of_two_rules_for_one_place_the_other_reports_when_one_is_ignored() {
    let open = format!("{REPLICAT}HANDLECOLLISIONS\nMAP a.t, TARGET b.t;\n");
    let extract = "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE x.a.t;\nTABLE y.c.u;\n";
    for (first, second, files) in [
        ("handlecollisions-unbounded", "handlecollisions-enabled", open.clone()),
        (
            "handlecollisions-enabled",
            "handlecollisions-unbounded",
            format!("=== r.prm.j2\n{open}{{{{ more }}}}"),
        ),
        (
            "container-mismatch",
            "mapped-not-captured",
            format!(
                "{REPLICAT}SOURCECATALOG x\nMAP a.t, TARGET b.t;\nMAP c.u, TARGET b.u;\n{extract}"
            ),
        ),
    ] {
        let project = Project::new(&files);
        assert_eq!(rules(&project, ""), [first]);
        assert_eq!(rules(&project, &format!("--ignore {first}")), [second]);
    }
}
