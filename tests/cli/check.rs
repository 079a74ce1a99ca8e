//! What is checked, which rules report, and the exit status.

use std::process::Stdio;

use crate::common::{Project, Run};

/// A Replicat of this group with a login, so that its body starts on line 3.
pub fn replicat(group: &str, body: &str) -> String {
    format!("REPLICAT {group}\nUSERIDALIAS gg\n{body}\n")
}

pub const MAP: &str = "MAP shop.item, TARGET dr.item;";
pub const OPEN_SCOPE: &str = "HANDLECOLLISIONS\nMAP shop.item, TARGET dr.item;";

/// SHOP.A and SHOP.B have no key.
pub const SCHEMA: &str = "=== schema.sql
CREATE TABLE shop.a (x NUMBER);
CREATE TABLE shop.b (x NUMBER);
CREATE TABLE shop.item (id NUMBER PRIMARY KEY);
";

#[test]
fn nothing_to_check_is_a_failure() {
    let project = Project::new("=== notes.txt\n");
    project.run("check").expect(2, "no parameter file");
    project.run("check missing.prm").expect(2, "missing.prm");
    project.run("check --no-such-option").expect(2, "--no-such-option");
}

#[test]
fn the_status_follows_the_worst_finding_and_fail_on() {
    Project::new(&replicat("r1", MAP)).run("check").expect(0, "nothing to report");
    let project = Project::new(&replicat("r1", OPEN_SCOPE));
    project.run("check").expect(1, "1 warning");
    project.run("check --fail-on error").expect(0, "1 warning");
    project.write("gglint.toml", "fail-on = 'error'");
    project.run("check").expect(0, "1 warning");
    project.run("check --fail-on warning").expect(1, "1 warning");
    project.write("gglint.toml", "[severity]\n'handlecollisions-*' = 'info'");
    project.run("check").expect(0, "1 info finding");
    project.run("check --fail-on info").expect(1, "1 info finding");
}

#[test]
fn a_file_that_cannot_be_read_does_not_hide_the_others() {
    let project = Project::new(&replicat("r1", OPEN_SCOPE));
    std::fs::File::create(project.path("huge.prm")).unwrap().set_len(33 << 20).unwrap();
    project
        .run("check")
        .expect(2, "handlecollisions-unbounded")
        .expect(2, "huge.prm: cannot be read");
    let json = project.run("check --output-format json").json();
    assert_eq!(json["summary"]["failures"][0]["file"], "huge.prm");
}

#[test]
fn options_and_settings_choose_the_rules() {
    let project =
        Project::new(&(replicat("r1", "HANDLECOLLISIONS\nMAP shop.a, TARGET dr.a;") + SCHEMA));
    let (scope, key) = ("r1.prm:3 handlecollisions-unbounded", "r1.prm:4 keyless-table SHOP.A");
    assert_eq!(project.findings("--select keyless-*"), [key]);
    assert_eq!(project.findings("--select keyless-*,*-unbounded --ignore keyless-table"), [scope]);
    project.write("gglint.toml", "select = ['keyless-table']");
    assert_eq!(project.findings(""), [key]);
    assert_eq!(project.findings("--select handlecollisions-unbounded"), [scope]);
    project.run("check --select keyles-table").expect(2, "did you mean `keyless-table`");
    project.write("gglint.toml", "\nrelase = 19");
    project.run("check").expect(2, "gglint.toml:2: unknown key `relase`; did you mean `release`?");
}

#[test]
fn statistics_count_each_rule() {
    let project = Project::new(&(replicat("r1", "MAP shop.*, TARGET dr.*;") + SCHEMA));
    project.run("check --statistics").expect(1, "2  warning  keyless-table\n");
    let json = project.run("check --statistics --output-format json").json();
    assert_eq!(json["rules"][0]["count"], 2);
    project.run("check --statistics --output-format sarif").expect(2, "--statistics needs");
}

