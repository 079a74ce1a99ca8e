use serde_json::Value;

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
    ] {
        let found = ask(&mut editor, "completion", body);
        assert_eq!(editor.slice("rshop.prm", &found["items"][0]["textEdit"]["range"]), replaced);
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
