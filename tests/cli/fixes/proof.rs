//! A fix is called safe, and applied, only where that is proved.

use std::path::Path;

use gglint_model::diff::{Comparison, Version};
use gglint_project::fixes::{Fixer, Standard};
use gglint_project::{Report, System, Workspace, WorkspaceOptions};

use crate::check::{MAP, OPEN_SCOPE, replicat};
use crate::common::Project;

fn fixed(options: &str, body: &str) -> String {
    let project = Project::new(&replicat("r", body));
    let run = project.run(&format!("check --fix {options}"));
    assert!(run.status < 2, "{run:#?}");
    let text = project.read("r.prm");
    text.lines().skip(2).collect::<Vec<_>>().join("\n")
}

/// The rules of the findings that `check` says have a safe fix.
fn safe_fixes(project: &Project, path: &str) -> Vec<String> {
    let json = project.run(&format!("check --output-format json {path}")).json();
    let safe = json["findings"].as_array().unwrap().iter().filter(|it| it["fix"]["safe"] == true);
    safe.map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn text_with_two_readings_is_left_alone() {
    for body in [
        "MAP a.b, TARGET c.b, COLMAP (net = @COMPUTE (\n  gross\n  – tax\n));",
        "MAP a.b, TARGET c.b, COLMAP (net = @COMPUTE (gross //2\n));",
        "MAP a.b, TARGET c.b, COLMAP (net = @COMPUTE (gross # tax\n));",
        "MAP a.b, TARGET c.b\n  REPERROR (1403, DISCARD)\nMAP a.c, TARGET c.c;",
        "MAP a.b, TARGET c.b\nHANDLECOLLISIONS\nMAP a.c, TARGET c.c;",
        "MAP a.b, TARGET c.b,\nHANDLECOLLISIONS\nMAP a.c, TARGET c.c;",
        "MAP a.b, TARGET c.b, WHERE (n = ‘O’Brien’);",
        "MAP a.b, TARGET c.b, WHERE (n = ‘the boys’ toys’);",
        "MACRO #maps\nBEGIN\nMAP a.b, TARGET c.b;\nEND;\n# maps()\nMAP a.c, TARGET c.c;",
        "HANDLECOLLISIONS\nMAP a.b, TARGET c.b,",
        "MAP a.Item, TARGET c.Item;\nMAP a.item, TARGET c.item;",
        "MAP a.I*, TARGET c.*;\nMAP a.item, TARGET c.item;",
    ] {
        assert_eq!(fixed("", body), body);
    }
}

#[test]
fn text_with_one_reading_is_repaired() {
    for (body, expected) in [
        ("MAP a.b, TARGET c.b\nMAP a.c, TARGET c.c", "MAP a.b, TARGET c.b;\nMAP a.c, TARGET c.c;"),
        ("MAP a.b, TARGET c.b, WHERE (n = ‘O’);", "MAP a.b, TARGET c.b, WHERE (n = 'O');"),
        ("# orders\n– all\nMAP a.b,\u{a0}TARGET c.b;", "-- orders\n-- all\nMAP a.b, TARGET c.b;"),
        ("MAP a.*, TARGET c.*;\nMAP a.b, TARGET c.b;\nHANDLECOLLISIONS", "MAP a.*, TARGET c.*;"),
    ] {
        assert_eq!(fixed("", body), expected);
    }
}

#[test]
fn nothing_is_deleted_because_of_a_fault() {
    for slip in ["MPA a.b, TARGET c.b;", "MAPa.b, TARGET c.b;", "MAP a.b, TARGET c.b"] {
        let body = format!("HANDLECOLLISIONS\n{slip}\nNOHANDLECOLLISIONS");
        for options in ["", "--select handlecollisions-* --unsafe-fixes"] {
            assert_eq!(fixed(options, &body), body, "{options}");
        }
    }
    let joined = "HANDLECOLLISIONS MAP a.b, TARGET c.b;";
    assert_eq!(fixed("--unsafe-fixes", joined), joined);
}

#[test]
fn no_fix_deletes_a_comment_or_adds_an_error() {
    for body in [
        "MAP a.b, TARGET c.b;\nMAP a.b, -- why\n  TARGET c.b;",
        "MAP a.b, TARGET c.b;\nMAP a.b,\nCOMMENT why\n  TARGET c.b;",
        "MAP a.b, TARGET c.b,\nCOMMENT why\n  HANDLECOLLISIONS;",
        "MAP a.b, TARGET c.b, WHERE (n = ‘O’Brien’);",
    ] {
        assert_eq!(fixed("--unsafe-fixes", body), body);
    }
}

#[test]
fn a_repair_that_would_add_an_error_is_not_offered() {
    let project = Project::new(&replicat("r", "MAP a.b, TARGET c.b, WHERE (n = ‘O’Brien’);"));
    let json = project.run("check --output-format json").json();
    let findings = json["findings"].as_array().unwrap();
    assert!(findings.iter().find(|it| it["rule"] == "curly-quotes").unwrap()["fix"].is_null());
}

#[test]
fn every_summary_counts_the_proved_fixes() {
    let project = Project::new(&replicat("r", OPEN_SCOPE));
    for options in ["", "--statistics", "--output-format concise"] {
        project.run(&format!("check {options}")).expect(1, "1 finding has a safe fix");
    }
}

#[test]
fn a_pasted_dash_in_an_expression_is_offered_as_a_minus() {
    let body = "MAP a.b, TARGET c.b, COLMAP (net = @COMPUTE (gross\n  – tax\n));";
    assert_eq!(fixed("--unsafe-fixes", body), body.replace('–', "-"));
}

#[test]
fn one_fix_that_fails_does_not_hold_back_the_rest() {
    let maps =
        |end| (0..200).map(|n| format!("MAP a.t{n}, TARGET b.t{n}{end}\n")).collect::<String>();
    // The straight quotes would show a second fault.
    let odd = "MAP a.b, TARGET c.b, WHERE (n = ‘the boys’ toys’);";
    let between = "REPORTROLLOVER AT 01:00\n";
    assert_eq!(fixed("", &(maps("") + between + odd)), maps(";") + between + odd);
}

#[test]
fn every_process_that_reads_the_text_counts() {
    let head = replicat("r", "HANDLECOLLISIONS");
    let project = Project::new(&format!("=== gglint.toml\n=== common/head.prm\n{head}"));
    assert_eq!(safe_fixes(&project, "common/head.prm"), ["handlecollisions-no-effect"]);

    project.add(&format!("=== site/dirprm/r.prm\nINCLUDE ../../common/head.prm\n{MAP}"));
    for config in ["", "exclude = [\"site\"]"] {
        project.write("gglint.toml", config);
        assert_eq!(safe_fixes(&project, "common/head.prm"), [""; 0]);
        project.run("check --fix common/head.prm");
        assert_eq!(project.read("common/head.prm"), head);
    }
}

#[test]
fn the_fixes_of_a_process_and_its_include_settle() {
    let project = Project::new(&format!(
        "{}=== maps.inc\n# shared\n{MAP}\n=== r2.prm\n{}",
        replicat("r1", "HANDLECOLLISIONS\nINCLUDE maps.inc"),
        replicat("r2", "# own\nINCLUDE maps.inc"),
    ));
    project.run("check --fix").expect(1, "3 findings were fixed");
    assert!(project.read("r1.prm").ends_with("maps.inc\nNOHANDLECOLLISIONS\n"));
    assert!(project.read("maps.inc").starts_with("-- shared"));
}

#[test]
fn a_fix_that_was_proved_on_a_file_that_cannot_be_written_is_dropped_too() {
    let root = replicat("r1", "HANDLECOLLISIONS\nINCLUDE maps.inc");
    let project = Project::new(&format!("{root}=== maps.inc\n# shared\n{MAP}\n"));
    let mut permissions = project.path("maps.inc").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("maps.inc"), permissions).unwrap();
    project.run("check --fix").expect(2, "maps.inc: was not fixed: it is read-only");
    assert_eq!(project.read("r1.prm"), root);
}

