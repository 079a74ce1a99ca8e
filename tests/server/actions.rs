use gglint_rules::{example, registry};
use serde_json::json;

use crate::client::{Editor, assert_has, each, list};
use crate::common::Project;
use crate::{HEAD, SHOP, shop_with};

fn moving_cursor() -> serde_json::Value {
    json!({"window": {"showDocument": {"support": true}}})
}

fn has(editor: &mut Editor, rule: &str) -> bool {
    editor.findings().iter().any(|it| it.ends_with(rule))
}

#[test]
fn a_scope_can_be_closed_after_any_map() {
    let mut editor = Editor::new(&SHOP.replace('\n', "\r\n")[1..]);
    editor.choose("shop.item", "Close the HANDLECOLLISIONS scope after this MAP");
    assert!(!has(&mut editor, "handlecollisions-unbounded"));
    // The old end moves up.
    editor.choose("shop.orders", "Close the HANDLECOLLISIONS scope");
    assert_has(
        editor.text("rshop.prm"),
        &["orders;\r\nNOHANDLECOLLISIONS\r\nMAP shop.item", "COLLISIONS;\r\nMAP shop.review"],
    );
    for at in ["shop.customer", "shop.orders", "shop.review"] {
        let titles = each(&editor.ask_at("rshop.prm", "codeAction", at), "title");
        assert!(titles.iter().all(|title| !title.contains("after this MAP")), "{at}");
    }
}

#[test]
fn a_scope_that_batcherrormode_needs_is_left_open() {
    let mut editor = Editor::new(&SHOP.replace("gg_target", "gg_target\nBATCHSQL BATCHERRORMODE"));
    assert_eq!(each(&editor.ask_at("rshop.prm", "codeAction", "shop.orders"), "title"), [""; 0]);
}

#[test]
fn keycols_come_from_the_source_or_from_the_user() {
    let files = shop_with("MAP shop.*, TARGET shop_dr.*, NOTRIMSPACES;")
        .replace("shop.visit (door NUMBER", "shop.visit (door NUMBER PRIMARY KEY");
    let mut editor = Editor::with(&files, moving_cursor());
    editor.choose("shop.*", "Add KEYCOLS (DOOR)");
    editor.choose("shop.*", "Add KEYCOLS for SHOP.REVIEW");
    assert_has(
        &editor.text("rshop.prm").to_lowercase(),
        &["map shop.visit, target shop_dr.visit, notrimspaces, keycols (door);\n\
           map shop.review, target shop_dr.review, notrimspaces, keycols (key_columns);\nmap shop.*"],
    );
}

#[test]
fn each_candidate_key_is_an_action_that_edits_the_whole_route() {
    let files = shop_with("MAP shop.visit, TARGET shop_dr.visit;").replace(
        "visit (door NUMBER",
        "visit (id NUMBER GENERATED ALWAYS AS IDENTITY, door NUMBER",
    ) + "CREATE INDEX shop.visit_ix ON shop.visit (door);\n\
           === eshop.prm\nEXTRACT eshop\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE shop.*;\n";
    let mut editor = Editor::with(&files, moving_cursor());
    let actions = editor.ask_at("rshop.prm", "codeAction", "shop.visit");
    let keys = each(&actions, "title").into_iter().filter(|it| it.starts_with("Add KEYCOLS"));
    let keys: Vec<_> = keys.filter_map(|it| it.split(' ').nth(2).map(str::to_owned)).collect();
    assert_eq!(keys, ["(ID)", "(DOOR)"]);
    let changes = &actions[0]["edit"]["changes"];
    let new_text = |file: &str| &changes[editor.uri(file).as_str()][0]["newText"];
    assert_eq!(new_text("eshop.prm"), "TABLE shop.VISIT, KEYCOLS (ID);\n");
    assert_eq!(new_text("rshop.prm"), ", KEYCOLS (ID)");
}

#[test]
fn the_blank_in_keycols_is_selected_and_is_no_syntax_error() {
    let library = "MACRO #copy PARAMS (#t) BEGIN\nMAP shop.#t,\n  TARGET shop_dr.#t;\nEND;\n";
    for (body, at, expected) in [
        ("MAP shop.visit, TARGET shop_dr.visit;".to_owned(), "shop.visit", "visit, KEYCOLS ("),
        (
            format!("{library}#copy (item)\n#copy (visit)"),
            "#copy (visit)",
            "(item)\nMAP shop.visit,",
        ),
    ] {
        let mut editor = Editor::with(&shop_with(&body), moving_cursor());
        let action = editor.choose(at, "Add KEYCOLS for SHOP.VISIT");
        assert_has(editor.text("rshop.prm"), &[expected]);
        assert!(!has(&mut editor, "syntax-error") && has(&mut editor, "keycols-invalid"));

        editor.request("workspace/executeCommand", action["command"].clone());
        let is_shown = |it: &&serde_json::Value| it["method"] == "window/showDocument";
        editor.wait_until(|it| it.messages.iter().any(|it| is_shown(&it)));
        let selection = &editor.messages.iter().find(is_shown).unwrap()["params"]["selection"];
        assert_eq!(editor.slice("rshop.prm", selection), "key_columns");

        let titles = Editor::new(&shop_with(&body)).ask_at("rshop.prm", "codeAction", at);
        assert!(each(&titles, "title").iter().all(|it| !it.contains("KEYCOLS")));
    }
}

