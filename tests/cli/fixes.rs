//! `--fix` and `--diff`.

mod proof;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use gglint_project::{Report, System, Workspace, WorkspaceOptions};
use gglint_rules::{Finding, example, registry};
use gglint_source::SourceFile;

use crate::cases;
use crate::check::{MAP, OPEN_SCOPE, replicat};
use crate::common::Project;

/// Every rule's bad example, also with CRLF, and every case.
fn faulty_projects() -> impl Iterator<Item = (String, Project)> {
    let examples = registry::all().flat_map(|rule| {
        ["\n", "\r\n"].map(|line_end| {
            let project = Project::new("");
            for (path, text) in example::files(rule.bad) {
                project.write(path, text.replace('\n', line_end));
            }
            (format!("{} with {line_end:?}", rule.name), project)
        })
    });
    examples
        .chain(cases::folders().into_iter().map(|it| (it.display().to_string(), cases::given(&it))))
}

#[test]
fn each_fix_parses_and_loses_its_finding() {
    let syntax_errors = |report: &Report| report.parses().map(|it| it.errors.len()).sum::<usize>();
    let (mut applied, mut faults) = (0, Vec::new());
    for (name, project) in faulty_projects() {
        let (mut workspace, paths) =
            (Workspace::new(&System::real(), WorkspaceOptions::default()), [project.root.clone()]);
        let before = workspace.check(&paths).unwrap();
        for (finding, fix) in before.findings.iter().filter_map(|it| Some((it, it.fix.as_ref()?))) {
            let file = &before.sources[fix.edits[0].0.file];
            let (mut text, mut edits) = (file.text.clone(), fix.edits.clone());
            edits.sort_by_key(|(span, _)| (span.start, span.end));
            edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
            let has_bare_line_feed = |text: &str| text.replace("\r\n", "").contains('\n');
            let mixes_line_ends = file.line_end() == "\r\n"
                && has_bare_line_feed(&text)
                && !has_bare_line_feed(&file.text);

            workspace.set_buffer(Arc::new(SourceFile::new(file.path.clone(), text)));
            let after = workspace.check(&paths).unwrap();
            workspace.close_buffer(&file.path);
            let is_alike = |it: &&Finding| (it.rule, &it.table) == (finding.rule, &finding.table);
            let alike = |report: &Report| report.findings.iter().filter(is_alike).count();
            if mixes_line_ends
                || syntax_errors(&after) > syntax_errors(&before)
                || alike(&after) >= alike(&before)
            {
                faults.push(format!("{name}: {}: {}", finding.rule.name, fix.title));
            }
            applied += 1;
        }
    }
    assert!(faults.is_empty() && applied > 50, "{applied} applied: {faults:#?}");
}

