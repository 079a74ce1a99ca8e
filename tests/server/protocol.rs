//! Positions, URIs, the order of messages, bad input and the end of a session.

use std::io::Write;

use serde_json::{Value, json};

use crate::client::{Editor, assert_has, text};
use crate::common::Project;
use crate::{HEAD, REQUESTS, SHOP};

const UNBOUNDED: &str = "HANDLECOLLISIONS\nMAP a.b, TARGET c.d;\n";

fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"start": {"line": start.0, "character": start.1}, "end": {"line": end.0, "character": end.1}})
}

#[test]
fn positions_count_in_the_agreed_unit() {
    for (offered, column) in [("utf-16", 26), ("utf-8", 29)] {
        let files =
            format!("{HEAD}MAP a.\"é😀\", TARGET c.d , KEYCOL (x);\n").replace('\n', "\r\n");
        let mut editor = Editor::with(&files, json!({"general": {"positionEncodings": [offered]}}));
        assert_eq!(editor.capabilities["positionEncoding"], offered);
        assert_eq!(
            editor.diagnostics("rshop.prm")[0]["range"],
            range((2, column), (2, column + 6))
        );
        editor.replace("rshop.prm", "L (x)", "LS (x)");
        assert_eq!(editor.findings(), [""; 0]);
        let hover = editor.ask_at("rshop.prm", "hover", "c.d");
        assert_eq!(editor.slice("rshop.prm", &hover["range"]), "c.d");
    }
}

#[test]
fn only_lf_and_cr_end_a_line() {
    let mut editor = Editor::new(&format!(
        "{HEAD}-- \u{b}\u{c}\u{85}\u{2028}\u{2029} x\r-- y\r\nMAP a.b, TARGET c.d;\n"
    ));
    editor.replace("rshop.prm", "MAP", "HANDLECOLLISIONS\nMAP");
    assert_eq!(editor.findings(), ["rshop.prm:5 handlecollisions-unbounded"]);
}

#[test]
fn a_byte_order_mark_is_no_mistake() {
    let mut editor = Editor::start(Project::new(""), json!({}));
    editor.open_with("rshop.prm", &format!("\u{feff}{HEAD}{UNBOUNDED}"));
    assert_eq!(editor.findings(), ["rshop.prm:3 handlecollisions-unbounded"]);
    let hover = editor.ask_at("rshop.prm", "hover", "REPLICAT");
    assert_eq!(editor.slice("rshop.prm", &hover["range"]), "REPLICAT");
}

#[test]
fn edits_out_of_range_are_kept_within_the_text() {
    let mut editor = Editor::new(&HEAD.replace('\n', "\r\n"));
    editor.change(
        "rshop.prm",
        json!([
            {"range": range((1, 999), (1, 9999)), "text": "\r\nHANDLECOLLISIONS"},
            {"range": range((99, 5), (u32::MAX, u32::MAX)), "text": "MAP a.b, TARGET c.d; junk"},
            {"range": range((3, 99), (3, 20)), "text": ""},
        ]),
    );
    assert_eq!(editor.findings(), ["rshop.prm:3 handlecollisions-unbounded"]);
    editor.change("rshop.prm", json!([{"text": format!("{HEAD}\n{UNBOUNDED}")}]));
    assert_eq!(editor.findings(), ["rshop.prm:4 handlecollisions-unbounded"]);
}

#[test]
fn the_answer_keeps_the_clients_spelling_of_a_uri() {
    let project = Project::new("=== my files/é [1]/a.inc\nHANDLECOLLISIONS\n");
    let mut editor = Editor::start(project, json!({}));
    let folder = editor.uri("my files");
    let uri = format!("{folder}/%c3%a9%20%5B1%5D/%72shop.prm");
    editor.open_with(&uri, &format!("{HEAD}INCLUDE a.inc\nMAP a.b, TARGET c.d, KEYCOL (x);\n"));
    assert_eq!(editor.diagnostics(&uri).len(), 1);
    assert!(
        editor
            .findings()
            .iter()
            .any(|it| it.starts_with("my files/é [1]/a.inc:1 handlecollisions"))
    );
    let other_spelling = editor.uri("my files/é [1]/rshop.prm");
    assert_eq!(
        editor.ask(&other_spelling, "documentSymbol", json!({}))[0]["name"],
        "REPLICAT rshop"
    );
}

