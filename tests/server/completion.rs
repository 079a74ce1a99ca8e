use serde_json::{Value, json};

use crate::client::{Editor, each, list, text};
use crate::{HEAD, shop_with};

/// A request at the `|` of a Replicat's body.
fn ask(editor: &mut Editor, method: &str, body: &str) -> Value {
    let whole = format!("{HEAD}{body}");
    editor.edit("rshop.prm", 0..editor.text("rshop.prm").len(), &whole.replace('|', ""));
    editor.ask_at_offset("rshop.prm", method, whole.find('|').unwrap())
}

#[test]
fn candidates_fit_their_context() {
    let mut editor = Editor::new(&shop_with(""));
    let map = "MAP shop.orders, TARGET shop_dr.orders,";
    for (body, offered, withheld) in [
        ("HANDLE|", "HANDLECOLLISIONS", "RMTHOST"),
        ("GETTRUNCATES -- all\n|", "HANDLECOLLISIONS", "KEYCOLS"),
        ("MAP a.b, TARGET c.d; |", "MAP", "KEYCOLS"),
        ("REPORTCOUNT EVERY 5 |", "MINUTES", "MAP"),
        ("DBOPTIONS &\n  DEFER|", "DEFERREFCONST", "MAP"),
        ("DBOPTIONS SUPPRESSTRIGGERS,\n  DEFER|", "DEFERREFCONST", "MAP"),
        ("DBOPTIONS SUPPRESSTRIGGERS, COMMENT why\n  |", "DEFERREFCONST", "MAP"),
        ("MAP a.b, TARGET c.d\nREPORTCOUNT EVERY 5 |", "MINUTES", "KEYCOLS"),
        ("MAP a.b, TARGET c.d\n  KEY|", "KEYCOLS", "MAP"),
        ("{% if a %}GETT|", "GETTRUNCATES", "KEYCOLS"),
        ("MACROCHAR ^\nMACRO ^m BEGIN\nMAP a.b, TARGET c.d,\n  KEY|\nEND;", "KEYCOLS", "MAP"),
        ("REPERROR (DEFAULT, |)", "ABEND", "MAP"),
        ("MAP |", "SHOP.REVIEW", "MAP"),
        ("MAP sh|", "SHOP_DR", "MAP"),
        ("MAP shop.r|", "REVIEW", "ORDERS"),
        ("MAP pdb.shop.|\nMAP a.b, TARGET c.d;", "REVIEW", "MAP"),
        ("MAPEXCLUDE shop.|\nMAP a.b, TARGET c.d;", "VISIT", "MAP"),
        ("MAP shop.orders, |", "TARGET", "KEYCOLS"),
        ("MAP shop.orders, TARGET shop_dr.|;", "ORDERS", "KEYCOLS"),
        (&format!("{map}\n  KEY|"), "KEYCOLS", "FETCHCOLS"),
        (&format!("{map} KEYCOLS (id, |);"), "NOTE", "@STRCAT"),
        (&format!("{map} COLMAP (|"), "USEDEFAULTS", "@STRCAT"),
        (&format!("{map} COLMAP (USEDEFAULTS,\n  |"), "NOTE", "@STRCAT"),
        (&format!("{map} COLMAP (note = |"), "TOTAL", "NOTE"),
        (&format!("{map} COLMAP (note = @STR|"), "@STRCAT", "TOTAL"),
        (&format!("{map} COLMAP (note = @STRCAT (@UPPER (id), |"), "TOTAL", "NOTE"),
        (&format!("{map} COLMAP (note = @GETENV (|"), "'GGHEADER'", "TOTAL"),
        (&format!("{map} COLMAP (note = @GETENV ('GGHEADER', '|'))"), "'COMMITTIMESTAMP'", "TOTAL"),
        (&format!("{map} FILTER (id>1 AND to|"), "TOTAL", "NOTE"),
        (&format!("{map} COMPARECOLS (ON UPDATE |"), "KEYANDMOD", "TOTAL"),
        ("MAP shop.*, TARGET shop_dr.*, WHERE (|", "ID", "MAP"),
        ("MACRO #copy PARAMS (#t) BEGIN\nMAP shop.#|, TARGET a.b;\nEND;", "#t", "#copy"),
        ("MACRO #copy BEGIN\nGETT|\nEND;", "GETTRUNCATES", "RMTHOST"),
        ("MACRO #copy PARAMS (#t) BEGIN\nGETTRUNCATES\nEND;\n#|", "#copy", "#t"),
        ("-- gglint: ignore[keyless-table, handle|]", "handlecollisions-enabled", "MAP"),
    ] {
        let labels = each(&ask(&mut editor, "completion", body)["items"], "label");
        let has = |label: &str| labels.iter().any(|it| it == label);
        assert!(has(offered) && !has(withheld), "{body}: {labels:?}");
    }
    for body in ["-- a note |", "USERID gg, PASSWORD |", &format!("{map} WHERE (id = 'a|'")] {
        assert_eq!(
            each(&ask(&mut editor, "completion", body)["items"], "label"),
            [""; 0],
            "{body}"
        );
    }
}

