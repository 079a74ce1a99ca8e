//! Inlay hints, symbols, folds and semantic tokens.

use serde_json::{Value, json};

use crate::client::{Editor, each, list, text};
use crate::{HEAD, SHOP, shop_with};

fn lines(first: usize, last: usize) -> Value {
    json!({"range": {"start": {"line": first - 1, "character": 0}, "end": {"line": last, "character": 0}}})
}

fn hints(editor: &mut Editor, range: Value) -> Vec<String> {
    let hints = editor.ask("rshop.prm", "inlayHint", range);
    let line = |hint: &Value| hint["position"]["line"].as_u64().unwrap() + 1;
    list(&hints).iter().map(|hint| format!("{} {}", line(hint), text(&hint["label"]))).collect()
}

#[test]
fn hints_show_collision_handling_and_missing_keys() {
    let mut editor = Editor::new(SHOP);
    let expected = [
        "5 HANDLECOLLISIONS (set at line 4)",
        "7 HANDLECOLLISIONS (set at line 4) · no key, LOB not compared",
    ];
    assert_eq!(hints(&mut editor, lines(1, 99)), expected);
    assert_eq!(hints(&mut editor, lines(3, 6)), expected[..1]);
}

#[test]
fn a_hint_stands_at_the_macro_call_and_counts_a_wildcard() {
    let body = "MACRO #copy PARAMS (#t) BEGIN\nMAP shop.#t, TARGET shop_dr.#t;\nEND;\n\
                #copy (visit)\nMAP shop.*, TARGET shop_dr.*;";
    assert_eq!(
        hints(&mut Editor::new(&shop_with(body)), lines(1, 99)),
        ["6 no key", "7 1 table with no key"]
    );
}

#[test]
fn a_change_to_an_include_refreshes_the_hints_of_its_includer() {
    let files = format!("{HEAD}INCLUDE a.inc\nMAP a.b, TARGET c.d;\n=== a.inc\n");
    let mut editor =
        Editor::with(&files, json!({"workspace": {"inlayHint": {"refreshSupport": true}}}));
    editor.settle();
    editor.open_with("a.inc", "HANDLECOLLISIONS\n");
    editor.wait_until(|it| {
        it.messages.iter().any(|it| it["method"] == "workspace/inlayHint/refresh")
    });
    assert_eq!(hints(&mut editor, lines(1, 99)), ["4 HANDLECOLLISIONS (set at a.inc:1)"]);
}

const EXTRACT: &str = "EXTRACT eshop\nMACRO #m BEGIN\nTABLE a.m;\nEND;\nEXTTRAIL sh\n\
                       IGNOREDELETES\nTABLE a.b,\n  KEYCOLS (c);\nGETDELETES\n#m ()\n";

#[test]
fn symbols_come_in_the_form_that_the_client_takes() {
    let nested =
        json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}});
    for (capabilities, field) in [(json!({}), "location"), (nested, "selectionRange")] {
        let symbols =
            Editor::with(EXTRACT, capabilities).ask("eshop.prm", "documentSymbol", json!({}));
        assert_eq!(
            each(&symbols, "name"),
            ["EXTRACT eshop", "#m", "EXTTRAIL sh", "IGNOREDELETES", "A.B", "GETDELETES", "A.M"]
        );
        assert!(symbols[0][field].is_object());
    }
}

#[test]
fn macros_trails_scopes_and_long_statements_fold() {
    let folds = Editor::new(EXTRACT).ask("eshop.prm", "foldingRange", json!({}));
    let folds: Vec<_> =
        list(&folds).iter().map(|it| format!("{}-{}", it["startLine"], it["endLine"])).collect();
    assert_eq!(folds, ["1-3", "4-9", "5-8", "6-7"]);
}

#[test]
fn tokens_tell_keywords_from_names() {
    let body =
        "MAP source.table, TARGET \"é😀\".b, COLMAP (filter = @UPPER ('x')); -- é\n{# a\nb #}\n";
    let mut editor = Editor::new(&format!("{HEAD}{body}"));
    let mut tokens = |method, params| {
        let data = editor.ask("rshop.prm", method, params)["data"].take();
        let (mut line, mut column) = (0, 0);
        let data: Vec<usize> = serde_json::from_value(data).unwrap();
        let described = data.chunks(5).map(|it| {
            (line, column) = (line + it[0], it[1] + if it[0] == 0 { column } else { 0 });
            let range = json!({"start": {"line": line, "character": column}, "end": {"line": line, "character": column + it[2]}});
            let kind = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"][it[3]];
            format!("{}:{}", text(kind), editor.slice("rshop.prm", &range))
        });
        described.collect::<Vec<_>>().join(" ")
    };
    let map = "keyword:MAP type:source.table keyword:TARGET type:\"é😀\".b keyword:COLMAP \
               property:filter function:@UPPER string:'x' comment:-- é";
    assert_eq!(tokens("semanticTokens/range", lines(3, 3)), map);
    assert_eq!(
        tokens("semanticTokens/full", json!({})),
        format!("keyword:REPLICAT keyword:USERIDALIAS {map} variable:{{# a variable:b #}}")
    );
}
