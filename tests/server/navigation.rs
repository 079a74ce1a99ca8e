use crate::client::{Editor, list, text};
use crate::{SHOP, shop_with};

/// Each location as `file:line text`.
fn places(editor: &mut Editor, method: &str, at: &str) -> Vec<String> {
    let found = editor.ask_at("rshop.prm", method, at);
    let described = list(&found).iter().map(|it| {
        let file = it.get("uri").map_or("rshop.prm".to_owned(), |uri| editor.file(&text(uri)));
        let content = editor.project.read(&file);
        let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
        format!("{file}:{line} {}", &content[editor.range(&content, &it["range"])])
    });
    described.collect()
}

fn with_library() -> Editor {
    Editor::new(
        &(shop_with(
            "INCLUDE lib.mac\n#copy (item)\n\
             MAP shop.orders, TARGET shop_dr.orders, KEYCOLS (total);",
        ) + "=== lib.mac\nMACRO #copy PARAMS (#t) BEGIN\nMAP shop.#t, TARGET shop_dr.#t;\nEND;\n\
               === rmore.prm\nREPLICAT rmore\nINCLUDE lib.mac\n#COPY (orders)\n\
               === eshop.prm\nEXTRACT eshop\nEXTTRAIL sh\nTABLE shop.*;\nTABLE hr.*;\n"),
    )
}

#[test]
fn definitions_of_macros_includes_tables_and_columns() {
    let mut editor = with_library();
    for (at, expected) in [
        ("#co|py", "lib.mac:1 #copy"),
        ("lib.mac", "lib.mac:1 "),
        ("shop.orders", "schema.sql:2 shop.orders"),
        ("shop_dr.orders", "schema.sql:7 shop_dr.orders"),
        ("total", "schema.sql:7 total"),
    ] {
        assert_eq!(places(&mut editor, "definition", at), [expected]);
    }
}

#[test]
fn a_map_leads_to_the_switch_that_governs_it() {
    let mut editor = Editor::new(SHOP);
    assert_eq!(
        places(&mut editor, "definition", "MAP shop.review"),
        ["rshop.prm:4 HANDLECOLLISIONS"]
    );
    assert_eq!(
        places(&mut editor, "definition", "MAP shop.item"),
        ["rshop.prm:6 NOHANDLECOLLISIONS"]
    );
    assert_eq!(places(&mut editor, "definition", "MAP shop.customer"), [""; 0]);
}

#[test]
fn references_reach_the_neighbours() {
    let mut editor = with_library();
    let mut sorted = |at| {
        let mut found = places(&mut editor, "references", at);
        found.sort();
        found
    };
    assert_eq!(sorted("#copy"), ["lib.mac:1 #copy", "rmore.prm:3 #COPY", "rshop.prm:4 #copy"]);
    assert_eq!(
        sorted("shop.orders"),
        [
            "eshop.prm:3 shop.*",
            "rmore.prm:3 #COPY (orders)",
            "rshop.prm:5 shop.orders",
            "schema.sql:2 shop.orders"
        ]
    );
}

#[test]
fn a_highlight_shows_a_scope_from_switch_to_switch() {
    let mut editor =
        Editor::new(&SHOP.replace("MAP shop.review", "NOHANDLECOLLISIONS\nMAP shop.review"));
    let scope = [
        "rshop.prm:4 HANDLECOLLISIONS",
        "rshop.prm:5 MAP shop.orders, TARGET shop_dr.orders;",
        "rshop.prm:7 NOHANDLECOLLISIONS",
    ];
    for at in ["HANDLECOLLISIONS", "\nNO|HANDLECOLLISIONS", "MAP shop.orders"] {
        assert_eq!(places(&mut editor, "documentHighlight", at), scope, "{at}");
    }
    assert_eq!(places(&mut editor, "documentHighlight", "MAP shop.review"), [""; 0]);
}
