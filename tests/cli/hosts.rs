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

#[test]
fn an_excerpt_shows_no_argument_or_value_of_a_script() {
    let project = Project::new(&format!(
        "=== a.sh\nP=SESAME; send admin SESAME '{}' SESAME\n./load SESAME\n\
         echo 'REPLICAT s' > s.prm; echo 'USERIDALIAS t' >> s.prm\n\
         echo \"HANDLECOLLISIONS -- $(get SESAME) ${{P:-SESAME}}\" >> s.prm # SESAME\n\
         echo 'MAP a.u, TARGET b.u;' >> s.prm\ntables SESAME >> s.prm\n",
        payload(LINES)
    ));
    for command in ["check", "check --diff --unsafe-fixes", "check --output-format sarif"] {
        let run = project.run(command);
        assert!(!(run.stdout + &run.stderr).contains("SESAME"), "{command}");
    }
    project.run("check").expect(1, "echo 'MAP a.u, TARGET b.u;' >> s.prm");
}

#[test]
fn a_postman_body_may_start_with_a_comment() {
    let body = payload(LINES).replacen('{', "// add it\n{ /* the text */\n", 1);
    let collection = serde_json::json!({"item": [{"request": {"body": {"raw": body}}}]});
    let project = Project::new(&format!("=== c.json\n{collection}"));
    assert_eq!(project.findings(""), ["c.json:1 handlecollisions-unbounded"]);
}

#[test]
fn flows_name_one_process_of_a_script() {
    let extract = |name: &str| {
        format!(
            "cat > {name}.prm <<E\nEXTRACT {name}\nUSERIDALIAS {name}\nEXTTRAIL ./dirdat/{name}\n\
             TABLE a.t;\nTABLE a.{name};\nE\n"
        )
    };
    let replicat = "cat > r.prm <<E\nREPLICAT r\nUSERIDALIAS t\nMAP a.t, TARGET b.t;\nE\n";
    let project = Project::new(&format!("=== a.sh\n{}{}{replicat}", extract("ea"), extract("eb")));
    let run = project.run("check");
    run.expect(0, "No feeder is known for a.sh:16,").expect(0, "to = [\"a.sh#r\"]");
    project.write("gglint.toml", &run.stdout[run.stdout.find("  [[flows]]\n").unwrap()..]);
    assert_eq!(project.findings(""), ["a.sh:6 captured-not-applied A.EA"]);
}

#[test]
fn a_named_script_without_parameters_is_not_read_as_a_parameter_file() {
    let project = Project::new(
        "=== a.sh\n#!/bin/sh\nlogin SESAME\nggsci <<E\ndblogin useridalias s\nadd extract e, tranlog\nE\n",
    );
    assert!(!project.run("check a.sh").expect(2, "holds no GoldenGate").stdout.contains("SESAME"));
}

#[test]
fn a_process_that_could_not_be_read_may_apply_a_captured_table() {
    let project = Project::new(
        "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t;\nTABLE a.u;\n\
         === r.prm\nREPLICAT r\nUSERIDALIAS t\nMAP a.t, TARGET b.t;\n",
    );
    assert_eq!(project.findings(""), ["e.prm:5 captured-not-applied A.U"]);
    project.write(
        "deploy.sh",
        "body=$(jq -n '{config: [\"REPLICAT s\", \"USERIDALIAS t\", \"MAP a.u, TARGET b.u;\"]}')\n\
         curl -d \"$body\" \"$OGG/services/v2/replicats/S\"\n",
    );
    project.run("check").expect(0, "deploy.sh");
    assert_eq!(project.findings("e.prm"), [""; 0]);
    project.run("check e.prm").expect(0, "Not checked: the parameters at deploy.sh");
}