#[test]
fn a_candidate_replaces_only_what_it_completes() {
    let mut editor = Editor::new(&shop_with(""));
    for (body, replaced) in [
        ("MAP shop.rev|, TARGET a.b;", "rev"),
        ("MAP shop.item, TARGET a.b, COLMAP (x=@ST|);", "@ST"),
        ("MAP shop.item, TARGET a.b, COLMAP (x=@GETENV('GG|'));", "'GG'"),
        ("  gettr|", "gettr"),
        ("  gettr|ncates -- all", "gettrncates"),
        ("MAP shop.r|eveiw, TARGET a.b;", "reveiw"),
        ("MAP shop.|item, TARGET a.b;", "item"),
        ("MAP shop.item, |TARGET a.b;", ""),
        ("MAP shop.item, TARGET a.b, COLMAP (x=@GETENV('GG|HEAD'));", "'GGHEAD'"),
        ("-- gglint: ignore[key|less-tble] why", "keyless-tble"),
        ("INCLUDE ./sch|ema.sq -- why", "schema.sq"),
    ] {
        let found = ask(&mut editor, "completion", body);
        assert_eq!(editor.slice("rshop.prm", &found["items"][0]["textEdit"]["range"]), replaced);
    }
}

fn with_snippets(files: &str) -> Editor {
    let item = json!({"completionItem": {"snippetSupport": true}});
    Editor::with(files, json!({"textDocument": {"completion": item}}))
}

fn snippets(editor: &mut Editor, body: &str) -> Vec<Value> {
    let found = ask(editor, "completion", body);
    list(&found["items"]).iter().filter(|it| it["insertTextFormat"] == 2).cloned().collect()
}

#[test]
fn snippets_are_offered_only_where_a_statement_starts() {
    let mut editor = with_snippets(&shop_with(""));
    let labels = each(&json!(snippets(&mut editor, "  re|")), "label");
    assert_eq!(labels, ["map", "mapkey", "mapcol", "reload", "macro"]);
    for body in [
        "USERIDALIAS repl|",
        "EXTTRAIL ./dirdat/et|",
        "INCLUDE ./dirprm/common.mac|",
        "MAP a.b, TARGET c.d;|",
        "MAP a.b, TARGET c.d,\n  ma|",
        "ma| a.b, TARGET c.d;",
        "-- ma|",
    ] {
        assert!(snippets(&mut editor, body).is_empty(), "{body}");
    }
    assert!(snippets(&mut Editor::new(&shop_with("")), "re|").is_empty());

    editor.open_with("rnew.prm", "rep");
    let found = editor.ask_at_offset("rnew.prm", "completion", 3);
    let file = list(&found["items"]).iter().find(|it| it["label"] == "replicat").unwrap();
    assert!(text(&file["textEdit"]["newText"]).starts_with("REPLICAT ${1:rnew}\n"));
}

