//! No file may crash a run, hang it, or keep the other files from being checked.

use crate::common::Project;

const HEAD: &str = "REPLICAT bad\nUSERIDALIAS t\n";
const OTHER: &str = "REPLICAT other\nUSERIDALIAS u\nHANDLECOLLISIONS\nMAP x.t, TARGET y.t;\n";

#[track_caller]
fn survives(project: &Project, status: i32, text: &str) {
    project.run("check").expect(status, text).expect(status, "handlecollisions-unbounded");
}

#[test]
fn text_past_a_limit_is_refused() {
    let filter = |condition: String| format!("{HEAD}MAP a.t, TARGET b.t, FILTER ({condition});");
    let doubling = (1..40)
        .map(|n| format!("MACRO #m{n} BEGIN\n#m{0} ()\n#m{0} ()\nEND;\n", n - 1))
        .collect::<String>();
    for (text, rule) in [
        (filter("@IF (".repeat(100_000) + "1" + &")".repeat(100_000)), "limit-exceeded"),
        (format!("{HEAD}MACRO #m0 BEGIN\nEND;\n{doubling}#m39 ()"), "limit-exceeded"),
        (format!("{HEAD}MACRO #again BEGIN\n#again ()\nEND;\n#again ()"), "invalid-macro"),
        (format!("{HEAD}INCLUDE bad.prm"), "invalid-include"),
    ] {
        let project = Project::new(OTHER);
        project.write("bad.prm", text);
        survives(&project, 1, rule);
    }
}

#[test]
fn a_finding_that_nested_macros_repeat_is_one_with_a_short_trace() {
    let doubling = (1..=12)
        .map(|n| format!("MACRO #m{n} BEGIN\n#m{0} ()\n#m{0} ()\nEND;\n", n - 1))
        .collect::<String>();
    let text = format!("{HEAD}MACRO #m0 BEGIN\nMAP a.t, TARGET b.t;\nEND;\n{doubling}#m12 ()");
    let output = Project::new(&text).run("check --output-format json").stdout;
    let output: serde_json::Value = serde_json::from_str(&output).unwrap();
    let [finding] = &output["findings"].as_array().unwrap()[..] else { panic!("{output}") };
    assert_eq!(finding["related"].as_array().unwrap().len(), 20);
}

#[test]
fn a_long_chain_and_a_backtracking_wildcard_are_simply_read() {
    let (wildcard, name) = ("*a".repeat(60) + "b", "a".repeat(120));
    let project = Project::new(&format!(
        "{HEAD}MAP a.{wildcard}, TARGET b.*;\nMAP a.{name}, TARGET b.*, FILTER (1{});\n=== s.sql\n\
         CREATE TABLE a.{name} (x NUMBER PRIMARY KEY);",
        "+1".repeat(100_000)
    ));
    assert_eq!(project.findings(""), [""; 0]);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let project = Project::new(OTHER);
    std::fs::File::create(project.path("huge.prm")).unwrap().set_len(50 << 20).unwrap();
    survives(&project, 2, "huge.prm: cannot be read: it is larger than the limit");
}

#[test]
fn binary_files_are_passed_over_or_refused() {
    let project = Project::new(OTHER);
    let noise: Vec<u8> = std::iter::repeat_with({
        let mut rng = fastrand::Rng::with_seed(7);
        move || rng.u8(..)
    })
    .take(200_000)
    .collect();
    project.write("noise.prm", &noise);
    project.write("noise.sql", &noise);
    assert_eq!(project.findings(""), ["other.prm:3 handlecollisions-unbounded"]);
    project.run("check noise.prm").expect(2, "noise.prm: holds no GoldenGate parameters");
}

#[test]
fn a_long_word_is_not_repeated_in_full() {
    let project = Project::new(&format!("{HEAD}{}", "x".repeat(100_000)));
    let run = project.run("check --output-format concise");
    assert!(run.expect(1, "unknown-parameter").stdout.len() < 1000);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::common::{BINARY, Run};

    #[test]
    fn a_fifo_is_never_opened() {
        let project = Project::new(&format!("{OTHER}INCLUDE pipe.inc\nNOHANDLECOLLISIONS"));
        let made = std::process::Command::new("mkfifo")
            .args(["pipe.prm", "pipe.inc", "pipe.sql"])
            .current_dir(&project.root)
            .status();
        assert!(made.unwrap().success());
        project
            .run("check")
            .expect(2, "pipe.prm: cannot be read: it is not a regular file")
            .expect(2, "include-not-found");
    }

    #[test]
    fn a_write_that_fails_loses_nothing() {
        let project = Project::new(OTHER);
        project.run("check --write-baseline --baseline old.jsonl").expect(0, "old.jsonl");
        project.write("bad.prm", format!("{HEAD}MAP a.t, TARGET b.t\n"));
        let state = || {
            let files = std::fs::read_dir(&project.root).unwrap().count();
            (files, project.read("bad.prm"), project.read("old.jsonl"))
        };
        let before = state();
        for (command, message) in [
            ("check --fix", "was not fixed"),
            ("check --write-baseline --baseline old.jsonl", "was not written"),
            ("init", "was not written"),
        ] {
            // With no room for a byte, a write fails as on a full disk.
            let script = format!("ulimit -f 0; exec \"$0\" {command}");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script, BINARY]).current_dir(&project.root);
            Run::of(&mut shell).expect(2, message);
            assert_eq!(state(), before);
        }
    }

    #[test]
    fn links_that_loop_or_dangle_do_no_harm() {
        let project = Project::new(OTHER);
        for (target, link) in
            [(".", "loop"), (".", "schema"), ("self.prm", "self.prm"), ("gone", "gone.prm")]
        {
            symlink(target, project.path(link)).unwrap();
        }
        assert_eq!(project.findings(""), ["other.prm:3 handlecollisions-unbounded"]);
    }

    #[test]
    fn nothing_from_outside_the_project_reaches_the_output() {
        let project = Project::new("=== gglint.toml\n");
        let outside = project.path("../outside");
        project.write("../outside/a.prm", "REPLICAT leaked\nLEAKED\n");
        project.write("../outside/t.sql", "CREATE TABLE a.leaked (x NUMBER);");
        for (target, link) in [
            ("a.prm", "link.prm"),
            ("a.prm", "link.inc"),
            ("a.prm", "GLOBALS"),
            ("t.sql", "t.sql"),
            (".", "dirsql"),
        ] {
            symlink(outside.join(target), project.path(link)).unwrap();
        }
        let includes = [
            "../outside/a.prm",
            "link.inc",
            "dirsql/a.prm",
            outside.join("a.prm").to_str().unwrap(),
        ]
        .map(|path| format!("INCLUDE {path}\n"));
        project.write(
            "bad.prm",
            format!("{HEAD}SOURCEDEFS ../outside/t.sql\n{}MAP a.*, TARGET b.*;", includes.concat()),
        );
        for command in ["check", "explain", "check --force-exclude link.prm bad.prm"] {
            let run = project.run(command);
            assert!(
                !(run.stdout.clone() + &run.stderr).to_lowercase().contains("leaked"),
                "{run:#?}"
            );
        }
        project.run("check").expect(1, "outside the project");
    }
}
