use serde_json::{Value, json};

use crate::client::{Editor, list, text};

const UNTIDY: &str = "replicat rshop\nuseridalias  é\nmap a.t,target b.t;\nmap a.u,target b.u;\n";

/// Asks for the edits of the document, or of some lines, and gives the text with them applied.
fn format(editor: &mut Editor, file: &str, lines: Option<[u32; 2]>) -> Option<String> {
    let options = json!({"tabSize": 8, "insertSpaces": false});
    let edits = match lines.map(|both| both.map(|line| json!({"line": line, "character": 0}))) {
        None => editor.ask(file, "formatting", json!({"options": options})),
        Some([start, end]) => {
            let params = json!({"options": options, "range": {"start": start, "end": end}});
            editor.ask(file, "rangeFormatting", params)
        }
    };
    let mut result = editor.text(file).to_owned();
    for edit in list(Some(&edits).filter(|it| **it != Value::Null)?).iter().rev() {
        let range = editor.range(editor.text(file), &edit["range"]);
        result.replace_range(range, &text(&edit["newText"]));
    }
    Some(result)
}

#[test]
fn a_document_is_formatted_as_the_command_formats_it() {
    for start in ["", "\u{feff}"] {
        let typed = format!("{start}{UNTIDY}").replace('\n', "\r\n");
        let mut editor = Editor::new("=== gglint.toml\nline-width = 15\n");
        editor.open_with("rshop.prm", &typed);
        let expected = editor.project.run_with_input("format --stdin-filename rshop.prm", &typed);
        assert!(expected.stdout.contains("MAP a.t,\r\n  TARGET b.t;"));
        assert_eq!(format(&mut editor, "rshop.prm", None), Some(expected.stdout));
    }
}

#[test]
fn a_range_formats_only_its_statements() {
    let mut editor = Editor::new("=== gglint.toml\n");
    editor.open_with("rshop.prm", UNTIDY);
    let expected = UNTIDY.replace("map a.t,target", "MAP a.t, TARGET");
    assert_eq!(format(&mut editor, "rshop.prm", Some([2, 3])), Some(expected));
}

#[test]
fn a_file_without_proof_gets_no_edit_and_the_user_is_told() {
    let mut editor = Editor::new(
        "=== gglint.toml\n=== e.prm\nEXTRACT e\nTABLE a.t, COLS (id,\nINCLUDE names.inc\n);\n\
         === names.inc\nbatchsql\n",
    );
    editor.open("names.inc");
    assert_eq!(format(&mut editor, "names.inc", None), None);
    let is_told = |it: &Value| it["params"].to_string().contains("names.inc was not formatted");
    editor.wait_until(|editor| editor.messages.iter().any(is_told));
}

#[test]
fn an_excluded_file_gets_no_edit() {
    let mut editor = Editor::new("=== gglint.toml\nexclude = 'old.prm'\n");
    editor.open_with("old.prm", UNTIDY);
    assert_eq!(format(&mut editor, "old.prm", None), None);
}
