//! The files that are not open: parameter files, definitions and the configuration.

use std::fs;

use gglint_rules::registry;
use serde_json::json;

use crate::HEAD;
use crate::client::{Editor, assert_has, list, text};
use crate::common::Run;

const OPEN_SCOPE: &str = "HANDLECOLLISIONS\nMAP a.t, TARGET a.t;\n";
const KEYLESS: &str = "CREATE TABLE a.t (\n  id NUMBER\n);\n";
const NONE: [&str; 0] = [];

/// A Replicat that is named after its file.
fn replicat(file: &str, body: &str) -> String {
    format!("=== {file}\n{}", text_of(file, body))
}

fn text_of(file: &str, body: &str) -> String {
    HEAD.replace("rshop", file.rsplit('/').next().unwrap().trim_end_matches(".prm")) + body
}

fn unbounded(file: &str) -> String {
    format!("{file}:3 handlecollisions-unbounded")
}

fn changed_on_disk(editor: &mut Editor, created: &[&str]) {
    let changes = created.iter().map(|file| json!({"uri": editor.uri(file), "type": 1}));
    let changes = Vec::from_iter(changes);
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
}

/// What `gglint check` finds in the project, as the editor would show it.
fn found_by_check(editor: &Editor) -> Vec<String> {
    let output = Run::of(&mut editor.project.command("check --output-format json")).json();
    let mut all = list(&output["findings"]).to_vec();
    all.dedup_by_key(|it| ["file", "start", "end", "rule"].map(|key| it[key].clone()));
    let line = |it: &serde_json::Value| {
        format!("{}:{} {}", text(&it["file"]), it["start"]["line"], text(&it["rule"]))
    };
    all.iter().map(line).collect()
}

#[test]
fn the_findings_of_check_show_with_no_file_open() {
    // Each example has a configuration of its own, which keeps it apart from the others.
    let mut files = String::new();
    for rule in registry::all() {
        let own = gglint_rules::example::files(rule.bad);
        files += &format!("=== {}/gglint.toml\n", rule.name);
        files.extend(own.iter().map(|(file, text)| format!("=== {}/{file}\n{text}\n", rule.name)));
    }
    let mut editor = Editor::in_folder(&files);
    let mut expected = found_by_check(&editor);
    assert!(expected.len() >= registry::all().count());
    expected.sort_by_key(|it| it.split(':').next().map(str::to_owned));
    editor.wait_for(&expected);
}

#[test]
fn only_changed_files_are_sent_again_and_closing_keeps_the_findings() {
    let files = ["ra.prm", "rb.prm", "rc.prm"];
    let project = files.map(|it| replicat(it, OPEN_SCOPE)).concat();
    let mut editor = Editor::in_folder(&(project + "=== gglint.toml\nignore = \"applied-twice\""));
    editor.wait_for(&files.map(unbounded));
    editor.open("ra.prm");
    editor.settle();
    editor.publications.clear();
    editor.close("ra.prm");
    assert_eq!(editor.findings(), files.map(unbounded));
    editor.project.write("rc.prm", text_of("rc.prm", "MAP a.t, TARGET a.t;\n"));
    changed_on_disk(&mut editor, &[]);
    editor.wait_for(&["ra.prm", "rb.prm"].map(unbounded));
    // A closed file's warning loses its links to each mapping, so that file may be sent once more.
    editor.publications.retain(|file| file != "ra.prm");
    assert_eq!(editor.publications, ["rc.prm"]);

    // Unsaved text goes with its window.
    editor.open_with("ra.prm", &text_of("ra.prm", "MAP a.t, TARGET a.t;\n"));
    assert_eq!(editor.findings(), [unbounded("rb.prm")]);
    editor.close("ra.prm");
    editor.wait_for(&["ra.prm", "rb.prm"].map(unbounded));
}

#[test]
fn files_and_folders_come_and_go() {
    let mut editor = Editor::in_folder(&replicat("one/ra.prm", OPEN_SCOPE));
    fs::create_dir_all(editor.project.path("two/deep/down")).unwrap();
    editor.wait_for(&[unbounded("one/ra.prm")]);
    editor.project.write("two/deep/down/rb.prm", text_of("rb.prm", OPEN_SCOPE));
    changed_on_disk(&mut editor, &["two/deep/down/rb.prm"]);
    editor.wait_for(&["one/ra.prm", "two/deep/down/rb.prm"].map(unbounded));

    // These two come without an event.
    fs::rename(editor.project.path("one"), editor.project.path("three")).unwrap();
    fs::remove_file(editor.project.path("two/deep/down/rb.prm")).unwrap();
    editor.wait_for(&[unbounded("three/ra.prm")]);

    let root = url::Url::from_file_path(&editor.project.root).unwrap();
    let event = json!({"added": [], "removed": [{"uri": root, "name": ""}]});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    editor.wait_for(&NONE);
    let event = json!({"added": [{"uri": editor.uri("three"), "name": ""}], "removed": []});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    editor.wait_for(&[unbounded("three/ra.prm")]);
}

