use serde_json::json;

use crate::client::{Editor, assert_has, text};
use crate::{HEAD, REQUESTS, SHOP, shop_with};

fn hover_in(editor: &mut Editor, file: &str, at: &str) -> String {
    text(&editor.ask_at(file, "hover", at)["contents"]["value"])
}

fn hover(editor: &mut Editor, at: &str) -> String {
    hover_in(editor, "rshop.prm", at)
}

#[test]
fn a_scope_tells_its_reach_and_what_it_does() {
    let mut editor = Editor::new(SHOP);
    assert_has(
        &hover(&mut editor, "HANDLE|COLLISIONS"),
        &[
            "set at line 4 and never closed",
            "It covers 2 mappings:\n- SHOP.ORDERS → SHOP_DR.ORDERS (line 5)\n- SHOP.REVIEW",
            "1 mapping opts out:\n- SHOP.ITEM → SHOP_DR.ITEM (line 6)",
            "**insert** whose key exists **overwrites**",
            "sources disagree",
            "**delete** whose row is missing is ignored",
        ],
    );
    assert_has(
        &hover(&mut editor, "NOHANDLE"),
        &["for SHOP.ITEM → SHOP_DR.ITEM alone", "overrides the HANDLECOLLISIONS set at line 4"],
    );
    editor.replace("rshop.prm", "MAP shop.review", "NOHANDLECOLLISIONS\nMAP shop.review");
    assert_has(
        &hover(&mut editor, "HANDLE|COLLISIONS"),
        &["closed by NOHANDLECOLLISIONS at line 7", "It covers 1 mapping:"],
    );
    assert_has(&hover(&mut editor, "\nNOHANDLE|"), &["It ends the HANDLECOLLISIONS set at line 4"]);
}

#[test]
fn any_switch_tells_its_scope() {
    let mut editor = Editor::new(&shop_with(
        "IGNOREDELETES\nREPERROR (1403, DISCARD)\nMAP shop.item, TARGET shop_dr.item;\nGETDELETES",
    ));
    assert_has(
        &hover(&mut editor, "IGNOREDELETES"),
        &["closed by GETDELETES at line 6", "- SHOP.ITEM"],
    );
    assert_has(
        &hover(&mut editor, "MAP"),
        &["IGNOREDELETES (line 3) and REPERROR (1403, DISCARD) (line 4)"],
    );
}

#[test]
fn a_map_tells_its_collision_handling_and_its_key() {
    let files = shop_with("INCLUDE reload.inc\nMAP shop.review, TARGET shop_dr.review;")
        + "=== reload.inc\nHANDLECOLLISIONS\n";
    let mut editor = Editor::new(&files);
    assert_has(
        &hover(&mut editor, "shop_dr.review"),
        &["**SHOP.REVIEW → SHOP_DR.REVIEW**\n\n\
           HANDLECOLLISIONS is **on**, set at reload.inc:1 and never closed.\n\n\
           No key and no KEYCOLS, so Replicat finds a row with `WHERE STARS = ? AND LANG = ?`. \
           BODY (CLOB) is not compared"],
    );
    assert_has(&hover(&mut editor, "INCLUDE"), &["It leaves **HANDLECOLLISIONS** in force"]);
    editor.replace("rshop.prm", "review;", "review, KEYCOLS (stars);");
    assert_has(
        &hover(&mut editor, "MAP"),
        &["KEYCOLS sets the key, so Replicat finds a row with `WHERE STARS = ?`."],
    );
}

#[test]
fn a_map_says_when_it_is_unknown_or_has_no_effect() {
    let mut editor = Editor::new(&shop_with(
        "MAP hr.a, TARGET hr.b;\nMAP shop.*, TARGET shop_dr.*;\n\
         MAP shop.item, TARGET shop_dr.item;",
    ));
    assert_has(
        &hover(&mut editor, "MAP hr"),
        &["HANDLECOLLISIONS is **off**", "The key is **not known**"],
    );
    assert_has(&hover(&mut editor, "MAP shop.item"), &["no effect: the statement at line 4"]);
}

#[test]
fn a_wildcard_lists_its_risky_tables_first() {
    let mut editor = Editor::new(&shop_with("MAP shop.*, TARGET shop_dr.*;"));
    assert_has(
        &hover(&mut editor, "shop.*"),
        &["It maps 5 tables, **2 without a key**:\n- SHOP.REVIEW: **no key, LOB not compared**\n\
           - SHOP.VISIT: **no key**\n- SHOP.CUSTOMER: key (ID)"],
    );
}

#[test]
fn columns_parameters_options_and_functions_are_described() {
    let body = "REPORTCOUNT EVERY 5 MINUTES, RATE\n\
                MAP shop.orders, TARGET shop_dr.orders, COLMAP (USEDEFAULTS, note = @STRCAT (id, \
                'x'));";
    let mut editor = Editor::new(&shop_with(body));
    assert_has(
        &hover(&mut editor, "note"),
        &["**NOTE** VARCHAR2(9)", "target table SHOP_DR.ORDERS"],
    );
    assert_has(&hover(&mut editor, "id,"), &["source table SHOP.ORDERS", "part of the key"]);
    for name in ["REPORTCOUNT", "USERIDALIAS", "COLMAP", "@STRCAT"] {
        assert_has(
            &hover(&mut editor, name),
            &[&format!("```goldengate\n{name}"), "https://docs.oracle.com/"],
        );
    }
    assert_has(&hover(&mut editor, "RATE"), &["```goldengate\nREPORTCOUNT"]);
    assert_eq!(hover(&mut editor, "gg_tar|get"), "");
}

