//! Runs tests/cases. Its README gives the format.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::common::Project;
use crate::formats::FORMATS;

/// The case folders that match `group`, which may be `*`.
pub fn folders(group: &str) -> Vec<PathBuf> {
    let inside =
        |path: PathBuf| fs::read_dir(path).into_iter().flatten().map(|it| it.unwrap().path());
    let groups = inside(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    let folders: Vec<_> =
        groups.filter(|it| group == "*" || it.ends_with(group)).flat_map(inside).collect();
    assert!(!folders.is_empty());
    folders
}

pub fn given(folder: &Path) -> Project {
    let project = Project::new("");
    project.copy_from(&folder.join("given"));
    project
}

fn serious_findings(project: &Project) -> Vec<Value> {
    let run = project.run("check --output-format json");
    let mut found = run.json()["findings"].as_array().unwrap().clone();
    found.retain(|finding| finding["severity"] != "info");
    assert_eq!(run.status, i32::from(!found.is_empty()), "{run:#?}");
    found
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn place(finding: &Value) -> String {
    format!("{}:{}", text(&finding["file"]), finding["start"]["line"])
}

fn matches(finding: &Value, pattern: &Value) -> bool {
    pattern.as_object().unwrap().iter().all(|(key, wanted)| match key.as_str() {
        "at" => wanted.as_array().unwrap().contains(&place(finding).into()),
        "table" => text(&finding["table"]).rsplit('.').next() == wanted.as_str(),
        "mentions" => format!("{} {}", text(&finding["message"]), text(&finding["help"]))
            .to_uppercase()
            .contains(&text(wanted).to_uppercase()),
        _ => finding[key] == *wanted,
    })
}

fn faults(folder: &Path) -> Vec<String> {
    let case: Value = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
    let patterns = |key: &str| case[key].as_array().cloned().unwrap_or_default();
    let expected = patterns("expect");
    let forbidden = if expected.is_empty() { vec![json!({})] } else { patterns("forbid") };
    let describe = |finding: &Value| format!("{} at {}", text(&finding["rule"]), place(finding));

    let project = given(folder);
    let found = serious_findings(&project);
    let missing = expected.iter().filter(|it| !found.iter().any(|finding| matches(finding, it)));
    let mut faults: Vec<_> = missing.map(|pattern| format!("missing {pattern}")).collect();
    let unwanted = found.iter().filter(|finding| forbidden.iter().any(|it| matches(finding, it)));
    faults.extend(unwanted.map(|finding| format!("unwanted {}", describe(finding))));
    if case["only"] == true && found.len() > expected.len() {
        faults.push(format!("too many: {:?}", found.iter().map(describe).collect::<Vec<_>>()));
    }
    if let Some(secret) = case["never_printed"].as_str() {
        let runs = FORMATS.map(|format| project.run(&format!("check --output-format {format}")));
        faults
            .extend(format!("{runs:?}").contains(secret).then(|| "the secret was printed".into()));
    }
    if folder.join("fixed").is_dir() {
        project.copy_from(&folder.join("fixed"));
        let left = serious_findings(&project);
        faults.extend(left.iter().map(|finding| format!("after the fix, {}", describe(finding))));
    }
    faults
        .into_iter()
        .map(|fault| format!("{}: {fault}", folder.file_name().unwrap().display()))
        .collect()
}

macro_rules! groups {
    ($($group:ident),*) => {$(
        #[test]
        fn $group() {
            let faults: Vec<_> = folders(stringify!($group)).iter().flat_map(|it| faults(it)).collect();
            assert!(faults.is_empty(), "{faults:#?}");
        }
    )*};
}

groups!(definitions, flows, keys, language, safety, scope);
