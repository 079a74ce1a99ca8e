//! Snapshots of every hover and inlay hint in a file. docs/architecture.md gives the command that
//! refreshes them.

use serde_json::{Value, json};

use crate::client::{Editor, list, text};
use crate::{HEAD, SHOP, shop_with};

/// A position as `line:column`, from 1.
fn place(position: &Value) -> String {
    let number = |field: &str| position[field].as_u64().unwrap() + 1;
    format!("{}:{}", number("line"), number("character"))
}

/// Hovers over the start of each word. A text that has been shown already is only referred to.
fn hovers(editor: &mut Editor, file: &str) -> String {
    let source = editor.text(file).to_owned();
    let is_word = |c: char| c.is_alphanumeric() || "_*#@".contains(c);
    let starts = source.match_indices(is_word).filter(|(at, _)| !source[..*at].ends_with(is_word));
    let mut hovers: Vec<_> =
        starts.map(|(at, _)| editor.ask_at_offset(file, "hover", at)).collect();
    hovers.retain(|hover| !hover.is_null());
    hovers.dedup();

    let mut shown = String::new();
    for hover in &hovers {
        let (range, contents) = (&hover["range"], &hover["contents"]);
        shown +=
            &format!("\n=== Hover at {}: {}\n", place(&range["start"]), editor.slice(file, range));
        let first = hovers.iter().find(|it| it["contents"] == *contents).unwrap();
        if first == hover {
            shown += &format!("{}\n", text(&contents["value"]).trim_end());
        } else {
            shown += &format!("[the same as at {}]\n", place(&first["range"]["start"]));
        }
    }
    shown
}

fn inlay_hints(editor: &mut Editor, file: &str) -> String {
    let (start, end) = (editor.position(file, 0), editor.position(file, editor.text(file).len()));
    let hints = editor.ask(file, "inlayHint", json!({"range": {"start": start, "end": end}}));
    let describe =
        |it: &Value| format!("\n=== Hint at {}: {}\n", place(&it["position"]), text(&it["label"]));
    list(&hints).iter().map(describe).collect()
}

/// Compares the open file, its hovers and its hints with `snapshots/NAME.snap`.
fn assert_snapshot(name: &str, mut editor: Editor) {
    let file = editor.open.keys().next().unwrap().clone();
    let mut shown = format!("=== {file}\n");
    let lines = editor.text(&file).lines().zip(1..);
    shown.extend(lines.map(|(line, number)| format!("{number:2} | {line}\n")));
    shown += &hovers(&mut editor, &file);
    shown += &inlay_hints(&mut editor, &file);
    insta::with_settings!(
        { prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, shown) }
    );
}

#[test]
fn an_open_scope() {
    assert_snapshot("open_scope", Editor::new(SHOP));
}

#[test]
fn plain_text() {
    let files = shop_with("HANDLECOLLISIONS\nMAP shop.review, TARGET shop_dr.review;");
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}});
    assert_snapshot("plain_text", Editor::with(&files, capabilities));
}

#[test]
fn switches_options_and_columns() {
    let body = "\
REPORTCOUNT EVERY 5 MINUTES, RATE
REPERROR (1403, ABEND)
IGNOREDELETES
MAP shop.orders, TARGET shop_dr.orders, FILTER (total > 0),
  COLMAP (USEDEFAULTS, note = @STRCAT (id, 'x'));
GETDELETES
MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (door), HANDLECOLLISIONS;";
    assert_snapshot("switches_options_and_columns", Editor::new(&shop_with(body)));
}

#[test]
fn wildcards() {
    let body = "\
MAPEXCLUDE shop.orders
MAP shop.*, TARGET shop_dr.*;
MAP shop.item, TARGET shop_dr.item;
MAP hr.*, TARGET hr_dr.*;
MAP fin.ledger, TARGET fin_dr.ledger;";
    assert_snapshot("wildcards", Editor::new(&shop_with(body)));
}

#[test]
fn macros_and_includes() {
    let body = "\
MACRO #copy PARAMS (#name) BEGIN
MAP shop.#name, TARGET shop_dr.#name;
END;
INCLUDE reload.inc
#copy (visit)
NOHANDLECOLLISIONS
INCLUDE lost.inc
#copy (item)";
    let files = shop_with(body) + "=== reload.inc\nHANDLECOLLISIONS\n";
    assert_snapshot("macros_and_includes", Editor::new(&files));
}

#[test]
fn an_include_of_two_processes() {
    let files = format!(
        "=== maps.inc\nMAP hr.jobs, TARGET hr_dr.jobs;\n=== rshop.prm\n{HEAD}INCLUDE maps.inc\n\
         === rload.prm\nREPLICAT rload\nUSERIDALIAS gg_test\nHANDLECOLLISIONS\nINCLUDE maps.inc\n"
    );
    assert_snapshot("shared_include", Editor::new(&files));
}

#[test]
fn an_extract() {
    let files = "
EXTRACT eshop
USERID ggadmin@prod, PASSWORD tiger
EXTTRAIL ./dirdat/es
GETTRUNCATES
TABLE shop.item;
TABLE shop.review;
=== schema.sql
CREATE TABLE shop.item (id NUMBER PRIMARY KEY);
CREATE TABLE shop.review (stars NUMBER, body CLOB);
";
    assert_snapshot("extract", Editor::new(files));
}