#[test]
fn an_edit_to_a_library_to_ddl_or_to_the_configuration_shows_everywhere() {
    let library = "MACRO #copy\nBEGIN\nMAP a.t, TARGET a.t;\nEND;\n";
    let replicats = ["ra.prm", "rb.prm"].map(|it| replicat(it, "INCLUDE lib.mac\n#copy()\n"));
    let files = format!("{}=== lib.mac\n{library}=== s.sql\n{KEYLESS}", replicats.concat());
    let mut editor = Editor::in_folder(&(files + "=== gglint.toml\nselect = \"keyless-table\"\n"));
    let keyless = ["ra.prm:4 keyless-table", "rb.prm:4 keyless-table"];
    editor.wait_for(&keyless);
    for (file, language, old, new) in [
        ("lib.mac", "goldengate", "a.t;", "a.t, KEYCOLS (id);"),
        ("s.sql", "sql", "NUMBER", "NUMBER PRIMARY KEY"),
        ("gglint.toml", "toml", "keyless-table", "curly-quotes"),
    ] {
        let saved = editor.project.read(file);
        editor.open_as(file, language, &saved);
        editor.replace(file, old, new);
        editor.wait_for(&NONE);
        editor.close(file);
        editor.wait_for(&keyless);

        for (text, findings) in [(saved.replace(old, new), &NONE[..]), (saved, &keyless)] {
            editor.project.write(file, text);
            changed_on_disk(&mut editor, &[]);
            editor.wait_for(findings);
        }
    }
}

#[test]
fn opening_a_file_keeps_its_pairing_where_nothing_marks_the_project() {
    let mut editor = Editor::in_folder(&format!(
        "=== a/dirprm/ea.prm\nEXTRACT ea\nUSERIDALIAS gg\nRMTHOST b, MGRPORT 7809\n\
         RMTTRAIL ./dirdat/aa\nTABLE a.t;\nTABLE a.u;\n\
         === b/dirprm/add.oby\nADD REPLICAT rb, EXTTRAIL ./dirdat/aa\n{}",
        replicat("b/dirprm/rb.prm", "MAP a.t, TARGET a.t;\n")
    ));
    let expected = found_by_check(&editor);
    assert_has(&expected.concat(), &["ea.prm:6"]);
    editor.wait_for(&expected);
    editor.open("a/dirprm/ea.prm");
    editor.settle();
    editor.wait_for(&expected);
}

#[test]
fn a_broken_configuration_spares_other_projects_and_navigation() {
    let mut editor = Editor::in_folder(&format!(
        "{}{}=== b/lib.inc\nMAP a.t, TARGET a.t;\n=== b/far/off/s.sql\n{KEYLESS}\
         === b/gglint.toml\n[defs]\nboth = \"far/off/s.sql\"\n",
        replicat("a/ra.prm", OPEN_SCOPE),
        replicat("b/rb.prm", "INCLUDE lib.inc\nMAP a.u, TARGET a.t;\n"),
    ));
    let sound = found_by_check(&editor);
    editor.wait_for(&sound);
    editor.open("b/rb.prm");
    editor.open_as("b/gglint.toml", "toml", &editor.project.read("b/gglint.toml"));
    editor.settle();
    editor.replace("b/gglint.toml", "both", "bth");
    editor.wait_for(&[&unbounded("a/ra.prm"), "b/gglint.toml:2 -", "b/rb.prm:1 -"]);
    assert_has(&editor.ask_at("b/rb.prm", "definition", "lib.inc").to_string(), &["b/lib.inc"]);
    assert_has(&editor.ask_at("b/rb.prm", "definition", "a.t").to_string(), &["s.sql"]);
    editor.replace("b/gglint.toml", "bth", "both");
    editor.wait_for(&sound);
}