#[test]
fn excludes_hold_for_named_files_only_when_forced() {
    let project = Project::new(&format!(
        "=== gglint.toml\nexclude = ['old/']\n=== .gitignore\nbuilt/\n=== old/r1.prm\n\
         {0}=== built/r1.prm\n{0}",
        replicat("r1", OPEN_SCOPE)
    ));
    project.run("check").expect(2, "no parameter file");
    assert_eq!(project.findings("--no-ignore"), ["built/r1.prm:3 handlecollisions-unbounded"]);
    project.run("check old/r1.prm").expect(1, "old/r1.prm:3");
    project.run("check --force-exclude old/r1.prm").expect(0, "Checked 0 files");
}

#[test]
fn standard_input_stands_in_for_its_file() {
    let project = Project::new(&(replicat("r1", MAP) + SCHEMA));
    let input = replicat("r1", "MAP shop.a, TARGET dr.a;");
    project
        .run_with_input("check - --stdin-filename r1.prm", &input)
        .expect(1, "SHOP.A has no key");
    project
        .run_with_input("check - --stdin-filename new/r1.prm", &input)
        .expect(0, "Checked 1 file");
    project.run_with_input("check -", &input).expect(2, "needs --stdin-filename");
    project.run_with_input("check --fix --stdin-filename r1.prm", &input).expect(2, "--fix");
    let diff =
        project.run_with_input("check --diff --stdin-filename r1.prm", replicat("r1", OPEN_SCOPE));
    diff.expect(1, "+NOHANDLECOLLISIONS");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new(&replicat("r1", OPEN_SCOPE));
    for (args, status) in
        [("check", 1), ("check --output-format json", 1), ("rule", 0), ("completions bash", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(project.command(args).stdout(Stdio::from(writer)));
        assert_eq!((run.status, run.stderr.as_str()), (status, ""), "{args}");
    }
}

#[test]
fn rules_and_completions_are_printed() {
    let project = Project::new("");
    project.run("rule").expect(0, "keyless-lob-table");
    project.run("rule keyless-table").expect(0, "## Example");
    project.run("rule keyles-table").expect(2, "did you mean `keyless-table`");
    project.run("--version").expect(0, env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project.run(&format!("completions {shell}")).expect(0, "write-baseline");
    }
}

#[test]
fn the_summary_names_text_that_is_not_known() {
    for (body, line) in [
        ("MACRO #load PARAMS (#name) BEGIN\nINCLUDE #name.inc\nEND;\n#load (maps)", 4),
        ("{{ settings }}\nMAP a.t, TARGET b.t;", 3),
        ("MAP a.t, TARGET b.t, {{ options }};", 3),
    ] {
        let project = Project::new(&replicat("r1", body));
        project.run("check").expect(0, &format!("belongs at r1.prm:{line} is not known"));
    }
    let value = Project::new(&replicat("r1", "GROUPTRANSOPS {{ size }}\nMAP a.t, TARGET b.t;"));
    let summary = &value.run("check --output-format json").json()["summary"];
    assert_eq!(summary["lines_with_unknown_text"], 0);
}

#[test]
fn the_summary_counts_a_definition_that_does_not_show_the_key() {
    let project = Project::new(&replicat("r1", "MAP a.t, TARGET a.t;"));
    let column = "N 64 50 0 0 0 1 0 50 50 0 0 0 0 0 1 0 1 0";
    project.write(
        "a.def",
        format!("Definition for table A.T\nColumns: 1\n{column}\nEnd of definition"),
    );
    project.run("check").expect(0, "1 mapping has a definition that does not show the key");
}

#[test]
fn a_group_a_host_or_a_file_may_be_named_pass() {
    let project = Project::new(
        "=== pass.prm\nEXTRACT pass\nUSERIDALIAS pass DOMAIN pass\nDISCARDFILE ./dirrpt/pass, APPEND
RMTHOST pass, MGRPORT 7809\nRMTTRAIL aa\nTABLE pass.t;",
    );
    project.run("check").expect(0, "nothing to report");
}