#[test]
fn a_macro_call_shows_its_expansion_and_its_mapping() {
    let body = "MACRO #copy PARAMS (#t) BEGIN\nMAP shop.#t, TARGET shop_dr.#t;\nEND;\n\
                MACRO #idle BEGIN\nGETTRUNCATES\nEND;\n#copy (visit)";
    let mut editor = Editor::new(&shop_with(body));
    assert_has(
        &hover(&mut editor, "#copy (visit)"),
        &["MAP shop.visit, TARGET shop_dr.visit;", "`WHERE DOOR = ?`"],
    );
    assert_has(&hover(&mut editor, "MAP"), &["SHOP.VISIT", "first call, at line 9"]);
    assert_has(&hover(&mut editor, "GETTRUNCATES"), &["```goldengate\nGETTRUNCATES"]);
}

#[test]
fn a_shared_file_is_read_through_each_includer() {
    let mut editor = Editor::new(
        "=== maps.inc\nMAP a.b, TARGET c.d;\n=== ra.prm\nREPLICAT ra\nINCLUDE maps.inc\n\
         === rb.prm\nREPLICAT rb\nHANDLECOLLISIONS\nINCLUDE maps.inc\n",
    );
    let text = hover_in(&mut editor, "maps.inc", "MAP");
    let (first, second) = text.split_once("\n---\n").unwrap();
    assert_has(first, &["is **off**", "As read through ra.prm"]);
    assert_has(second, &["is **on**, set at rb.prm:2", "As read through rb.prm"]);
}

#[test]
fn plain_text_is_given_to_a_client_that_prefers_it() {
    let mut editor =
        Editor::with(SHOP, json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}}));
    let hover = editor.ask_at("rshop.prm", "hover", "shop.rev|iew");
    let shown = text(&hover["contents"]["value"]);
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(
        shown.contains("is on, set at") && !shown.contains("**") && !shown.contains('`'),
        "{shown}"
    );
    assert_eq!(editor.slice("rshop.prm", &hover["range"]), "shop.review");
}

#[test]
fn names_stay_text() {
    let mut editor = Editor::new(&format!(
        "{HEAD}HANDLECOLLISIONS\nMAP \"![a](http://b)\".\"<img src=c>\", TARGET www.\"__d__\";\n"
    ));
    for at in ["HANDLECOLLISIONS", "MAP"] {
        let shown = hover(&mut editor, at);
        let outside_code: String =
            shown.split("[Oracle's").next().unwrap().split('`').step_by(2).collect();
        assert_has(&shown, &["<img", "__d__"]);
        assert!(
            ["[", "<", "http", "WWW.", "__"].iter().all(|it| !outside_code.contains(it)),
            "{shown}"
        );
    }
}

#[test]
fn no_answer_shows_a_password() {
    let files = "REPLICAT rshop\nMACRO #login PARAMS (#p) BEGIN\nUSERID gg, PASSWORD #p\nEND;\n\
                 #login (tiger1)\nMACRO #fixed BEGIN\nMININGUSER gg PASSWORD tiger2\nEND;\n\
                 #fixed ()\n-- was USERID gg, PASSWORD tiger3\nUSERID gg/tiger4@db\n\
                 SETENV (DB_PASSWORD = 'tiger5')\nUSERID gg, PASWORD tiger6\n\
                 MAP a.*, TARGET b.* -- PASSWORD tiger7\n, TRIMSPACES;\n=== s.sql\n\
                 CREATE TABLE a.t (x NUMBER);\nCREATE TABLE b.t (x NUMBER);\n";
    let mut editor = Editor::new(files);
    let mut answers = json!(editor.diagnostics("rshop.prm")).to_string();
    for offset in (0..editor.text("rshop.prm").len()).step_by(4) {
        for method in REQUESTS {
            answers += &editor.ask_at_offset("rshop.prm", method, offset).to_string();
        }
    }
    assert_has(&answers, &["PASSWORD ******"]);
    let leak = answers.to_lowercase().find("tiger");
    assert_eq!(leak.map(|at| &answers[answers.floor_char_boundary(at - 100)..at + 6]), None);
}

#[test]
fn a_defgen_file_cannot_show_that_a_table_has_no_key() {
    let column = |name| format!("{name} 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2\n");
    let mut editor = Editor::new(&format!(
        "{HEAD}MAP a.t, TARGET a.t;\n=== a.def\nDefinition for table A.T\nColumns: 2\n{}{}\
         End of definition\n",
        column("X"),
        column("Y"),
    ));
    assert_has(&hover(&mut editor, "MAP"), &["No key", "may have a primary key over every column"]);
}

#[test]
fn a_map_sums_up_its_route() {
    let maps = "MAP shop.item, TARGET shop_dr.item;\nMAP shop.*, TARGET shop_dr.*;";
    let extract = "=== eshop.prm\nEXTRACT eshop\nUSERIDALIAS src\nEXTTRAIL aa\n\
                   TABLE shop.orders;\nIGNOREDELETES\nTABLE shop.item;\n";
    let mut editor = Editor::new(&(shop_with(maps) + extract));
    assert_has(
        &hover(&mut editor, "MAP"),
        &[
            "Its route is ESHOP → this Replicat:\n- inserts and updates: applied",
            "- deletes: dropped (IGNOREDELETES at eshop.prm:5)",
            "- truncates: dropped (no GETTRUNCATES in ESHOP)",
        ],
    );
    assert_has(&hover(&mut editor, "M|AP shop.*"), &["Its tables come by different routes"]);
}