#[test]
fn the_reload_snippet_accepts_its_own_table_until_a_day() {
    let mut editor = with_snippets(&shop_with(""));
    let reload = snippets(&mut editor, "|").into_iter().find(|it| it["label"] == "reload").unwrap();
    let mut body = text(&reload["textEdit"]["newText"]);
    for (field, value) in [("${1:source}", "$1"), ("${2:table}", "$2"), ("${3:target}", "shop_dr")]
    {
        body = body.replace(field, value);
    }
    let body =
        body.replace("$1", "shop").replace("$2", "item").replace("${4:", "").replace('}', "");
    assert!(body.contains(" for shop.item until 2"), "{body}");
    ask(&mut editor, "completion", &format!("{body}|"));
    assert_eq!(editor.findings(), [""; 0]);
    editor.replace("rshop.prm", "NOHANDLE", "MAP shop.orders, TARGET shop_dr.orders;\nNOHANDLE");
    assert_eq!(editor.findings(), ["rshop.prm:4 handlecollisions-enabled"]);
}

#[test]
fn accepting_a_complete_word_changes_nothing() {
    let mut editor = with_snippets(&shop_with(""));
    for (body, word) in
        [("MAP|", "MAP"), ("gettruncates|", "gettruncates"), ("MAP shop.item|", "item")]
    {
        let found = ask(&mut editor, "completion", body);
        let chosen = list(&found["items"]).iter().find(|it| it["preselect"] == true).unwrap();
        assert_eq!(chosen["textEdit"]["newText"], word);
        assert_eq!(editor.slice("rshop.prm", &chosen["textEdit"]["range"]), word);
    }
}

#[test]
fn an_include_completes_the_paths_of_the_project() {
    let others = "=== lib/a.mac\n=== lib/old/b.mac\n=== lib/.hidden\n=== gglint.toml\n";
    let mut editor = Editor::new(&format!("{HEAD}{others}"));
    for (body, expected) in [
        ("INCLUDE |", &["gglint.toml", "lib/"][..]),
        ("INCLUDE ./lib/|\nMAP a.b, TARGET c.d;", &["a.mac", "old/"]),
        ("obey lib/old/b|", &["b.mac"]),
        ("INCLUDE \"lib/old/|\"", &["b.mac"]),
        ("INCLUDE ../|", &[]),
        ("INCLUDE lib/a.mac |", &[]),
    ] {
        assert_eq!(
            each(&ask(&mut editor, "completion", body)["items"], "label"),
            expected,
            "{body}"
        );
    }
}

#[test]
fn the_configured_release_limits_the_parameters() {
    let is_offered = |release: &str| {
        let mut editor = Editor::new(&format!("{HEAD}=== gglint.toml\nrelease = \"{release}\"\n"));
        list(&ask(&mut editor, "completion", "|")["items"])
            .iter()
            .any(|it| it["label"] == "APPLY_PARALLELISM")
    };
    assert_eq!([is_offered("12.1"), is_offered("19")], [false, true]);
}

#[test]
fn signature_help_follows_the_innermost_call() {
    let mut editor = Editor::new(&shop_with(""));
    for (body, expected) in [
        ("MAP a.b, TARGET c.d, COLMAP (x = @IF (@STREQ (y, 'a,b'), |", "<if-true>"),
        ("MAP a.b, TARGET c.d, COLMAP (x = @IF (\n  @STREQ (y, |), 1, 2));", "<other-text>"),
        ("MAP a.b, TARGET c.d, COLMAP (x = @if ((1 + |", "<condition>"),
        ("MACRO #copy PARAMS (#s, #t) BEGIN\nGETTRUNCATES\nEND;\n#copy (a, |)", "#t"),
        ("MAP a.b, TARGET c.d, COLMAP (x = @UPPER (y), |", ""),
    ] {
        let help = ask(&mut editor, "signatureHelp", body);
        let active = help["activeParameter"].as_u64().unwrap_or_default() as usize;
        assert_eq!(text(&help["signatures"][0]["parameters"][active]["label"]), expected, "{body}");
    }
}

#[test]
fn signature_help_marks_no_parameter_past_the_last() {
    let mut editor = Editor::new(&shop_with(""));
    let help = ask(&mut editor, "signatureHelp", "MAP a.b, TARGET c.d, COLMAP (x = @STRUP (y, |");
    assert!(text(&help["signatures"][0]["label"]).starts_with("@STRUP"));
    assert_eq!(help["signatures"][0]["parameters"].as_array().map(Vec::len), Some(0));
}
