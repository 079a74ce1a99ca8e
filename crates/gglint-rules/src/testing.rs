//! Runs the whole linter on a small project, written in the format of [`crate::example`].

use std::path::Path;

use gglint_project::{Report, System, Workspace, WorkspaceOptions, paths};
use gglint_source::ColumnUnit;

use crate::{Check, Rule, example, registry};

#[derive(Debug)]
pub struct Found {
    pub rule: &'static str,
    pub severity: &'static str,
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The message and the help.
    pub text: String,
    pub table: Option<String>,
}

fn run(files: &[(String, String)]) -> Report {
    let system = System::in_memory(files.iter().map(|(name, text)| (name, text)));
    // The files are named as well as walked, so that even a file of one odd line is checked.
    let named =
        files.iter().map(|(name, _)| Path::new(name)).filter(|it| paths::is_parameter_file(it));
    let asked: Vec<_> = named.chain([system.working_folder()]).map(Path::to_owned).collect();
    let report = Workspace::new(&system, WorkspaceOptions::default()).check(&asked).unwrap();
    assert!(report.summary.files > 0, "no parameter file in {files:?}");
    report
}

fn found_in(files: &[(String, String)]) -> Vec<Found> {
    let report = run(files);
    let found = report.findings.iter().map(|finding| {
        let at = report.locate_span(finding.span, ColumnUnit::Character);
        Found {
            rule: finding.rule.name,
            severity: finding.severity.id(),
            file: report.system.display(&at.path),
            line: at.start.line + 1,
            text: format!("{} {}", finding.message, finding.help.as_deref().unwrap_or_default()),
            table: finding.table.as_ref().map(ToString::to_string),
        }
    });
    found.collect()
}

/// A Replicat whose `body` starts on line 3.
pub fn replicat(body: &str) -> String {
    format!("REPLICAT r\nUSERIDALIAS target\n{body}\n")
}

/// An Extract whose `body` starts on line 4, under a trail.
pub fn extract(body: &str) -> String {
    format!("EXTRACT e\nUSERIDALIAS source\nEXTTRAIL aa\n{body}\n")
}

/// The findings of every rule.
pub fn all(project: &str) -> Vec<Found> {
    found_in(&example::files(project))
}

/// The name of an include that a test leaves out on purpose.
const LOST_INCLUDE: &str = "lost.inc";

/// The findings of one rule. The test fails if any other syntax rule finds the project broken,
/// since the rule might then be silent only because it could not read the text. Only
/// [`LOST_INCLUDE`] may be missing.
#[track_caller]
pub fn found(rule: &Rule, project: &str) -> Vec<Found> {
    let (own, mut others): (Vec<_>, Vec<_>) =
        all(project).into_iter().partition(|it| it.rule == rule.name);
    others.retain(|it| matches!(registry::find(it.rule).unwrap().check, Check::Syntax(_)));
    others.retain(|it| !(it.rule == "include-not-found" && it.text.contains(LOST_INCLUDE)));
    assert!(others.is_empty(), "the project is broken: {others:#?} in\n{project}");
    own
}

/// The lines on which the rule reports.
#[track_caller]
pub fn lines(rule: &Rule, project: &str) -> Vec<u32> {
    found(rule, project).iter().map(|found| found.line).collect()
}

/// The rule's only finding.
#[track_caller]
pub fn one(rule: &Rule, project: &str) -> Found {
    let mut found = found(rule, project);
    assert_eq!(found.len(), 1, "{found:#?} in\n{project}");
    found.remove(0)
}

#[track_caller]
pub fn silent(rule: &Rule, project: &str) {
    let found = found(rule, project);
    assert!(found.is_empty(), "{found:#?} in\n{project}");
}

/// The text of the file that the rule's first fix changes, after that fix.
#[track_caller]
pub fn fixed(rule: &Rule, project: &str) -> String {
    assert!(!found(rule, project).is_empty(), "nothing to fix in\n{project}");
    let report = run(&example::files(project));
    let own = report.findings.iter().filter(|finding| finding.rule.name == rule.name);
    let mut edits = own.filter_map(|finding| finding.fix.clone()).next().expect("a fix").edits;
    let mut text = report.sources[edits[0].0.file].text.clone();
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    edits.iter().for_each(|(span, new)| text.replace_range(span.range(), new));
    text
}

#[test]
#[should_panic(expected = "missing-semicolon")]
fn silence_on_a_broken_project_proves_nothing() {
    silent(registry::find("keyless-table").unwrap(), &replicat("MAP a.t, TARGET b.t"));
}

#[test]
fn each_bad_example_gets_its_finding_and_each_good_one_is_clean() {
    for rule in registry::all() {
        let mut files = example::files(rule.bad);
        let found = found_in(&files);
        assert!(found.iter().any(|it| it.rule == rule.name), "{}: {found:#?}", rule.name);

        let good = example::files(rule.good);
        files.retain(|(name, _)| good.iter().all(|(replaced, _)| replaced != name));
        files.extend(good);
        let found = found_in(&files);
        let is_clean = found.iter().all(|it| it.rule != rule.name && it.severity == "info");
        assert!(is_clean, "{}: {found:#?}", rule.name);
    }
}
