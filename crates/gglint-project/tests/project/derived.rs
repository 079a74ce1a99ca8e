//! Follows derived text from a host file to findings, masks, suppressions, baselines and fixes.
//! The two extractors are toys that exist only here.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gglint_catalog::ProcessKind;
use gglint_project::baseline::Update;
use gglint_project::extract::{ExtractContext, Extracted, Extractor, Variant};
use gglint_project::fixes::{self, Fixer, Standard};
use gglint_project::{Error, Report, System, Workspace, WorkspaceOptions};
use gglint_source::{ColumnUnit, DerivedText, SourceFile};

const EXTRACTORS: &[Extractor] = &[
    Extractor { extensions: &["deploy"], extract: payloads },
    Extractor { extensions: &["j2"], extract: environments },
];

/// Copies a range of the host, with `value` in place of each `marker`.
fn expand(host: &Arc<SourceFile>, range: Range<usize>, marker: &str, value: &str) -> DerivedText {
    let (mut text, mut done) =
        (DerivedText::new(host, |new| !new.contains(['|', '\n'])), range.start);
    for (at, _) in host.text[range.clone()].match_indices(marker) {
        text.copy(done..range.start + at);
        done = range.start + at + marker.len();
        text.substitute(range.start + at..done, value);
    }
    text.copy(done..range.end);
    text
}

/// Each line `NAME=TEXT` is a Replicat, in which `|` ends a line. `token=` holds a secret.
fn payloads(host: &Arc<SourceFile>, _: &mut ExtractContext) -> Result<Extracted, Error> {
    let mut found = Extracted::default();
    for line in (0..host.line_count()).map(|line| host.line_range(line)) {
        let Some((name, _)) = host.text[line.clone()].split_once('=') else { continue };
        let value = line.start + name.len() + 1..line.end;
        match name {
            "" => return Err(Error::new(&host.path, "a process has no name")),
            "token" => found.secrets.push(value),
            _ => {
                let text = expand(host, value, "|", "\n").finish(format!("{name}.prm"));
                found
                    .variants
                    .push(Variant { kind: Some(ProcessKind::Replicat), ..Variant::new(text) });
            }
        }
    }
    Ok(found)
}

/// Renders `<>` once for each line `ENVIRONMENT=VALUE` of the file `vars`.
fn environments(host: &Arc<SourceFile>, context: &mut ExtractContext) -> Result<Extracted, Error> {
    let vars = (context.read)(Path::new("vars"))?;
    let variants =
        vars.text.lines().filter_map(|line| line.split_once('=')).map(|(name, value)| {
            let text = expand(host, 0..host.text.len(), "<>", value)
                .finish(host.name().replace(".j2", ""));
            Variant { environment: Some(name.to_owned()), ..Variant::new(text) }
        });
    Ok(Extracted { variants: variants.collect(), ..Extracted::default() })
}

fn workspace(system: &System, options: WorkspaceOptions) -> Workspace {
    Workspace::new(system, options).with_extractors(EXTRACTORS)
}

fn check(system: &System) -> Report {
    workspace(system, WorkspaceOptions::default()).check(&[".".into()]).unwrap()
}

/// Each finding as `file:line:column rule text`, with the text as output would show it.
fn shown(report: &Report) -> Vec<String> {
    let findings = report.findings.iter().map(|finding| {
        let at = report.locate_span(finding.span, ColumnUnit::Character);
        let (file, line, column) =
            (report.system.display(&at.path), at.start.line + 1, at.start.column + 1);
        let masked = report.masked(finding.span.file);
        format!(
            "{file}:{line}:{column} {} {}",
            finding.rule.name,
            masked.slice(finding.span.range())
        )
    });
    findings.collect()
}

fn fix(system: &System, standard: Standard) -> usize {
    let (mut workspace, paths) = (workspace(system, WorkspaceOptions::default()), [".".into()]);
    let mut report = workspace.check(&paths).unwrap();
    let mut fixer = Fixer::new(&mut workspace, &paths, &mut report, standard);
    fixer.settle().unwrap();
    fixes::save(fixer).unwrap()
}

fn read(system: &System, name: &str) -> String {
    String::from_utf8(system.fs().read(&system.absolute(Path::new(name))).unwrap()).unwrap()
}