#[test]
fn a_fix_may_span_files() {
    let project = Project::new(&replicat("r1", OPEN_SCOPE));
    project.add(&replicat("r2", "MAP a.b, TARGET c.b;"));
    let (mut workspace, paths) =
        (Workspace::new(&System::real(), WorkspaceOptions::default()), [project.root.clone()]);
    let mut report = workspace.check(&paths).unwrap();
    let other = report.sources.iter().find(|file| file.name() == "r2.prm").unwrap().span(0..0);
    let fix = report.findings.iter_mut().find_map(|it| it.fix.as_mut()).unwrap();
    fix.edits.push((other, "-- see r1\n".into()));

    let mut fixer = Fixer::new(&mut workspace, &paths, &mut report, Standard::Safe);
    fixer.settle().unwrap();
    let drafts: Vec<_> = fixer.drafts().map(|it| (it.file.text.as_str(), it.fixes)).collect();
    assert!(matches!(drafts[..], [(first, 1), (second, 0)]
        if first.ends_with("NOHANDLECOLLISIONS\n") && second.starts_with("-- see r1\n")));
}

const STATEMENTS: [&str; 12] = [
    "HANDLECOLLISIONS",
    "HANDLECOLLISIONS",
    "NOHANDLECOLLISIONS",
    "ALLOWDUPTARGETMAP",
    "MAPEXCLUDE a.b",
    "REPORTCOUNT EVERY 5 MINUTES",
    "-- a note",
    "MAP a.b, TARGET c.b;",
    "MAP a.*, TARGET c.*;",
    "MAP d.e, TARGET c.e,\n  REPERROR (1403, DISCARD);",
    "MAP d.f, TARGET c.f, WHERE (n = 'Y');",
    "MAP d.g, TARGET c.g, COLMAP (USEDEFAULTS, n = @COMPUTE (p\n  - q\n));",
];