#[test]
fn all_the_fixes_of_a_project_settle_together() {
    for (name, project) in faulty_projects() {
        let run = project.run("check --fix --unsafe-fixes --output-format json");
        assert!(run.status < 2, "{name}: {}", run.stderr);
        let left = project.run("check --diff --unsafe-fixes");
        assert_eq!((left.status, left.stdout.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn unsafe_fixes_need_their_option_and_diff_writes_nothing() {
    let text = replicat("r1", &format!("{OPEN_SCOPE}\nNOHANDLECOLLISIONS"));
    let project = Project::new(&text);
    project.run("check --fix").expect(1, "1 finding has a fix to review first");
    project.run("check --diff").expect(0, "Would fix 0 findings");
    project
        .run("check --diff --unsafe-fixes")
        .expect(1, "+++ r1.prm\n@@ ")
        .expect(1, "\n-HANDLECOLLISIONS\n");
    assert_eq!(project.read("r1.prm"), text);
    project.run("check --fix --unsafe-fixes").expect(0, "was fixed");
    assert!(!project.read("r1.prm").contains("\nHANDLECOLLISIONS"));
}

#[test]
fn only_reported_findings_are_fixed() {
    let project = Project::new(&replicat("r1", OPEN_SCOPE));
    project.add(&replicat("r2", "HANDLECOLLISIONS\nMAP a.b, TARGET c.d;"));
    let before = project.read("r2.prm");
    project.run("check --fix --ignore handlecollisions-*").expect(0, "nothing to report");
    project.run("check --fix r1.prm").expect(1, "1 finding was fixed");
    assert_eq!(project.read("r2.prm"), before);
}

#[test]
fn every_byte_outside_the_edit_stays() {
    let utf_16 = |text: &str, to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
    };
    let latin_1 = |text: &str| text.chars().map(|it| it as u8).collect::<Vec<_>>();
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encode; 7] = [
        &|text| format!("\u{feff}{}", text.replace('ü', "\u{fffd}😀")).into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| utf_16(&text.replace('ü', "😀"), u16::to_le_bytes),
        &|text| utf_16(text, u16::to_be_bytes),
        &|text| latin_1(text),
        &|text| latin_1(&text.replace('ü', "\u{e4}\u{b8} \u{f0}\u{90}")),
        &|text| latin_1(&format!("CHARSET ISO-8859-1\n{text}")),
    ];
    let text = |end| {
        format!(
            "REPLICAT r1 -- für\t\nUSERID gg, PASSWORD sesame\n{OPEN_SCOPE} -- üü\n{end}-- müde"
        )
    };
    for encode in encodings {
        let project = Project::new("");
        project.write("r1.prm", encode(&text("")));
        project.run("check --fix").expect(1, "1 finding was fixed");
        assert_eq!(
            fs::read(project.path("r1.prm")).unwrap(),
            encode(&text("NOHANDLECOLLISIONS\n"))
        );
    }
}

#[test]
fn many_fixes_go_in_one_run() {
    let maps: String =
        (0..300).map(|n| format!("MAP a.t{n}, TARGET b.t{n}, HANDLECOLLISIONS;\n")).collect();
    let project = Project::new(&replicat("r1", &(maps + MAP)));
    project.run("check --fix --unsafe-fixes").expect(0, "300 findings were fixed");
}

#[track_caller]
fn assert_left_alone(prepare: impl FnOnce(&Path), reason: &str) {
    let text = replicat("r1", OPEN_SCOPE);
    let project = Project::new(&text);
    project.add(&replicat("r2", "HANDLECOLLISIONS\nMAP a.b, TARGET c.d;"));
    prepare(&project.path("r1.prm"));
    let run = project.run("check --fix");
    run.expect(2, &format!("r1.prm: was not fixed: {reason}"))
        .expect(2, "handlecollisions-unbounded");
    run.expect(2, "1 finding was fixed");
    assert_eq!(project.read("r1.prm"), text);
    let mut names = fs::read_dir(&project.root).unwrap().map(|it| it.unwrap().file_name());
    assert!(names.all(|name| !name.to_string_lossy().starts_with('.')));
}

#[test]
fn a_read_only_file_is_left_alone() {
    let protect = |path: &Path| {
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    };
    assert_left_alone(protect, "it is read-only");
}

#[test]
#[cfg(unix)]
fn a_file_with_hard_links_is_left_alone() {
    assert_left_alone(
        |path| fs::hard_link(path, path.with_extension("old")).unwrap(),
        "it has other hard links",
    );
}

#[test]
#[cfg(unix)]
fn permissions_and_symbolic_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project =
        Project::new(&format!("=== gglint.toml\n=== real/r1.prm\n{}", replicat("r1", OPEN_SCOPE)));
    let real = project.path("real/r1.prm");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/r1.prm", project.path("r1.prm")).unwrap();
    project.run("check --fix").expect(1, "fixed");
    assert!(project.path("r1.prm").is_symlink());
    assert_eq!(project.read("real/r1.prm").matches("NOHANDLECOLLISIONS").count(), 1);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_finding_in_a_shared_include_is_fixed_in_all_its_includers_at_once() {
    let project = Project::new("");
    project.write("m.inc", "HANDLECOLLISIONS\nMAP a.t, TARGET b.t;\n");
    // These are more includers than there are rounds of fixes.
    let names = (0..120).map(|at| format!("r{at}"));
    names.clone().for_each(|name| project.add(&replicat(&name, "INCLUDE m.inc")));
    project.run("check --fix --select handlecollisions-unbounded").expect(0, "1 finding was fixed");
    for name in names {
        assert_eq!(project.read(&format!("{name}.prm")).matches("NOHANDLECOLLISIONS").count(), 1);
    }
}