#[test]
fn a_finding_about_a_table_and_its_fixes_are_on_the_macro_call() {
    let library =
        "=== lib.mac\nMACRO #copy PARAMS (#t) BEGIN\nMAP shop.#t, TARGET shop_dr.#t;\nEND;\n";
    let files = shop_with("INCLUDE lib.mac\n#copy (visit)\n#copy (review)")
        .replace("shop.visit (door NUMBER", "shop.visit (door NUMBER PRIMARY KEY");
    let mut editor = Editor::new(&(files + library));
    assert_eq!(editor.findings(), ["rshop.prm:4 keyless-table", "rshop.prm:5 keyless-lob-table"]);
    editor.assert_agrees_with_check();
    editor.choose("#copy (visit)", "Add KEYCOLS (DOOR)");
    editor.choose("#copy (review)", "Suppress keyless-lob-table");
    assert_has(
        editor.text("rshop.prm"),
        &[
            "MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (DOOR);\n-- gglint",
            "REVIEW\n#copy (review)",
        ],
    );
    assert_eq!(editor.open.len(), 1);
}

#[test]
fn a_suppression_names_its_tables_so_that_a_new_one_is_reported() {
    let mut editor = Editor::new(&shop_with("  MAP shop.*,\n    TARGET shop_dr.*;"));
    editor.choose("shop.*", "Suppress keyless-table for SHOP.VISIT");
    assert_has(
        editor.text("rshop.prm"),
        &["\n  -- gglint: ignore[keyless-table] for SHOP.VISIT\n  MAP"],
    );
    assert!(!has(&mut editor, "keyless-table"));
    editor
        .project
        .write("more.sql", "CREATE TABLE shop.log (x DATE);\nCREATE TABLE shop_dr.log (x DATE);");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert!(has(&mut editor, "keyless-table"));
}

#[test]
fn fix_all_applies_only_safe_fixes() {
    let mut editor = Editor::new(&format!(
        "{HEAD}MAP a.b, TARGET c.d\nMAP a.e, TARGET c.e\nMAP a.f, TARGET c.f;\nHANDLECOLISIONS\n"
    ));
    let start = json!({"line": 0, "character": 0});
    let params = json!({"range": {"start": start, "end": start}, "context": {"diagnostics": [], "only": ["source.fixAll"]}});
    let actions = editor.ask("rshop.prm", "codeAction", params);
    assert_eq!(each(&actions, "kind"), ["source.fixAll.gglint"]);
    editor.apply(&actions[0]["edit"]);
    assert_has(editor.text("rshop.prm"), &["c.d;\n", "c.e;\n", "HANDLECOLISIONS"]);
}

/// On every rule's own bad example.
#[test]
fn each_fix_and_suppression_clears_its_finding() {
    let mut applied = 0;
    for rule in registry::all() {
        let mut editor = Editor::start(Project::new(rule.bad), json!({}));
        let files = example::files(rule.bad).into_iter().map(|(file, _)| file);
        let files: Vec<_> =
            files.filter(|file| gglint_project::paths::is_parameter_file(file.as_ref())).collect();
        files.iter().for_each(|file| editor.open(file));
        let count = |editor: &mut Editor| {
            editor.findings().iter().filter(|it| it.ends_with(&format!(" {}", rule.name))).count()
        };
        let before = count(&mut editor);
        for file in &files {
            let Some(own) = editor.diagnostics(file).into_iter().find(|it| it["code"] == rule.name)
            else {
                continue;
            };
            let actions = editor.ask(
                file,
                "codeAction",
                json!({"range": own["range"], "context": {"diagnostics": [own]}}),
            );
            for action in list(&actions).iter().filter(|it| it["diagnostics"][0] == own) {
                editor.apply(&action["edit"]);
                assert!(
                    count(&mut editor) < before,
                    "{}: {}\n{:?}",
                    rule.name,
                    action["title"],
                    editor.open
                );
                for changed in Vec::from_iter(editor.open.keys().cloned()) {
                    editor.edit(
                        &changed,
                        0..editor.text(&changed).len(),
                        &editor.project.read(&changed),
                    );
                }
                applied += 1;
            }
        }
    }
    assert!(applied >= registry::all().count() / 2, "{applied}");
}
