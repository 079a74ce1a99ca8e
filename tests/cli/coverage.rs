//! An all-clear says what it covers.

use serde_json::Value;

use crate::common::{Project, Run};

const CLEAN: &str = "REPLICAT r\nUSERIDALIAS t\nMAP a.b, TARGET c.b;\n";
const RISKY: &str = "REPLICAT rp\nUSERIDALIAS p\nHANDLECOLLISIONS\nMAP a.b, TARGET c.b;\n";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n";
const NO_FEEDER: &str = "=== gglint.toml\n[[flows]]\nfrom = []\nto = 'dirprm/r.prm'\n";
const KEYED: &str =
    "CREATE TABLE a.b (x NUMBER PRIMARY KEY);\nCREATE TABLE c.b (x NUMBER PRIMARY KEY);\n";

/// A project in which everything is checked.
fn covered(more: &str) -> Project {
    Project::new(&format!("=== dirprm/r.prm\n{CLEAN}=== dirsql/t.sql\n{KEYED}{more}"))
}

/// Each as `reason file:line`. Most of these Replicats have no feeder, which `pairing.rs` tests.
fn passed_over(project: &Project, args: &str) -> Vec<String> {
    let json = project.run(&format!("check --output-format json {args}")).json();
    let describe = |gap: &Value| {
        let line = gap["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
        format!("{} {}{line}", gap["reason"].as_str().unwrap(), gap["file"].as_str().unwrap())
    };
    let gaps = json["summary"]["passed_over"].as_array().unwrap().iter();
    gaps.filter(|gap| gap["reason"] != "unpaired").map(describe).collect()
}

fn commit(project: &Project) {
    for step in ["init", "add -A", "commit -m old"] {
        project.git(step);
    }
}

#[test]
fn a_run_that_covers_everything_has_no_note() {
    let project = covered(NO_FEEDER);
    assert_eq!(passed_over(&project, ""), [""; 0]);
    assert_eq!(project.run("check").expect(0, "nothing to report").stdout.lines().count(), 2);
}

#[test]
fn an_ignored_file_is_named_unless_git_knows_it_for_untracked() {
    let project = covered(&format!("=== prod/rp.prm\n{RISKY}"));
    commit(&project);
    project.add(&format!("=== .gitignore\nprod/\nbuilt/\n=== built/rp.prm\n{RISKY}"));
    assert_eq!(passed_over(&project, ""), ["ignored prod/rp.prm"]);
    project.run("check").expect(0, "Not checked: prod/rp.prm");
    project.run("explain").expect(0, "Not checked: prod/rp.prm");
    for args in ["--no-ignore", ". prod/rp.prm", "dirprm"] {
        assert!(!passed_over(&project, args).iter().any(|it| it.starts_with("ignored")), "{args}");
    }

    std::fs::remove_dir_all(project.path(".git")).unwrap();
    assert_eq!(passed_over(&project, ""), ["ignored built/rp.prm", "ignored prod/rp.prm"]);
}

#[test]
fn files_that_a_walk_passes_over_are_named() {
    let project = covered(&format!(
        "=== gglint.toml\nexclude = ['old/']\n=== old/rp.prm\n{RISKY}=== dirprm/rl.prm\n{POINTER}\
         === mesh.prm\nset Degree = 2\n=== dirprm/new.prm\n-- to come\n"
    ));
    let expected = [
        "lfs-pointer dirprm/rl.prm",
        "excluded old/rp.prm",
        "other-program mesh.prm",
        "empty dirprm/new.prm",
    ];
    assert_eq!(passed_over(&project, ""), expected);
    for command in ["check", "check --output-format sarif", "explain", "explain --table a.b"] {
        let run = project.run(command);
        expected.iter().for_each(|gap| _ = run.expect(0, gap.split_once(' ').unwrap().1));
    }
    project.run("check old").expect(2, "old/rp.prm, which gglint.toml excludes");
}

#[cfg(unix)]
#[test]
fn links_that_are_not_followed_are_named() {
    let project = covered("=== gglint.toml\n=== common/notes.txt\n");
    project.write("../outside/rp.prm", RISKY);
    project.write("../outside/t.sql", KEYED);
    for (target, link) in [
        ("nowhere.prm", "dirprm/gone.prm"),
        ("../../outside/rp.prm", "dirprm/rp.prm"),
        ("../../outside", "dirprm/prod"),
        ("../common", "dirprm/common"),
        (".", "dirprm/same"),
        ("nowhere.sql", "dirsql/gone.sql"),
        ("../../outside/t.sql", "dirsql/out.sql"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    let expected = [
        "dangling-link dirprm/gone.prm",
        "outside-link dirprm/prod",
        "outside-link dirprm/rp.prm",
        "folder-link dirprm/common",
        "unread-definitions dirsql/gone.sql",
        "unread-definitions dirsql/out.sql",
    ];
    assert_eq!(passed_over(&project, "dirprm"), expected);
    project.run("check dirprm/prod").expect(1, "handlecollisions-unbounded");
}

#[test]
fn an_include_that_is_an_lfs_pointer_gets_one_finding() {
    let project = Project::new(&format!("{CLEAN}INCLUDE maps.inc\n=== maps.inc\n{POINTER}"));
    assert_eq!(project.findings(""), ["r.prm:4 include-not-found"]);
    project.run("check").expect(1, "git lfs pull");
}

#[test]
fn wildcards_and_placeholders_are_named_with_their_lines() {
    let project = covered(
        "=== dirprm/rt.prm.j2\nREPLICAT rt\nUSERIDALIAS {{ alias }}\n{{ more }}\n\
         MAP hr.*, TARGET dr.*;\nMAP a.b, TARGET c.b, WHERE (x = {{ site }});\n\
         === dirsql/hr.sql\nCREATE TABLE hr.a (x NUMBER PRIMARY KEY REFERENCES hr.b);\n",
    );
    let gaps = passed_over(&project, "");
    for gap in [
        "placeholder dirprm/rt.prm.j2:2",
        "unknown-text dirprm/rt.prm.j2:3",
        "placeholder dirprm/rt.prm.j2:5",
    ] {
        assert!(gaps.iter().any(|it| it == gap), "{gap}: {gaps:?}");
    }
    project.run("check").expect(0, "hr.* (dirprm/rt.prm.j2:4)");
}

#[test]
fn the_notes_stay_short() {
    let project = covered(NO_FEEDER);
    for n in 10..50 {
        project.write(format!("dirprm/r{n}.prm"), POINTER);
        project.write(format!("dirsql/t{n}.sql"), format!("CREATE TABLE x.t{n} (x NUMBER);"));
        project.write(format!("dirsql/u{n}.sql"), format!("CREATE TABLE x.u{n} (x NUMBER"));
    }
    let run = project.run("check");
    run.expect(0, "dirprm/r12.prm and 37 more");
    assert!(run.stdout.lines().count() == 4 && run.stdout.len() < 700, "{}", run.stdout);
    assert_eq!(passed_over(&project, "").len(), 80);
}

#[test]
fn a_named_file_without_parameters_gets_one_message() {
    let prose = "Some words about the deployment\n".repeat(30);
    for (name, text) in [
        ("notes.json", "{\"a\": 1}\n"),
        ("mesh.prm", "set Degree = 2\nsubsection Mesh\nend\n"),
        ("server.prm", "port = 80\nreport = 1\n"),
        ("schema.sql", KEYED),
        ("model.prm", "list gamma 10\nlist r 1.5\nvar size 10.\nvar movie 1\n"),
        ("start.oby", "DBLOGIN USERIDALIAS t\nSTART MGR\nINFO ALL\n"),
        ("page.inc", "<?php echo 1;\n"),
        ("README.md", &format!("# Notes\n\nREPLICAT r\n\n{prose}")),
        ("rl.prm", POINTER),
        ("empty.prm", ""),
        ("comments.prm", "-- to come\nCOMMENT later\n"),
    ] {
        let project = Project::new("");
        project.write(name, text);
        let run = project.run(&format!("check {name}"));
        run.expect(2, &format!("{name}: "));
        assert_eq!((run.stdout.as_str(), run.stderr.lines().count()), ("", 1), "{run:#?}");
        // pre-commit names every file of a matching name. Most JSON is unrelated, so it gets no note.
        let note = if name.ends_with(".json") { "nothing to report" } else { name };
        project.run(&format!("check --force-exclude {name}")).expect(0, note);
    }
}

#[test]
fn a_refused_file_does_not_stop_the_others() {
    let project = Project::new(&format!("{RISKY}=== notes.json\n{{}}\n"));
    let run = project.run("check notes.json rp.prm");
    run.expect(2, "notes.json: holds no").expect(2, "handlecollisions-unbounded");
}

#[test]
fn a_named_file_with_slips_or_only_a_part_is_checked() {
    for (name, text, status) in [
        ("mgr.prm", "PROT 7809\n", 1),
        ("GLOBALS", "GGSHEMA gg\n", 1),
        ("r.prm", "REPLICTA r\nUSERIDALAIS t\n", 1),
        ("r.txt", &format!("Orders to the warehouse\n{RISKY}"), 1),
        ("maps.inc", "MPA a.b, TARGET c.b;\n", 1),
        ("maps.inc", "MAP b, TARGET b;\n", 1),
        ("lib.mac", "MACRO #m\nBEGIN\na = 1,\nb = 2\nEND;\n", 0),
        ("r.prm.j2", "{{ body }}\n", 0),
        ("GLOBALS", "", 0),
    ] {
        let project = Project::new("");
        project.write(name, text);
        project.run(&format!("check {name}")).expect(status, "Checked 1 file");
    }
}

#[test]
fn an_included_file_is_checked_whatever_it_holds() {
    let project = Project::new(&format!(
        "{CLEAN}INCLUDE none.inc\nINCLUDE odd.prm\n=== none.inc\n-- none here\n=== odd.prm\nwhat is this\n"
    ));
    project.run("check none.inc").expect(0, "Checked 1 file");
    project.run("check odd.prm").expect(1, "unknown-parameter");
    assert_eq!(passed_over(&project, ""), ["no-definition r.prm"]);
}

#[test]
fn diff_names_what_it_passes_over_and_fails_if_that_differs() {
    let project = covered(&format!("=== prod/rp.prm\n{RISKY}=== dirprm/rl.prm\n{POINTER}"));
    commit(&project);
    project.write(".gitignore", "prod/\n");
    commit(&project);
    let run = project.run("diff --base HEAD");
    run.expect(0, "Not checked: prod/rp.prm,").expect(0, "Not checked: dirprm/rl.prm,");
    assert!(!project.run("diff --base HEAD dirprm").expect(0, "rl.prm").stdout.contains("prod"));

    project.write("prod/rp.prm", CLEAN);
    project.write("dirprm/rl.prm", POINTER.replace("12", "13"));
    let run = project.run("diff --base HEAD");
    run.expect(1, "What differs in dirprm/rl.prm and prod/rp.prm was not compared");
    let json = project.run("diff --base HEAD --output-format json").json();
    assert_eq!(json["summary"]["files_not_compared"][1], "prod/rp.prm");
}

#[test]
fn diff_takes_an_emptied_file_for_a_change() {
    let project = Project::new(&format!("=== old/r.prm\n{CLEAN}=== new/r.prm\n-- gone\n"));
    project.run("diff old/r.prm new/r.prm").expect(1, "A.B");
}

#[test]
fn a_name_that_cannot_be_decoded_is_named() {
    let project = Project::new(&CLEAN.replace("a.b", "hr.\"GEBÜHR\""));
    project.write("a.sql", b"CREATE TABLE HR.GEB\xDCHR (a NUMBER);\n");
    for command in ["check", "explain", "diff . ."] {
        project.run(command).expect(0, "Not read: a.sql:1").expect(0, "UTF-8");
    }
}

#[test]
fn ci_formats_write_paths_from_the_root_of_the_checkout() {
    let project = Project::new(&format!("=== site/dirprm/rp.prm\n{RISKY}"));
    let run = |format: &str, folder: &str| {
        let mut command = project.command(&format!("check --output-format {format}"));
        Run::of(command.current_dir(project.path(folder)).env("CI_PROJECT_DIR", &project.root))
    };
    run("github", "site").expect(1, "file=site/dirprm/rp.prm");
    commit(&project);
    for format in ["github", "sarif", "gitlab"] {
        let from_root = run(format, ".");
        from_root.expect(1, "site/dirprm/rp.prm");
        let findings = |run: &Run| match format {
            "sarif" => run.json()["runs"][0]["results"].to_string(),
            _ => run.stdout.clone(),
        };
        assert_eq!(findings(&run(format, "site/dirprm")), findings(&from_root));
    }
    run("json", "site").expect(1, "\"file\":\"dirprm/rp.prm\"");
}

#[test]
fn a_table_that_too_many_statements_name_is_not_passed_over_in_silence() {
    let project = |replicats: usize| {
        let file =
            |n| format!("=== r{n}.prm\nREPLICAT r{n}\nUSERIDALIAS t\nMAP a.t, TARGET b.t;\n");
        let extract = "=== e.prm\nEXTRACT e\nUSERIDALIAS s\nEXTTRAIL ./dirdat/aa\nTABLE a.t;\n";
        Project::new(&(extract.to_owned() + &String::from_iter((0..replicats).map(file))))
    };
    let note = "More than 64 statements name one table";
    let compared = project(64).run("check");
    assert!(!compared.expect(1, "applied-twice").stdout.contains(note));
    project(65).run("check").expect(0, note).expect(0, "r0.prm");
}

#[test]
fn sequences_do_not_make_two_sites_look_like_copies() {
    let site = |folder: &str, own: &str, other: &str, host: &str| {
        let takes = |container| format!("TABLE {container}.app.*;\nSEQUENCE {own}.app.s;");
        let (captured, pumped) = (takes(own), takes("*"));
        format!(
            "=== {folder}/e.prm\nEXTRACT e\nUSERIDALIAS cdb\nEXTTRAIL ./dirdat/ll\n{captured}\n\
             === {folder}/p.prm\nEXTRACT p\nRMTHOST {host}, MGRPORT 7809\nRMTTRAIL ./dirdat/rr\n\
             PASSTHRU\n{pumped}\n\
             === {folder}/r.prm\nREPLICAT r\nUSERIDALIAS pdb\nMAP {other}.app.*, TARGET app.*;\n"
        )
    };
    let project = Project::new(&(site("a", "x", "y", "h2") + &site("b", "y", "x", "h1")));
    let run = project.run("check --select container-mismatch");
    assert!(!run.expect(0, "nothing to report").stdout.contains("No feeder"), "{}", run.stdout);
}
