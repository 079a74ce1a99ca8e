//! Runs tests/cases. Its README gives the format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use crate::common::Project;
use crate::formats::FORMATS;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    #[serde(rename = "source")]
    _source: Option<String>,
    expect: Vec<Expected>,
    never_printed: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    at: String,
    rule: String,
    severity: String,
    table: Option<String>,
    #[serde(default)]
    mentions: String,
}

impl Expected {
    fn matches(&self, finding: &Value) -> bool {
        let words = format!("{} {}", text(&finding["message"]), text(&finding["help"]));
        self.at == place(finding)
            && finding["rule"] == self.rule
            && finding["severity"] == self.severity
            && finding["table"].as_str() == self.table.as_deref()
            && words.to_uppercase().contains(&self.mentions.to_uppercase())
    }
}

/// Every case's folder, at any depth. Either of its two parts marks it, so that a case which lacks
/// the other fails.
pub fn folders() -> BTreeSet<PathBuf> {
    let entries = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    let folders: BTreeSet<_> = entries
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() == "case.json" || entry.file_name() == "given")
        .map(|entry| entry.path().parent().unwrap().to_owned())
        .collect();
    assert!(!folders.is_empty());
    folders
}

pub fn given(folder: &Path) -> Project {
    let project = Project::new("");
    project.copy_from(&folder.join("given"));
    project
}

fn read_case(folder: &Path) -> anyhow::Result<Case> {
    Ok(serde_json::from_slice(&fs::read(folder.join("case.json"))?)?)
}

fn is_serious(finding: &Value) -> bool {
    finding["severity"] != "info"
}

fn findings(project: &Project) -> Vec<Value> {
    let run = project.run("check --output-format json");
    let found = run.json()["findings"].as_array().unwrap().clone();
    assert_eq!(run.status, i32::from(found.iter().any(is_serious)), "{run:#?}");
    found
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn place(finding: &Value) -> String {
    format!("{}:{}", text(&finding["file"]), finding["start"]["line"])
}

fn describe(finding: &Value) -> String {
    let [severity, rule, table, message] =
        ["severity", "rule", "table", "message"].map(|field| text(&finding[field]));
    format!("{} {severity}[{rule}] {table}: {message}", place(finding))
}

fn faults(folder: &Path, case: &Case) -> Vec<String> {
    let project = given(folder);
    let (mut faults, mut unmatched) = (Vec::new(), findings(&project));
    for expected in &case.expect {
        match unmatched.iter().position(|finding| expected.matches(finding)) {
            Some(index) => _ = unmatched.remove(index),
            None => faults.push(format!("missing: {expected:?}")),
        }
    }
    faults.extend(unmatched.iter().map(|finding| format!("unexpected: {}", describe(finding))));
    if let Some(secret) = &case.never_printed {
        let runs = FORMATS.map(|format| project.run(&format!("check --output-format {format}")));
        if format!("{runs:?}").contains(secret) {
            faults.push("the secret was printed".into());
        }
    }
    if folder.join("fixed").is_dir() {
        project.copy_from(&folder.join("fixed"));
        let left = findings(&project).into_iter().filter(is_serious);
        faults.extend(left.map(|finding| format!("after the fix: {}", describe(&finding))));
    }
    faults
}

#[test]
fn each_case_gives_its_findings_and_no_others() {
    let mut failures = Vec::new();
    for folder in folders() {
        let name = folder.display();
        let case = read_case(&folder).unwrap_or_else(|error| panic!("{name}/case.json: {error}"));
        let faults = faults(&folder, &case);
        if !faults.is_empty() {
            failures.push(format!("{name}\n{}\n  {}", case.about, faults.join("\n  ")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
