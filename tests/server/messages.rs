//! How a diagnostic reads, and what it links to.

use gglint_rules::{example, registry};
use serde_json::{Value, json};
use url::Url;

use crate::client::{Editor, assert_has, each, list, text};
use crate::common::Project;
use crate::{HEAD, SHOP, shop_with};

#[test]
fn a_scope_links_every_mapping_with_the_riskiest_first() {
    let maps = ["customer", "orders", "item", "visit", "review"]
        .map(|table| format!("MAP shop.{table}, TARGET shop_dr.{table};\n"));
    let mut editor = Editor::new(&shop_with(&format!("HANDLECOLLISIONS\n{}", maps.concat())));
    assert_eq!(
        each(&editor.diagnostics("rshop.prm")[0]["relatedInformation"], "message"),
        [
            "covers SHOP.REVIEW (no key, LOB not compared)",
            "covers SHOP.VISIT (no key)",
            "covers SHOP.CUSTOMER",
            "covers SHOP.ORDERS",
            "covers SHOP.ITEM"
        ]
    );
}

#[test]
fn a_long_message_and_its_help_move_to_the_hover() {
    let mut editor = Editor::new(SHOP);
    assert_eq!(
        editor.diagnostics("rshop.prm")[0]["message"],
        "HANDLECOLLISIONS is never turned off"
    );
    let hover = editor.ask_at("rshop.prm", "hover", "HANDLECOLLISIONS");
    assert_has(
        &text(&hover["contents"]["value"]),
        &["and any MAP added later", "Put NOHANDLECOLLISIONS", "`STATS REPLICAT rshop`"],
    );
}

#[test]
fn a_short_message_keeps_its_help() {
    let mut editor =
        Editor::new(&shop_with("HANDLECOLISIONS\nMAP shop.item, TARGET shop_dr.item;\n"));
    assert_has(&text(&editor.diagnostics("rshop.prm")[0]["message"]), &["\n", "HANDLECOLLISIONS"]);
}

#[test]
fn two_warnings_on_one_table_link_its_definition_once() {
    let mut editor =
        Editor::new(&shop_with("MAP shop.visit, TARGET shop_dr.visit, HANDLECOLLISIONS;\n"));
    let all = editor.diagnostics("rshop.prm");
    assert_has(&each(&json!(all), "code").concat(), &["handlecollisions-keyless", "keyless-table"]);
    let links = all.iter().flat_map(|it| list(&it["relatedInformation"]));
    let links = links.filter(|it| it["location"]["uri"] == editor.uri("schema.sql"));
    let links: Vec<_> = links.map(|it| text(&it["message"])).collect();
    assert!(matches!(&links[..], [one] if one.contains("no primary key")), "{links:?}");
}

#[test]
fn past_a_thousand_findings_the_worst_and_the_rarest_are_marked_and_the_others_counted() {
    let lines = |line: fn(usize) -> String| (0..1200).map(line).collect::<String>();
    let maps = lines(|n| format!("MAP a.t{n}, TARGET a.t{n};\n"));
    let tables = lines(|n| format!("CREATE TABLE a.t{n} (x NUMBER);\n"));
    let last = "HANDLECOLLISIONS\nMAP b.u, TARGET b.u;\nMAP b.v, TARGET b.v, WHERE (;\n";
    let mut editor = Editor::new(&format!("{HEAD}{maps}{last}=== s.sql\n{tables}"));
    let all = editor.diagnostics("rshop.prm");
    assert_eq!(all.len(), 1000);
    let codes = each(&json!(all), "code");
    assert_eq!(codes[996..], ["keyless-table", "handlecollisions-unbounded", "syntax-error", ""]);
    assert_has(&text(&all[999]["message"]), &["203 more findings", "gglint check"]);
    assert_eq!(
        (&all[999]["range"]["start"]["line"], &all[999]["severity"]),
        (&json!(999), &json!(2))
    );
}

#[test]
fn no_rule_shows_a_backtick() {
    for rule in registry::all() {
        let mut editor = Editor::start(Project::new(rule.bad), json!({}));
        let files = example::files(rule.bad).into_iter().map(|(file, _)| file);
        let files = files.filter(|file| gglint_project::paths::is_parameter_file(file.as_ref()));
        files.for_each(|file| editor.open(&file));
        editor.settle();
        let shown = json!(editor.published).to_string();
        assert!(!shown.contains('`'), "{shown}");
    }
}

#[test]
fn the_name_of_a_rule_links_to_its_page_until_the_server_ends() {
    let support = json!({"textDocument": {"publishDiagnostics": {"codeDescriptionSupport": true}}});
    let mut editor = Editor::with(SHOP, support);
    let link = text(&editor.diagnostics("rshop.prm")[0]["codeDescription"]["href"]);
    let page = Url::parse(&link).unwrap().to_file_path().unwrap();
    let expected = editor.project.run("rule handlecollisions-unbounded").stdout;
    assert_eq!(std::fs::read_to_string(&page).unwrap(), expected);
    editor.request("shutdown", Value::Null);
    assert!(!page.exists());
}

#[test]
fn one_slip_gives_one_message() {
    let mut editor = Editor::new(&shop_with(""));
    let calls = "\nEND;\n#m (item)\n#m (orders)";
    for (slip, expected) in [
        ("MAP shop.item, TARGET shop_dr.item:", "missing-semicolon"),
        ("MAP shop.item, TARGET shop_dr.item,", "missing-semicolon"),
        ("MAP shop.item, TARGET shop_dr.item, KEYCOLS (id):", "missing-semicolon"),
        (
            &format!("MACRO #m PARAMS (#t) BEGIN\nMAP shop.#t, TARGET shop_dr.#t:{calls}"),
            "missing-semicolon",
        ),
        ("MAP shop.orders, TARGET shop_dr.orders, KEYCOLS (id; total);", "syntax-error"),
        ("MAP shop.item, TARGET shop_dr.item, COLMAP (id = @IF (id; 1, 2));", "syntax-error"),
        (
            "HANDLECOLLISIONS\nMAP shop.item, TARGET shop_dr.item,\nNOHANDLECOLLISIONS\nNOHANDLECOLLISIONS",
            "missing-semicolon",
        ),
        ("REPERROR (DEFAULT; ABEND)", "syntax-error"),
        ("MAP shop,item, TARGET shop_dr.item;", "unknown-option"),
        ("MAP shop.item, TARGET shop_dr item;", "unknown-option"),
    ] {
        let whole = format!("{HEAD}{slip}\nMAP shop.customer, TARGET shop_dr.customer;\n");
        editor.edit("rshop.prm", 0..editor.text("rshop.prm").len(), &whole);
        assert_eq!(each(&json!(editor.diagnostics("rshop.prm")), "code"), [expected], "{slip}");
    }
}