fn write(system: &System, name: &str, text: &str) {
    system.fs().replace(&system.absolute(Path::new(name)), text.as_bytes()).unwrap();
}

fn payload(name: &str, body: &str) -> String {
    format!("{name}=REPLICAT {name}|USERIDALIAS {name}|{body}|MAP {name}.t, TARGET b.t;\n")
}

fn template(body: &str) -> String {
    format!("REPLICAT r\nUSERIDALIAS t\n{body}\nMAP a.t, TARGET b.t;\n")
}

#[test]
fn one_file_gives_several_processes_whose_findings_stand_in_the_host() {
    let host = format!("# two\n{}{}", payload("ra", "BATCHSQLL"), payload("rb", "|BATCHSQLL"));
    let report = check(&System::in_memory([("all.deploy", &*host), ("other.deploy", "nothing")]));
    assert_eq!(
        shown(&report),
        [
            "all.deploy:2:31 unknown-parameter BATCHSQLL",
            "all.deploy:3:32 unknown-parameter BATCHSQLL"
        ]
    );
    assert_eq!(
        (report.summary.files, report.summaries().count(), &report.failures[..]),
        (1, 2, &[][..])
    );
    let lines: Vec<_> =
        report.summary.coverage.gaps().iter().map(|gap| gap.place(&report.system)).collect();
    assert_eq!(lines, ["all.deploy", "all.deploy"]);
}

#[test]
fn a_variant_gives_its_process_a_name_and_a_kind() {
    let system = System::in_memory([(
        "a.deploy",
        "ra=REPLICAT rb|USERIDALIAS t|MAP a.t, TARGET b.t;\nrc=USERIDALIAS u",
    )]);
    let options = WorkspaceOptions { keep_models: true, ..WorkspaceOptions::default() };
    let report = workspace(&system, options).check(&["a.deploy".into()]).unwrap();
    assert!(shown(&report).contains(&"a.deploy:1:13 group-name-mismatch rb".to_owned()));
    assert!(report.models().last().unwrap().is(ProcessKind::Replicat));
    assert_eq!(report.summaries().last().unwrap().name, "rc");
}

#[test]
fn an_extractors_error_fails_only_its_file() {
    let report =
        check(&System::in_memory([("a.deploy", "=x".into()), ("b.deploy", payload("rb", ""))]));
    let failures: Vec<_> = report.failures.iter().map(|it| it.describe(&report.system)).collect();
    assert_eq!(
        (failures, report.summary.files),
        (vec!["a.deploy: a process has no name".into()], 1)
    );
}

#[test]
fn secrets_of_the_host_and_of_the_derived_text_are_masked() {
    let host = "token=sesame\nra=REPLICAT ra|USERID u, &|PASSWORD &|hunter2|MAP a.t, TARGET b.t;";
    let report = check(&System::in_memory([("a.deploy", host)]));
    let finding = report.findings.iter().find(|it| it.rule.name == "clear-text-password").unwrap();
    let masked = report.masked_text(finding.span.file);
    assert!(masked.starts_with("token=********\nra=REPLICAT ra|USERID u"), "{masked}");
    assert!(!masked.contains("hunter2"), "{masked}");
}

#[test]
fn each_environment_is_checked_and_a_shared_finding_is_reported_once() {
    let files =
        [("r.prm.j2", template("BATCHSQLL\n<>")), ("vars", "dev=\nprod=GROUPTRANSOP 5".into())];
    let report = check(&System::in_memory(files));
    assert_eq!(
        shown(&report),
        ["r.prm.j2:3:1 unknown-parameter BATCHSQLL", "r.prm.j2:4:1 unknown-parameter <>"]
    );
}

#[test]
fn environments_are_not_paired_with_each_other() {
    let extract = "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t;\n";
    let rules = |files: &[(&str, &str)]| {
        Vec::from_iter(
            check(&System::in_memory(files.to_vec())).findings.iter().map(|it| it.rule.name),
        )
    };
    let (other, two) = (extract.replace("EXTRACT e", "EXTRACT f"), ("vars", "dev=\nprod="));
    assert_eq!(rules(&[("e.prm.j2", extract), two]), rules(&[("e.prm", extract)]));
    let plain = rules(&[("e.prm", extract), ("f.prm", &other)]);
    assert_ne!(plain, rules(&[("e.prm", extract)]));
    assert_eq!(rules(&[("e.prm.j2", extract), ("f.prm.j2", &other), two]), plain);
}

