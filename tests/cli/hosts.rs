//! Payloads and scripts, through each command.

use crate::common::Project;

const LINES: &str = "REPLICAT r\nUSERIDALIAS t\nHANDLECOLLISIONS\nMAP a.t, TARGET b.t;\n";

fn payload(lines: &str) -> String {
    serde_json::json!({"config": lines.lines().collect::<Vec<_>>()}).to_string()
}

#[test]
fn a_payload_is_the_same_process_as_its_parameter_file() {
    let project = Project::new(&format!("=== a/r.prm\n{LINES}=== b/r.json\n{}", payload(LINES)));
    project.run("diff a/r.prm b/r.json").expect(0, "");
    for step in ["init", "add -A", "commit -m old"] {
        project.git(step);
    }
    project.write("b/r.json", payload(&LINES.replace("b.t", "b.u")));
    project.run("diff --base HEAD b/r.json").expect(1, "B.U");
}

#[test]
fn an_include_is_found_in_another_script_whose_secrets_stay_masked() {
    let project = Project::new(&format!(
        "=== r.json\n{}\n=== inc.sh\ncurl -u admin:SESAME h/config/files/c.inc -d '{}'\n",
        payload("REPLICAT r\nUSERIDALIAS t\nINCLUDE c.inc\nMAP a.t, TARGET b.t;"),
        r#"{"lines": ["HANDLECOLLISIONS"]}"#
    ));
    let run = project.run("check");
    assert!(run.expect(1, "--> inc.sh:1").stdout.contains("handlecollisions-unbounded"));
    assert!(!run.stdout.contains("SESAME"), "{}", run.stdout);
}

#[test]
fn a_broken_payload_is_named_and_other_json_is_not() {
    let project = Project::new(&format!(
        "=== r.prm\n{LINES}=== package.json\n{{oops\n=== b.json\n{{\"config\": [\"REPLICAT b\", oops\n"
    ));
    let run = project.run("check");
    assert!(!run.expect(1, "the parameters at b.json:1").stdout.contains("package.json"));
    project.run("check b.json").expect(2, "not valid");
    project.run("check --force-exclude package.json").expect(0, "");
}
