use std::fs;

use gglint_rules::{example, registry};
use serde_json::{Value, json};

use crate::client::{Editor, assert_has, list, text};
use crate::common::Project;
use crate::{HEAD, SHOP, shop_with};

const MAP: &str = "MAP a.b, TARGET c.d;\n";

fn files_changed(editor: &mut Editor) {
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
}

fn messages(editor: &Editor, method: &str) -> Vec<Value> {
    editor
        .messages
        .iter()
        .filter(|it| it["method"] == method)
        .map(|it| it["params"].clone())
        .collect()
}

#[test]
fn they_are_the_findings_of_check() {
    for rule in registry::all() {
        let mut editor = Editor::start(Project::new(rule.bad), json!({}));
        for (file, _) in example::files(rule.bad) {
            if gglint_project::paths::is_parameter_file(file.as_ref()) {
                editor.open(&file);
            }
        }
        if !editor.open.is_empty() {
            editor.assert_agrees_with_check();
        }
    }
}

#[test]
fn one_has_its_code_help_and_related_places() {
    let mut editor = Editor::new(SHOP);
    let all = editor.diagnostics("rshop.prm");
    let found = all.iter().find(|it| it["code"] == "keyless-lob-table").unwrap();
    assert_eq!((&found["source"], &found["severity"]), (&json!("gglint"), &json!(2)));
    assert_eq!(editor.slice("rshop.prm", &found["range"]), "shop.review");
    assert_has(&text(&found["message"]), &["(OGG-06439)", "KEYCOLS"]);
    assert_eq!(found["relatedInformation"][0]["location"]["uri"], editor.uri("schema.sql"));
}

#[test]
fn the_tables_of_a_wildcard_share_one() {
    let tables: String = (10..40).map(|n| format!("CREATE TABLE a.t{n} (x NUMBER);\n")).collect();
    let mut editor = Editor::new(&format!("{HEAD}MAP a.*, TARGET a.*;\n=== s.sql\n{tables}"));
    assert_eq!(editor.findings(), ["rshop.prm:3 keyless-table"]);
    let message = text(&editor.diagnostics("rshop.prm")[0]["message"]);
    assert_has(&message, &["A.T10", "A.T14", "25 more"]);
    assert!(!message.contains("A.T15"));
}

#[test]
fn they_follow_the_unsaved_text_and_go_when_it_is_closed() {
    let mut editor = Editor::new(&format!("{HEAD}{MAP}"));
    assert_eq!(editor.findings(), [""; 0]);
    editor.replace("rshop.prm", "MAP", "HANDLECOLLISIONS\nMAP");
    assert_eq!(editor.findings(), ["rshop.prm:3 handlecollisions-unbounded"]);
    assert_eq!(editor.published[&editor.uri("rshop.prm")]["version"], 2);
    editor.close("rshop.prm");
    assert_eq!(editor.findings(), [""; 0]);
}

#[test]
fn another_programs_file_has_none() {
    let mut editor = Editor::new("=== force.prm\n* Force field\nBONDS\nCT1 CT2 222.5 1.538\n");
    assert_eq!(editor.findings(), [""; 0]);
}

#[test]
fn they_follow_an_include_on_disk_and_in_a_buffer() {
    let mut editor =
        Editor::new(&format!("{HEAD}INCLUDE a.inc\n{MAP}=== a.inc\nHANDLECOLLISIONS\n"));
    let unbounded = ["a.inc:1 handlecollisions-unbounded"];
    assert_eq!(editor.findings(), unbounded);
    editor.open_with("a.inc", "");
    assert_eq!(editor.findings(), [""; 0]);
    editor.close("a.inc");
    assert_eq!(editor.findings(), unbounded);

    fs::rename(editor.project.path("a.inc"), editor.project.path("b.inc")).unwrap();
    editor.notify("workspace/didRenameFiles", json!({"files": []}));
    assert_eq!(editor.findings().iter().map(|it| &it[..11]).collect::<Vec<_>>(), ["rshop.prm:3"]);
    editor.replace("rshop.prm", "a.inc", "b.inc");
    assert_eq!(editor.findings(), ["b.inc:1 handlecollisions-unbounded"]);
    editor.close("rshop.prm");
    assert_eq!(editor.findings(), [""; 0]);
}

#[test]
fn an_included_file_shows_what_it_has_in_context() {
    let mut editor = Editor::new(&format!(
        "=== dirprm/inc/a.inc\nHANDLECOLLISIONS\n=== dirprm/rshop.prm\n{HEAD}INCLUDE inc/a.inc\n\
         {MAP}"
    ));
    assert_eq!(editor.findings(), ["dirprm/inc/a.inc:1 handlecollisions-unbounded"]);
    editor.project.write("dirprm/rshop.prm", format!("{HEAD}{MAP}INCLUDE inc/a.inc\n\n"));
    files_changed(&mut editor);
    assert_eq!(editor.findings(), ["dirprm/inc/a.inc:1 handlecollisions-no-effect"]);
}