#[test]
fn a_text_that_is_no_file_is_checked_alone() {
    let mut editor = Editor::new(&format!("{HEAD}MAP a.b, TARGET c.d;\n"));
    let in_git = editor.uri("rshop.prm").replace("file://", "git:");
    for uri in ["untitled:Untitled-1", &in_git] {
        editor.open_with(uri, &format!("{HEAD}{UNBOUNDED}"));
        assert_eq!(editor.diagnostics(uri).len(), 1, "{:?}", editor.published);
        assert_eq!(editor.ask_at(uri, "definition", "MAP")[0]["uri"], uri);
    }
    assert_eq!(editor.diagnostics("rshop.prm").len(), 0);
}

#[test]
fn a_burst_of_edits_is_applied_in_order() {
    let mut editor = Editor::new(HEAD);
    let typed = (0..).flat_map(|n| format!("MAP a.t{n}, TARGET b.t{n};\n").into_bytes());
    let typed: Vec<_> = typed.take(2000).map(char::from).collect();
    typed.iter().for_each(|it| {
        editor.edit(
            "rshop.prm",
            editor.text("rshop.prm").len()..editor.text("rshop.prm").len(),
            &it.to_string(),
        )
    });
    editor.replace("rshop.prm", "MAP", "HANDLECOLLISIONS\nMAP");
    editor.assert_agrees_with_check();
    assert_eq!(editor.published[&editor.uri("rshop.prm")]["version"], 2002);
}

#[test]
fn a_request_is_answered_from_the_text_that_it_was_sent_for() {
    let mut editor = Editor::new(&format!("{HEAD}MAP a.t0, TARGET b.c;\n"));
    for n in 0..200 {
        let params = json!({"textDocument": {"uri": editor.uri("rshop.prm")}, "position": {"line": 2, "character": 0}});
        editor.send(
            json!({"id": format!("A.T{n} "), "method": "textDocument/hover", "params": params}),
        );
        editor.replace("rshop.prm", &format!("t{n},"), &format!("t{},", n + 1));
    }
    for _ in 0..200 {
        let response = editor.response();
        assert_has(&text(&response["result"]["contents"]["value"]), &[&text(&response["id"])]);
    }
}