/// What was meant, and what was typed.
const SLIPS: [(&str, &str); 14] = [
    ("MAP ", "MPA "),
    ("MAP a", "MAPa"),
    ("MAPEXCLUDE", "MAPEXCLUD"),
    ("ALLOWDUP", "ALOWDUP"),
    ("HANDLECOLL", "HANDLECOL"),
    ("TARGET ", "TRAGET "),
    (" - ", " – "),
    ("'Y'", "‘Y’"),
    (", ", ",\u{a0}"),
    ("--", "#"),
    ("--", "—"),
    (";", ""),
    (";", ","),
    (",\n", "\n"),
];

/// A file as it was meant, and as it was typed.
fn generated(seed: u64) -> [String; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    let meant: Vec<_> =
        (0..random.usize(2..8)).map(|_| random.choice(STATEMENTS).unwrap()).collect();
    let typed = meant.iter().map(|statement| {
        let slips: Vec<_> = SLIPS.iter().filter(|(right, _)| statement.contains(right)).collect();
        match random.choice(slips).filter(|_| random.usize(..4) == 0) {
            Some((right, wrong)) => statement.replacen(right, wrong, 1),
            None => statement.to_string(),
        }
    });
    [meant.join("\n"), typed.collect::<Vec<_>>().join("\n")].map(|body| replicat("r", &body))
}

#[test]
fn safe_fixes_of_files_with_random_slips_leave_the_diff_empty() {
    const FILES: u64 = 400;
    let project = Project::new("=== gglint.toml\n");
    (0..FILES).for_each(|seed| project.write(format!("{seed}/r.prm"), &generated(seed)[1]));
    assert!(project.run("check --fix").status < 2);

    let scratch = Project::new("=== gglint.toml\n");
    let read = |text: &str| {
        scratch.write("r.prm", text);
        let options =
            WorkspaceOptions { keep_models: true, skip_rules: true, ..WorkspaceOptions::default() };
        Workspace::new(&System::real(), options).check(&[scratch.path("r.prm")]).unwrap()
    };
    let errors = |report: &Report| report.parses().map(|it| it.errors.len()).sum::<usize>();
    let is_same = |reports: [&Report; 2], root: &Path| {
        let versions =
            reports.map(|it| Version { models: it.models().map(|it| &**it).collect(), root });
        Comparison::of(versions).is_identical()
    };
    let (mut changed, mut mended) = (0, 0);
    for seed in 0..FILES {
        let ([meant, typed], fixed) = (generated(seed), project.read(&format!("{seed}/r.prm")));
        if fixed == typed {
            continue;
        }
        changed += 1;
        let context = format!("seed {seed}:\n{typed}\nbecame\n{fixed}");
        let (before, after) = (read(&typed), read(&fixed));
        assert!(errors(&after) <= errors(&before), "{context}");
        assert!(is_same([&before, &after], &scratch.root), "{context}");
        assert_eq!(fixed.matches("a note").count(), typed.matches("a note").count(), "{context}");

        // Once its author has corrected the spelling too, the file does what was meant.
        let spelling = [("MPA ", "MAP "), ("MAPa", "MAP a"), ("EXCLUD ", "EXCLUDE ")];
        let spelling =
            spelling.iter().chain(&[("ALOW", "ALLOW"), ("COLI", "COLLI"), ("TRAG", "TARG")]);
        let corrected =
            read(&spelling.fold(fixed, |text, (wrong, right)| text.replace(wrong, right)));
        if errors(&corrected) == 0 {
            mended += 1;
            assert!(is_same([&read(&meant), &corrected], &scratch.root), "{context}");
        }
    }
    assert!(changed > FILES / 4 && mended > FILES / 5, "{changed} changed, {mended} mended");
}