#[test]
fn they_follow_definitions_globals_and_the_configuration() {
    let mut editor = Editor::new(&format!("{HEAD}MAP a.t, TARGET a.t;\n"));
    fs::create_dir_all(editor.project.path("schema/empty")).unwrap();
    let mut after = |file: &str, contents: Option<&str>| {
        editor.settle();
        match contents {
            Some(contents) => editor.project.write(file, contents),
            None => fs::remove_file(editor.project.path(file)).unwrap(),
        }
        files_changed(&mut editor);
        editor.findings().contains(&"rshop.prm:3 keyless-table".to_owned())
    };
    assert!(after("schema/a.sql", Some("CREATE TABLE a.t (x NUMBER UNIQUE);")));
    assert!(!after("GLOBALS", Some("ALLOWNULLABLEKEYS\n")));
    assert!(after("GLOBALS", Some("\n")));
    assert!(!after("gglint.toml", Some("ignore = [\"keyless-table\"]\n")));
    assert!(!after("gglint.toml", Some("exclude = [\"rshop.prm\"]\n")));
    assert!(after("gglint.toml", None));
    assert!(!after("schema/a.sql", Some("CREATE TABLE a.t (x NUMBER PRIMARY KEY);")));
    assert!(after("schema/a.sql", Some("CREATE TABLE a.t (x NUMBER);")));
    assert!(!after("schema/a.sql", None));
    assert!(after("schema/empty/a.sql", Some("CREATE TABLE a.t (x NUMBER);")));
}

#[test]
fn a_change_on_disk_is_found_without_an_event() {
    let mut editor = Editor::new(&format!("{HEAD}INCLUDE a.inc\n{MAP}=== a.inc\n"));
    assert_eq!(editor.findings(), [""; 0]);
    editor.project.write("a.inc", "HANDLECOLLISIONS\n");
    editor.wait_until(|it| it.published.contains_key(&it.uri("a.inc")));
    assert_eq!(editor.findings(), ["a.inc:1 handlecollisions-unbounded"]);
}

#[test]
fn watchers_are_registered_where_the_client_has_them() {
    let mut editor = Editor::with(
        SHOP,
        json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}),
    );
    editor.wait_until(|it| !it.messages.is_empty());
    assert_has(
        &messages(&editor, "client/registerCapability")[0].to_string(),
        &["gglint.toml", "*.sql"],
    );
}

#[test]
fn a_broken_configuration_is_shown_once() {
    let mut editor =
        Editor::new(&format!("{HEAD}HANDLECOLLISIONS\n{MAP}=== gglint.toml\n\nrelese = \"19\"\n"));
    assert_eq!(editor.findings(), ["gglint.toml:2 -", "rshop.prm:1 -"]);
    editor.replace("rshop.prm", "a.b", "a.c");
    assert_has(
        &text(&editor.diagnostics("rshop.prm")[0]["message"]),
        &["not checked", "gglint.toml:2"],
    );
    // A server cannot take a pop-up back, so it would outlast the fault.
    assert_eq!(messages(&editor, "window/showMessage").len(), 0);
    let logged = messages(&editor, "window/logMessage");
    assert_eq!(logged.len(), 1);
    assert_has(&text(&logged[0]["message"]), &["gglint.toml:2", "relese"]);
    assert_has(&editor.ask_at("rshop.prm", "hover", "HANDLE").to_string(), &["A.C → C.D"]);

    editor.project.write("gglint.toml", "release = \"19\"\n");
    files_changed(&mut editor);
    assert_eq!(editor.findings(), ["rshop.prm:3 handlecollisions-unbounded"]);
}

#[test]
fn large_definitions_load_in_the_background_with_progress() {
    let filler: String =
        (0..25_000).map(|n| format!("CREATE TABLE hr.t{n} (id NUMBER PRIMARY KEY);\n")).collect();
    let files = shop_with("MAP shop.visit, TARGET shop_dr.visit;") + &filler;
    let mut editor = Editor::with(&files, json!({"window": {"workDoneProgress": true}}));
    editor.wait_until(|it| !it.published.is_empty());
    assert_eq!(list(&editor.published[&editor.uri("rshop.prm")]["diagnostics"]).len(), 0);
    editor.wait_until(|it| it.messages.iter().any(|it| it["params"]["value"]["kind"] == "end"));
    assert_eq!(messages(&editor, "$/progress")[0]["value"]["kind"], "begin");
    assert_eq!(editor.findings(), ["rshop.prm:3 keyless-table"]);

    // Neither an edit nor a save reads them again.
    editor.replace("rshop.prm", "MAP", "\nMAP");
    editor.project.write("rshop.prm", editor.text("rshop.prm"));
    files_changed(&mut editor);
    assert_eq!(editor.findings(), ["rshop.prm:4 keyless-table"]);
    editor.close("rshop.prm");
    editor.settle();
    editor.open("rshop.prm");
    assert_eq!(editor.findings(), ["rshop.prm:4 keyless-table"]);
    assert_eq!(messages(&editor, "window/workDoneProgress/create").len(), 1);
}

#[test]
fn the_editor_and_check_take_the_same_files() {
    let mut editor = Editor::new("=== mgr.prm\nPROT 7809\n");
    assert_eq!(editor.findings(), ["mgr.prm:1 unknown-parameter"]);
    editor.assert_agrees_with_check();

    editor.open_with("rl.prm", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\n");
    assert_has(&text(&editor.diagnostics("rl.prm")[0]["message"]), &["not checked", "LFS"]);
}

#[test]
fn what_is_passed_over_is_logged_once() {
    let mut editor = Editor::new(&format!("{HEAD}MAP hr.*, TARGET dr.*;\n"));
    editor.open_with("mesh.prm", "set Degree = 2\n");
    editor.settle();
    editor.replace("rshop.prm", "MAP", "\nMAP");
    editor.settle();
    let log = json!(messages(&editor, "window/logMessage")).to_string();
    assert_has(&log, &["no table definition", "Not checked: mesh.prm"]);
    assert_eq!(log.matches("no table definition").count(), 1);
}