#[test]
fn a_malformed_message_costs_only_itself() {
    let mut editor = Editor::new(SHOP);
    for (body, code) in [
        (&b"{not json"[..], -32700),
        (b"", -32700),
        (b"\xff\xfe", -32700),
        (&[b'['; 100_000], -32700),
        (b"[1, 2]", -32600),
        (br#"{"id": 1, "method": "shutdown"}"#, -32600),
        (br#"{"jsonrpc": "2.0", "id": 1, "method": "no/such"}"#, -32601),
        (br#"{"jsonrpc": "2.0", "id": 1, "method": "$/noSuch"}"#, -32601),
        (br#"{"jsonrpc": "2.0", "id": 1, "method": "textDocument/hover", "params": 5}"#, -32602),
    ] {
        editor.send_bytes(body);
        assert_eq!(editor.response()["error"]["code"], code, "{}", String::from_utf8_lossy(body));
    }
    editor.input.as_ref().unwrap().write_all(b"noise\r\nContent-Length: x\r\n\r\n{}").unwrap();
    editor.notify("textDocument/didChange", json!({"textDocument": 1}));
    editor.notify("$/cancelRequest", json!({"id": 999}));
    editor.send(json!({"id": 999, "result": null}));
    editor.close("never opened.prm");
    assert!(editor.ask_at("rshop.prm", "hover", "MAP").is_object());
}

#[test]
fn a_client_without_action_literals_gets_commands() {
    let files = format!("{HEAD}MAP a.b, TARGET c.d\n");
    let mut editor = Editor::with(&files, json!({"textDocument": {"codeAction": {}}}));
    assert_eq!(editor.capabilities["codeActionProvider"], true);
    let params = json!({"range": range((2, 0), (3, 0)), "context": {"diagnostics": []}});
    let command = editor.ask("rshop.prm", "codeAction", params)[0].take();
    assert_eq!(command["command"], editor.capabilities["executeCommandProvider"]["commands"][0]);

    editor.request("workspace/executeCommand", command);
    let is_edit = |message: &Value| message["method"] == "workspace/applyEdit";
    editor.wait_until(|it| it.messages.iter().any(is_edit));
    let edit = &editor.messages.iter().find(|it| is_edit(it)).unwrap()["params"]["edit"];
    assert_eq!(edit["changes"][editor.uri("rshop.prm")][0]["newText"], ";");
}

#[test]
fn half_a_surrogate_pair_keeps_its_width() {
    let mut editor = Editor::new(HEAD);
    let document = json!({"uri": editor.uri("rshop.prm"), "version": 2});
    let params = json!({"textDocument": document, "contentChanges": [{"text": format!("{HEAD}MAP a.\"HALF\", TARGET c.d;")}]});
    let message = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params});
    editor.send_bytes(
        message.to_string().replace("HALF", r"\ud800\ud83d\ude00\udc00\\ud800").as_bytes(),
    );
    let found = editor.diagnostics("rshop.prm");
    assert!(found.iter().any(|it| it["range"] == range((2, 6), (2, 18))), "{found:?}");
}

#[test]
fn hostile_files_are_refused_and_the_server_carries_on() {
    let mut editor = Editor::new(SHOP);
    let map = |value: String| format!("{HEAD}MAP a.b, TARGET c.d, COLMAP (x = {value});");
    let doubling: String =
        (1..40).map(|n| format!("MACRO #m{n} BEGIN #m{0} () #m{0} () END;\n", n - 1)).collect();
    for hostile in [
        map("@UPPER (".repeat(100_000)),
        map("1+".repeat(100_000)),
        format!("{HEAD}MACRO #a BEGIN #a () END;\n#a ()"),
        format!("{HEAD}MACRO #m0 BEGIN x END;\n{doubling}#m39 ()"),
        format!("{HEAD}INCLUDE rbad.prm\n"),
        HEAD.chars().chain((0..20_000_u32).filter_map(|n| char::from_u32(n * n % 251))).collect(),
    ] {
        editor.open_with("rbad.prm", &hostile);
        assert!(!editor.diagnostics("rbad.prm").is_empty(), "{}", &hostile[..40]);
        for method in REQUESTS {
            editor.ask_at_offset(
                "rbad.prm",
                method,
                hostile.floor_char_boundary(hostile.len() - 3),
            );
        }
    }
    editor.close("rbad.prm");
    editor.assert_agrees_with_check();
}

#[test]
fn a_text_past_the_size_limit_is_refused_until_it_shrinks() {
    let mut editor = Editor::new(HEAD);
    editor.change(
        "rshop.prm",
        json!([{"text": format!("{HEAD}{UNBOUNDED}{}", "x".repeat(32 << 20))}]),
    );
    assert_has(&text(&editor.diagnostics("rshop.prm")[0]["message"]), &["not checked", "32 MiB"]);
    editor.change("rshop.prm", json!([{"range": range((4, 0), (5, 0)), "text": ""}]));
    assert_eq!(editor.findings(), ["rshop.prm:3 handlecollisions-unbounded"]);
}

#[test]
fn exit_ends_the_server_though_its_input_stays_open() {
    for params in [Value::Null, json!({})] {
        let mut editor = Editor::new(SHOP);
        assert_eq!(editor.request("shutdown", params), Value::Null);
        editor.send(json!({"method": "exit"}));
        assert_eq!(editor.server.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn an_end_without_shutdown_has_status_1() {
    let mut editor = Editor::new(SHOP);
    editor.send(json!({"method": "exit"}));
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    let mut editor = Editor::new(SHOP);
    editor.input = None;
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}