#[test]
fn each_fault_of_the_configuration_is_marked_on_its_line() {
    let mut editor = Editor::in_folder(&format!("=== gglint.toml\n=== s.sql\n{KEYLESS}"));
    let accept = "[[accept]]\nrule = \"keyless-table\"\ntables = \"a.t\"";
    for faulty in [
        "release = \"19\"\nrelese = 1 # here",
        "release = \"19\"\nselect = = # here",
        "ignore = [\n\"keyless-table\",\n\"keyles-table\", # here\n]",
        "[severity]\nkeyless-table = \"info\"\nnonesuch = \"info\" # here",
        "exclude = [\n\"lost.sql\",\n\"a{b\", # here\n]",
        "exclude = \"lost.sql\"\n[defs]\nsource = [\n\"s.sql\",\n\"lost.sql\", # here\n]",
        "[[files]]\nmatch = \"*\"\n[[files]]\nmatch = \"*\"\ndefs.both = \"HR=*.ddl\" # here",
        "[logins.gg]\ndefs = \"lost.sql\" # here",
        "[environments.prod]\nvars = \"lost.yml\" # here",
        "[[flows]]\nfrom = []\nto = \"lost.prm\" # here",
        &format!("{accept}\nreason = \"small\"\n{accept}\nreason = \" \" # here"),
        &format!("{accept}\nreason = \"small\"\n{}", accept.replacen('\n', " # here\n", 1)),
    ] {
        let line = faulty.lines().position(|line| line.ends_with("# here")).unwrap() + 1;
        editor.open_as("gglint.toml", "toml", faulty);
        assert_eq!(editor.findings(), [format!("gglint.toml:{line} -")], "{faulty}");
        editor.project.write("gglint.toml", faulty);
        let run = Run::of(&mut editor.project.command("check"));
        assert_has(&run.stderr, &[&format!("gglint.toml:{line}: ")]);
    }
    editor.open_as("gglint.toml", "toml", "");
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn a_definition_that_cannot_be_read_is_marked_on_its_line() {
    let files = replicat("ra.prm", "MAP a.t, TARGET a.t;\n");
    let mut editor = Editor::in_folder(&format!("{files}=== s.sql\n{KEYLESS}"));
    editor.wait_for(&["ra.prm:3 keyless-table"]);
    for (typo, line) in [("NUMBER PRIMRY KEY", 2), ("NUMBER,\n  PRIMRY KEY (id)", 3)] {
        editor.open_as("s.sql", "sql", KEYLESS);
        editor.replace("s.sql", "NUMBER", typo);
        editor.wait_for(&[format!("s.sql:{line} -")]);
        assert_has(&text(&editor.diagnostics("s.sql")[0]["message"]), &["A.T"]);
        editor.project.write("s.sql", editor.text("s.sql"));
        let run = Run::of(&mut editor.project.command("check"));
        assert_has(&(run.stdout + &run.stderr), &[&format!("Not read: s.sql:{line}")]);
        editor.replace("s.sql", "PRIMRY", "PRIMARY");
        editor.wait_for(&NONE);
        editor.close("s.sql");
    }
}

#[test]
fn a_table_made_from_a_query_gets_a_note_and_no_warning() {
    let files = replicat("ra.prm", "MAP a.t, TARGET a.t;\n");
    let table = "CREATE TABLE a.t AS SELECT * FROM a.old;\n";
    let mut editor = Editor::in_folder(&format!("{files}=== s.sql\n{table}"));
    editor.wait_for(&["s.sql:1 -"]);
    let note = &editor.diagnostics("s.sql")[0];
    assert_eq!(note["severity"], 3);
    assert_has(&text(&note["message"]), &["A.T", "from a query", "gglint defs query"]);
}

#[test]
fn a_file_is_rendered_from_the_edit_that_gives_it_a_tag() {
    let files = replicat("ra.prm", "BATCHSQL\nMAP a.t, TARGET a.t;\n");
    let config = "=== gglint.toml\n[environments.prod]\nvars = [\"v.yml\"]\n";
    let mut editor = Editor::new(&format!("{files}{config}=== v.yml\nmode: HANDLECOLLISIONS\n"));
    assert_eq!(editor.findings(), NONE);
    editor.replace("ra.prm", "BATCHSQL", "{{ mode }}");
    assert_eq!(editor.findings(), ["ra.prm:3 handlecollisions-unbounded"]);
    editor.replace("ra.prm", "{{ mode }}", "BATCHSQL");
    assert_eq!(editor.findings(), NONE);
}