#[test]
fn a_comment_that_one_environment_needs_is_in_use() {
    let text = template("-- gglint: ignore[unknown-parameter] new here\n<>");
    let system =
        System::in_memory([("r.prm.j2", &*text), ("vars", "dev=BATCHSQL\nprod=BATCHSQLL")]);
    assert_eq!(shown(&check(&system)), [""; 0]);
    write(&system, "vars", "dev=BATCHSQL\nprod=BATCHSQL");
    let rules: Vec<_> = check(&system).findings.iter().map(|it| it.rule.name).collect();
    assert_eq!(rules, ["suppression-unused"]);
}

#[test]
fn a_baseline_holds_for_its_own_variant_and_forgets_one_that_is_gone() {
    let (ra, rb) = (payload("ra", "BATCHSQLL"), payload("rb", "BATCHSQLL"));
    let system = System::in_memory([("a.deploy", &ra)]);
    let update = |update| {
        let options =
            WorkspaceOptions { update_baseline: Some(update), ..WorkspaceOptions::default() };
        let saved = workspace(&system, options).check(&[".".into()]).unwrap().baselines.remove(0);
        system.fs().replace(&saved.path, saved.text.as_bytes()).unwrap();
        saved.entries
    };
    assert_eq!(update(Update::Write), 1);
    write(&system, "a.deploy", &format!("{rb}{ra}"));
    assert_eq!(shown(&check(&system)), ["a.deploy:1:31 unknown-parameter BATCHSQLL"]);
    write(&system, "a.deploy", &rb);
    assert_eq!(update(Update::Prune), 0);
}

#[test]
fn a_fix_is_applied_to_the_host_only_where_it_maps_back_exactly() {
    let system = System::in_memory([
        ("a.deploy", payload("ra", "BATCHSQLL") + &payload("rb", "BATCHSQLL")),
        ("sub/r.prm.j2", template("BATCH<>")),
        ("vars", "prod=SQLL".into()),
    ]);
    assert_eq!(fix(&system, Standard::Parses), 2);
    assert_eq!(read(&system, "a.deploy"), payload("ra", "BATCHSQL") + &payload("rb", "BATCHSQL"));
    assert_eq!(read(&system, "sub/r.prm.j2"), template("BATCH<>"));
    let report = check(&system);
    assert_eq!(shown(&report), ["sub/r.prm.j2:3:1 unknown-parameter BATCH<>"]);
    assert!(report.findings[0].fix.is_none());
}

#[test]
fn a_safe_fix_is_proved_on_the_text_that_the_fixed_host_gives() {
    let system = System::in_memory([("a.deploy", payload("ra", "MAP a.u, TARGET b.u"))]);
    assert_eq!(fix(&system, Standard::Safe), 1);
    assert_eq!(read(&system, "a.deploy"), payload("ra", "MAP a.u, TARGET b.u;"));
}

#[test]
fn a_live_workspace_follows_edits_to_the_host_and_to_its_inputs() {
    let system =
        System::in_memory([("r.prm.j2", template("<>")), ("vars", "prod=BATCHSQL".into())]);
    let mut live =
        workspace(&system, WorkspaceOptions { live: true, ..WorkspaceOptions::default() });
    let mut after_edit = |name: &str, text: &str| {
        live.set_buffer(Arc::new(SourceFile::new(system.absolute(Path::new(name)), text)));
        shown(&live.check(&["r.prm.j2".into()]).unwrap())
    };
    assert_eq!(after_edit("r.prm.j2", &template("<>")), [""; 0]);
    assert_eq!(after_edit("vars", "prod=BATCHSQLL"), ["r.prm.j2:3:1 unknown-parameter <>"]);
    assert_eq!(after_edit("r.prm.j2", &template("\n<>")), ["r.prm.j2:4:1 unknown-parameter <>"]);
}
