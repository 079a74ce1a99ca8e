//! The findings of every rule's bad example, with their places and fixes.

use std::fs;
use std::path::Path;

use gglint_rules::registry;
use serde_json::Value;

use super::{assert_snapshot, transcript};
use crate::common::{Project, regenerates};

/// The fields of a finding that [`describe`] shows in its own way, or leaves to the full format.
const DESCRIBED: [&str; 8] =
    ["rule", "severity", "message", "help", "file", "start", "end", "related"];

/// The place of a finding or of a related place, as `file:line:column-line:column`.
fn place(item: &Value) -> String {
    let position = |end: &str| format!("{}:{}", item[end]["line"], item[end]["column"]);
    format!("{}:{}-{}", item["file"].as_str().unwrap(), position("start"), position("end"))
}

/// Lists the exact places of a finding in JSON, and its other fields that are not empty.
fn describe(finding: &Value) -> String {
    let mut text = format!("{} {}\n", place(finding), finding["rule"].as_str().unwrap());
    for related in finding["related"].as_array().unwrap() {
        text += &format!("  related: {} {}\n", place(related), related["message"]);
    }
    for (field, value) in finding.as_object().unwrap() {
        let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        if !is_empty && !DESCRIBED.contains(&field.as_str()) {
            text += &format!("  {field}: {value}\n");
        }
    }
    text
}

#[test]
fn each_bad_example() {
    for rule in registry::all() {
        let project = Project::new(rule.bad);
        let report = project.run("check --output-format json").json();
        let findings = report["findings"].as_array().unwrap();
        let mut text = transcript(&project, "check") + "\nFrom the JSON format:\n";
        text.extend(findings.iter().map(describe));
        if findings.iter().any(|it| it["rule"] == rule.name && !it["fix"].is_null()) {
            let show_fix = format!("check --diff --unsafe-fixes --select {}", rule.name);
            text += &format!("\n{}", transcript(&project, &show_fix));
        }
        assert_snapshot("rules", rule.name, &text);
    }
}

#[test]
fn no_snapshot_outlives_its_rule() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/snapshots/rules");
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.strip_suffix(".snap").is_some_and(|rule| registry::find(rule).is_err()) {
            assert!(regenerates(), "{name} belongs to no rule; GGLINT_REGENERATE=1 deletes it");
            fs::remove_file(&path).unwrap();
        }
    }
}
