//! `gglint format`. The style itself is tested in its own crate.

use crate::common::Project;

const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\n";
const UNTIDY: &str = "replicat r\nuseridalias t\nmap a.t,target b.t;\n";
const TIDY: &str = "REPLICAT r\nUSERIDALIAS t\nMAP a.t, TARGET b.t;\n";

fn with(path: &str, contents: impl AsRef<[u8]>) -> Project {
    let project = Project::new("=== gglint.toml\n");
    project.write(path, contents);
    project
}

#[test]
fn check_and_diff_write_nothing_and_fail_until_the_file_is_formatted() {
    let project = with("r.prm", UNTIDY);
    project.run("format --check").expect(1, "Would reformat r.prm");
    project.run("format --diff").expect(1, "-map a.t,target b.t;\n+REPLICAT r\n");
    assert_eq!(project.read("r.prm"), UNTIDY);
    project.run("format").expect(0, "1 file reformatted");
    assert_eq!(project.read("r.prm"), TIDY);
    project.run("format --check").expect(0, "1 file already formatted");
    project.run("format --diff").expect(0, "0 files would be reformatted");
}

#[test]
fn standard_input_is_printed_and_no_file_is_written() {
    let project = with("r.prm", "ddl\n");
    for args in ["format -", "format --stdin-filename r.prm"] {
        let run = project.run_with_input(args, UNTIDY);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, TIDY, ""));
        assert_eq!(project.run_with_input(args, TIDY).stdout, TIDY);
    }
    assert_eq!(project.run_with_input("format --check -", UNTIDY).status, 1);
    assert_eq!(project.run_with_input("format -", "").status, 0);
    assert_eq!(project.read("r.prm"), "ddl\n");
}

#[test]
fn the_width_is_configured() {
    let project = with("r.prm", format!("{HEAD}MAP a.t, TARGET b.t, KEYCOLS (id);\n"));
    project.write("gglint.toml", "line-width = 30");
    project.run("format").expect(0, "1 file reformatted");
    assert!(project.read("r.prm").ends_with("b.t,\n  KEYCOLS (id);\n"));
    project.write("gglint.toml", "line-width = 0");
    project.run("format").expect(2, "gglint.toml:1");
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let latin = |text: &str| text.chars().map(|it| it as u8).collect::<Vec<_>>();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    type Encoder = fn(&str) -> Vec<u8>;
    let encoders: [Encoder; 3] = [latin, utf16, marked];
    for (encode, first) in
        encoders.into_iter().flat_map(|it| [(it, ""), (it, "CHARSET ISO-8859-1\n")])
    {
        let bytes = |body: &str| encode(&format!("{first}-- Grüße\n{body}").replace('\n', "\r\n"));
        let project = with("r.prm", bytes(UNTIDY));
        project.run("format").expect(0, "1 file reformatted");
        assert_eq!(std::fs::read(project.path("r.prm")).unwrap(), bytes(TIDY));
    }
}

#[test]
fn the_diff_shows_no_password_and_the_file_keeps_them() {
    let text = "macro #pw begin Tr0ub--4dor\nend;\nreplicat r\nuserid u,password Hunter2\n\
                -- userid old, password Swordfish\nsetenv(DB_PASSWORD='Sesame')\nmap a.t,target b.t;\n";
    let project = with("r.prm", text);
    let diff = project.run("format --diff");
    diff.expect(1, "+USERID u, PASSWORD ********");
    project.run("format").expect(0, "1 file reformatted");
    for secret in ["Tr0ub", "4dor", "Hunter2", "Swordfish", "Sesame"] {
        assert!(
            !diff.stdout.contains(secret) && project.read("r.prm").contains(secret),
            "{secret}"
        );
    }
}

#[test]
fn a_folder_stands_for_its_includes_and_a_named_file_only_for_itself() {
    let project = with("r.prm", format!("{HEAD}include maps.inc\n"));
    project.add("=== maps.inc\nmap a.t,target b.t;\n=== unused.inc\nbatchsql\n");
    project.run("format r.prm").expect(0, "1 file reformatted");
    assert_eq!(project.run("format --check").stdout, "Would reformat maps.inc\n");
    project.run("format . unused.inc").expect(0, "2 files reformatted");
    assert_eq!(project.read("unused.inc"), "BATCHSQL\n");
}

#[test]
fn scripts_payloads_and_excluded_files_stay() {
    let project = with("old/r.prm", UNTIDY);
    project.write("gglint.toml", "exclude = 'old'");
    project.write("make.sh", format!("#!/bin/sh\ncat > r.prm <<EOF\n{UNTIDY}EOF\n"));
    project.write("r.json", "{\"config\": [\n\"replicat r\",\n\"map a.t,target b.t;\"]}");
    project.write("page.inc", "<?php\n  echo 1;\n\n\n");
    project.run("format make.sh r.json page.inc").expect(0, "0 files reformatted");
    project.run("format --force-exclude old/r.prm page.inc").expect(0, "0 files reformatted");
    project.run("format old/r.prm").expect(0, "1 file reformatted");
}

#[test]
fn an_include_whose_words_are_names_to_some_process_is_refused() {
    let project = with("cols/names.inc", "batchsql\n");
    project.write("a/e.prm", "EXTRACT e\nTABLE a.t, COLS (id,\nINCLUDE ../cols/names.inc\n);\n");
    project.write("r.prm", UNTIDY);
    project.run("format cols/names.inc r.prm").expect(2, "cols/names.inc: was not formatted");
    assert_eq!([project.read("cols/names.inc"), project.read("r.prm")], ["batchsql\n", TIDY]);
}

#[test]
fn a_suppression_never_comes_to_cover_another_statement() {
    let far = "\n".repeat(60);
    let text = format!("{HEAD}-- gglint: ignore[checkparams-left-in]{far}checkparams\n");
    let project = with("r.prm", &text);
    project.run("format").expect(2, "a suppression comment would cover other statements");
    assert_eq!(project.read("r.prm"), text);
}

#[test]
fn suppressions_and_the_baseline_still_hold() {
    let text = format!(
        "{HEAD}handlecollisions\nmap a.t,target b.t,keycols(id),filter(x*2>1),colmap(a=b,c=d);\n\
         map a.u,target b.u,keycols(id),handlecollisions; -- gglint: ignore[handlecollisions-enabled]\n\
         map a.t target b.t;\n"
    );
    let project = with("r.prm", text);
    project.write("gglint.toml", "line-width = 30\nfail-on = 'info'");
    assert!(project.findings("").len() > 1);
    project.run("check --write-baseline");
    project.run("format").expect(0, "1 file reformatted");
    assert_eq!(project.findings(""), [""; 0]);
}

#[test]
fn a_file_that_cannot_be_written_spares_the_others() {
    let project = with("r.prm", UNTIDY);
    project.write("s.prm", UNTIDY);
    let mut permissions = std::fs::metadata(project.path("r.prm")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("r.prm"), permissions).unwrap();
    project.run("format").expect(2, "r.prm: was not formatted: it is read-only");
    assert_eq!([project.read("r.prm"), project.read("s.prm")], [UNTIDY, TIDY]);
}
