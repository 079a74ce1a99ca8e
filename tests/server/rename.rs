//! The requests that see the whole project: rename, references and symbols.

use serde_json::{Value, json};

use crate::client::{Editor, assert_has, each, list, text};

const PROJECT: &str = "
=== a/rshop.prm
REPLICAT rshop
USERIDALIAS gg
INCLUDE ../lib/copy.mac
#copy (item) -- #copy stays in a comment
=== lib/copy.mac
MACRO #copy PARAMS (#t) BEGIN
MAP shop.#t, TARGET dr.old_#T, COLMAP (USEDEFAULTS, x = '#t');
END;
MACRO #idle PARAMS (#u, #v) BEGIN
#copy (#u_log)
END;
MACRO #hides PARAMS (#copy) BEGIN
MAP shop.#copy, TARGET dr.#copy;
END;
=== b/rmore.prm
REPLICAT rmore
INCLUDE ../lib/copy.mac
#COPY (orders, too_many)
=== c/rown.prm
REPLICAT rown
MACRO #copy BEGIN
GETTRUNCATES
END;
#copy ()
=== gglint.toml
";

/// The whole response, which may be an error.
fn rename(editor: &mut Editor, file: &str, at: &str, name: &str) -> Value {
    let position = editor.position(file, editor.text(file).find(at).unwrap() + 1);
    let params =
        json!({"textDocument": {"uri": editor.uri(file)}, "position": position, "newName": name});
    editor.send(json!({"id": "rename", "method": "textDocument/rename", "params": params}));
    editor.response()
}

#[test]
fn a_macro_is_renamed_wherever_it_is_meant() {
    let mut editor = Editor::new(PROJECT);
    let range = editor.ask_at("a/rshop.prm", "prepareRename", "#co|py");
    assert_eq!(editor.slice("a/rshop.prm", &range), "#copy");
    assert_eq!(editor.ask_at("a/rshop.prm", "prepareRename", "USERID"), Value::Null);

    let response = rename(&mut editor, "a/rshop.prm", "#copy", "mirror");
    editor.apply(&response["result"]);
    assert_eq!(Vec::from_iter(editor.open.keys()), ["a/rshop.prm", "b/rmore.prm", "lib/copy.mac"]);
    assert_has(editor.text("a/rshop.prm"), &["#mirror (item) -- #copy"]);
    assert_has(editor.text("b/rmore.prm"), &["#mirror (orders"]);
    assert_has(
        editor.text("lib/copy.mac"),
        &["MACRO #mirror", "#mirror (#u_log)", "PARAMS (#copy)", "shop.#copy, TARGET dr.#copy;"],
    );
}

#[test]
fn a_parameter_is_renamed_inside_its_macro() {
    let mut editor = Editor::new(PROJECT);
    editor.open("lib/copy.mac");
    for (at, name) in [("#T", "#table"), ("#u_log", "w")] {
        let response = rename(&mut editor, "lib/copy.mac", at, name);
        editor.apply(&response["result"]);
    }
    assert_has(
        editor.text("lib/copy.mac"),
        &["(#table)", "shop.#table, TARGET dr.old_#table,", "'#t'", "(#w, #v)", "(#w_log)"],
    );
}

#[test]
fn a_name_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new(PROJECT);
    editor.open("lib/copy.mac");
    for (at, name, reason) in [
        ("#copy", "#IDLE", "clash"),
        ("#copy", "u", "clash"),
        ("#v", "u", "clash"),
        ("#v", "u_log", "clash"),
        ("#v", "copy", "clash"),
        ("#copy", "a b", "letters"),
        ("shop", "x", "Only a macro"),
    ] {
        let response = rename(&mut editor, "lib/copy.mac", at, name);
        assert_has(&text(&response["error"]["message"]), &[reason]);
    }
}

#[test]
fn a_shared_call_joins_the_macros_that_it_reaches() {
    let process = |name| {
        format!(
            "=== {name}.prm\nREPLICAT {name}\nMACROCHAR ^\nMACRO ^m BEGIN\nGETTRUNCATES\nEND;\nINCLUDE x.inc\n"
        )
    };
    let mut editor = Editor::new(&(process("ra") + &process("rb") + "=== x.inc\n^m ()\n"));
    let response = rename(&mut editor, "ra.prm", "^m", "^n");
    editor.apply(&response["result"]);
    assert_has(editor.text("rb.prm"), &["MACRO ^n"]);
    assert_has(editor.text("x.inc"), &["^n ()"]);
}

#[test]
fn references_include_calls_in_a_macro_that_nothing_calls() {
    let mut editor = Editor::new(PROJECT);
    let found = editor.ask_at("a/rshop.prm", "references", "#copy");
    let place =
        |it: &Value| format!("{}:{}", editor.file(&text(&it["uri"])), it["range"]["start"]["line"]);
    let mut places: Vec<_> = list(&found).iter().map(place).collect();
    places.sort();
    assert_eq!(places, ["a/rshop.prm:3", "b/rmore.prm:2", "lib/copy.mac:0", "lib/copy.mac:4"]);
}

#[test]
fn symbols_are_found_in_the_folders_of_the_editor() {
    let mut editor = Editor::start(crate::common::Project::new(PROJECT), json!({}));
    let added = [json!({"uri": editor.uri(""), "name": "project"})];
    let event = json!({"event": {"added": added, "removed": []}});
    editor.notify("workspace/didChangeWorkspaceFolders", event);
    for (query, expected) in [
        ("rmore", &["REPLICAT rmore"][..]),
        ("#Idle", &["#idle"]),
        ("copy", &["#copy", "#copy"]),
        ("shop item", &["SHOP.ITEM → DR.OLD_ITEM"]),
    ] {
        assert_eq!(
            each(&editor.request("workspace/symbol", json!({"query": query})), "name"),
            expected
        );
    }
}
