//! Impacts in `gglint check`, and `gglint report`. `.ci/report` tests the HTML in a browser.

use crate::common::Project;

const EXTRACT: &str = "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\n";
const PUMP: &str = "=== p.prm\nEXTRACT p\nRMTHOST h, MGRPORT 7809\nRMTTRAIL bb\n";
const REPLICAT: &str = "=== r.prm\nREPLICAT r\nUSERIDALIAS t\n";
const FLOWS: &str = "=== gglint.toml\n[[flows]]\nfrom = 'e.prm'\nto = 'p.prm'\n\
                     [[flows]]\nfrom = 'p.prm'\nto = 'r.prm'\n";

/// Each table of the report as `TABLE impact rule…`.
fn ranked(project: &Project, args: &str) -> Vec<String> {
    let report = project.run(&format!("report --output-format json {args}")).json();
    let line = |table: &serde_json::Value| {
        let words = [&table["table"], &table["impact"]].into_iter();
        let words = words.chain(table["rules"].as_array().unwrap());
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    report["tables"].as_array().unwrap().iter().map(line).collect()
}

fn impacts(project: &Project) -> Vec<String> {
    let found = project.run("check --output-format json").json();
    let findings = found["findings"].as_array().unwrap().iter();
    findings.map(|it| format!("{} {}", it["rule"], it["impact"]).replace('"', "")).collect()
}

#[test]
fn an_impact_follows_the_facts_and_not_the_configured_severity() {
    let project = Project::new(&format!(
        "{REPLICAT}_SECRETSWITCH\nHANDLECOLLISIONS\nMAP a.t, TARGET b.t;\nMAP a.t, TARGET b.t;\n\
         === gglint.toml\n[severity]\nhandlecollisions-unbounded = 'info'"
    ));
    assert_eq!(
        impacts(&project),
        [
            "unknown-parameter upkeep",
            "handlecollisions-unbounded risks-data",
            "shadowed-mapping upkeep"
        ]
    );
    for format in ["full", "concise", "sarif", "github", "gitlab", "junit"] {
        let output = project.run(&format!("check --output-format {format}")).stdout;
        assert!(output.contains("risks-data"), "{format}");
    }
}

#[test]
fn text_tells_a_fault_once_for_its_route_through_a_rename() {
    let project = Project::new(&format!(
        "{EXTRACT}TABLE a.t;\n{PUMP}TABLE a.t, TARGET m.u;\n{REPLICAT}MAP m.u, TARGET b.u;\n{FLOWS}\
         === s.sql\nCREATE TABLE a.t (x NUMBER);\nCREATE TABLE b.u (x NUMBER);"
    ));
    let run = project.run("check --output-format concise");
    assert_eq!(run.stdout.matches("[keyless-table]").count(), 1, "{}", run.stdout);
    run.expect(1, "r.prm:3");
    assert!(project.findings("").len() > 1);
    assert_eq!(ranked(&project, ""), ["A.T risks-data keyless-table"]);
}

#[test]
fn one_name_on_two_routes_is_told_for_each() {
    let project = Project::new(&format!(
        "{EXTRACT}TABLE a.t;\n=== f.prm\nEXTRACT f\nUSERIDALIAS other\nEXTTRAIL cc\nTABLE a.t;\n\
         === s.sql\nCREATE TABLE a.t (x NUMBER);"
    ));
    assert_eq!(project.run("check").stdout.matches("[keyless-table]").count(), 2);
}

#[test]
fn a_scope_counts_for_each_source_table_through_a_rename_and_a_wildcard() {
    let project = Project::new(&format!(
        "{EXTRACT}TABLE a.before;\nTABLE a.one;\nTABLE a.two;\nTABLE z.lost;\n\
         {PUMP}TABLE a.*, TARGET m.*;\n\
         {REPLICAT}MAP m.before, TARGET b.before;\nHANDLECOLLISIONS\nMAP m.*, TARGET b.*;\n{FLOWS}"
    ));
    let scope = |table| format!("{table} risks-data handlecollisions-unbounded");
    let lost = "Z.LOST loses-data captured-not-applied".to_owned();
    assert_eq!(ranked(&project, ""), [lost, scope("A.ONE"), scope("A.TWO")]);
    assert_eq!(ranked(&project, "--table a.t*"), [scope("A.TWO")]);
    project.run("report --table a.before").expect(0, "none has an open finding");
    project.run("report --table m.*").expect(2, "selects no source table");
}

#[test]
fn lost_truncates_count_only_for_the_tables_that_have_them() {
    let project = Project::new(&format!(
        "{EXTRACT}TABLE a.kept;\nGETTRUNCATES\nTABLE a.emptied;\n{REPLICAT}MAP a.*, TARGET b.*;"
    ));
    assert_eq!(ranked(&project, ""), ["A.EMPTIED loses-data truncates-one-sided"]);
}

#[test]
fn a_finding_in_a_shared_include_counts_for_the_tables_of_every_includer() {
    let replicat = |name| {
        format!(
            "=== {name}.prm\nREPLICAT {name}\nUSERIDALIAS {name}\nINCLUDE on.inc\nMAP {name}.t, TARGET b.t;\n"
        )
    };
    let project =
        Project::new(&format!("{}{}=== on.inc\nHANDLECOLLISIONS", replicat("r"), replicat("s")));
    assert_eq!(
        ranked(&project, ""),
        ["R.T risks-data handlecollisions-unbounded", "S.T risks-data handlecollisions-unbounded"]
    );
}

#[test]
fn accepted_findings_stand_apart_with_their_reasons() {
    let project = Project::new(&format!(
        "{EXTRACT}-- gglint: ignore[keyless-table] for a.t until 2999-02-01: only inserts,\n\
         -- says the owner.\nTABLE a.t;\nTABLE a.u;\nTABLE a.v;\n=== s.sql\n\
         CREATE TABLE a.t (x NUMBER);\nCREATE TABLE a.u (x NUMBER);\nCREATE TABLE a.v (x NUMBER);\n\
         === gglint.toml\nignore = ['shadowed-mapping']\n\
         [[accept]]\nrule = 'keyless-table'\ntables = 'a.u'\nreason = 'A log'"
    ));
    assert_eq!(ranked(&project, ""), ["A.V risks-data keyless-table"]);
    project.run("check --write-baseline");
    assert!(ranked(&project, "").is_empty());
    assert_eq!(ranked(&project, "--no-baseline").len(), 1);
    let report = project.run("report --output-format json").json();
    let accepted = report["accepted"].as_array().unwrap().iter();
    let accepted = accepted.map(|it| {
        format!("{} {} {} {}", it["tables"], it["accepted_by"], it["reason"], it["until"])
    });
    assert_eq!(
        accepted.collect::<Vec<_>>(),
        [
            r#"["A.T"] "comment" "only inserts, says the owner." "2999-02-01""#,
            r#"["A.U"] "configuration" "A log" null"#,
            r#"["A.V"] "baseline" null null"#,
        ]
    );
    project.run("report").expect(0, "1 rule is turned off in the configuration: shadowed-mapping.");
}

#[test]
fn each_environment_has_its_own_findings_and_routes() {
    let project = Project::new(
        "=== r.prm.j2\nREPLICAT r\nUSERIDALIAS t\n{% if reload %}\nHANDLECOLLISIONS\n{% endif %}\n\
         MAP {{ schema }}.t, TARGET b.t;\n=== prod.yml\nreload: true\nschema: a\n\
         === test.yml\nreload: false\nschema: qa\n=== gglint.toml\n\
         [environments.prod]\nvars = ['prod.yml']\n[environments.test]\nvars = ['test.yml']",
    );
    assert_eq!(ranked(&project, ""), ["A.T risks-data handlecollisions-unbounded"]);
    project.run("report").expect(0, "[in prod]").expect(0, "Route: prod: R > B.T");
}

#[test]
fn no_format_shows_a_secret_or_runs_users_text() {
    let project = Project::new(
        "=== r.prm\nREPLICAT r\nUSERID gg, PASSWORD hunter22\n\
         -- gglint: ignore[handlecollisions-unbounded] as agreed\n-- USERID old, PASSWORD hunter33\n\
         HANDLECOLLISIONS\nMAP a.t, TARGET b.t;\n\
         MAP \"=cmd\".\"<img src=x>\u{202E}\", TARGET b.u, HANDLECOLLISIONS;\n",
    );
    for format in ["text", "html", "csv", "json"] {
        let run = project.run(&format!("report --output-format {format}"));
        run.expect(0, "clear-text-password").expect(0, "as agreed");
        assert!(!run.stdout.contains("hunter") && !run.stdout.contains('\u{202E}'), "{format}");
    }
    let csv = project.run("report --output-format csv").stdout;
    assert!(csv.contains(",'=cmd.") && !csv.contains(",=cmd"), "{csv}");
    assert!(!project.run("report --output-format html").stdout.contains("<img"));
}

#[test]
fn a_run_that_read_nothing_gives_no_report() {
    let run = Project::new("=== notes.txt\nnothing").run("report");
    assert_eq!((run.status, &*run.stdout), (2, ""));
}

#[test]
fn a_wrong_container_counts_for_the_tables_that_are_lost() {
    let lost = |table| format!("X.A.{table} loses-data container-mismatch");
    for maps in [
        "MAP a.*, TARGET b.*;",
        "MAP a.t, TARGET b.t;\nMAP a.u, TARGET b.u;",
        "MAP y.a.t, TARGET b.t;\nMAP z.a.u, TARGET b.u;",
    ] {
        let project = Project::new(&format!(
            "{EXTRACT}TABLE x.a.t;\nTABLE x.a.u;\n{PUMP}TABLE x.a.*;\n{REPLICAT}{maps}\n{FLOWS}"
        ));
        assert_eq!(ranked(&project, ""), [lost("T"), lost("U")], "{maps}");
        assert_eq!(ranked(&project, "--table x.a.u"), [lost("U")], "{maps}");
        project.run("report").expect(0, "Of 2 source tables");
    }
}

#[test]
fn a_risk_inside_a_statement_counts_for_its_tables() {
    let project = Project::new(&format!(
        "{REPLICAT}MAP a.t, TARGET b.t, _ALLOWPKMISSINGROWCOLLISIONS;\nMAP a.u, TARGET b.u;"
    ));
    assert_eq!(ranked(&project, ""), ["A.T risks-data missing-key-updates-skipped"]);
    for args in ["", "--table a.u"] {
        let report = project.run(&format!("report --output-format json {args}")).json();
        assert!(!report["other_findings"].to_string().contains("missing-key"), "{report:#}");
    }
}

#[test]
fn a_loop_counts_for_the_tables_that_go_round() {
    let site = |name: &str, own: &str| {
        format!(
            "=== {name}/e{name}.prm\nEXTRACT e{name}\nUSERIDALIAS {name}\nEXTTRAIL {name}{name}\n\
             TABLE s.t;\nTABLE s.u;\n{own}\n\
             === {name}/r{name}.prm\nREPLICAT r{name}\nUSERIDALIAS {name}\n\
             MAP s.t, TARGET s.t;\nMAP s.u, TARGET s.u;\nMAPEXCLUDE s.own\n"
        )
    };
    let flows = "=== gglint.toml\n[[flows]]\nfrom = 'a/ea.prm'\nto = 'b/rb.prm'\n\
                 [[flows]]\nfrom = 'b/eb.prm'\nto = 'a/ra.prm'\n";
    let project = Project::new(&(site("a", "TABLE s.own;") + &site("b", "") + flows));
    let looping = ["S.T", "S.U"].map(|table| format!("{table} loses-data replication-loop"));
    assert_eq!(ranked(&project, ""), looping);
}

#[test]
fn a_filter_is_named_once_for_all_operations() {
    let project =
        Project::new(&format!("{REPLICAT}HANDLECOLLISIONS\nMAP a.t, TARGET b.t, FILTER (n > 1);"));
    assert_eq!(project.run("report").stdout.matches("FILTER at").count(), 1);
}
