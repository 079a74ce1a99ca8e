//! Documents in other languages: payloads, scripts and templates.

use serde_json::{Value, json};

use crate::REQUESTS;
use crate::client::{Editor, assert_has};

const PAYLOAD: &str = r#"{
  "description": "MAP x.y, TARGET x.y;",
  "config": [
    "REPLICAT rshop",
    "USERID gg, PASSWORD Tiger2027",
    "HANDLECOLLISIONS",
    "MAP \"A\".b, TARGET c.d;"
  ]
}
"#;

const SCRIPT: &str = "#!/bin/sh
echo starting
cat > dirprm/rshop.prm <<EOF
REPLICAT rshop
USERID gg, PASSWORD Tiger2027
HANDLECOLLISIONS
MAP a.b, TARGET c.d;
EOF
";

fn open(files: &str, file: &str, language: &str) -> Editor {
    let mut editor = Editor::in_folder(files);
    editor.open_as(file, language, &editor.project.read(file));
    editor
}

/// Every answer at every offset, in one string. Only hovers may give any.
fn all_hovers(editor: &mut Editor, file: &str) -> String {
    let offsets = 0..editor.text(file).len();
    for method in REQUESTS.iter().filter(|it| **it != "hover") {
        assert_eq!(editor.ask_at(file, method, "HANDLE|COLLISIONS"), Value::Null, "{method}");
    }
    let options = json!({"options": {"tabSize": 4, "insertSpaces": true}});
    assert_eq!(editor.ask(file, "formatting", options), Value::Null);
    offsets.map(|at| editor.ask_at_offset(file, "hover", at).to_string()).collect()
}

#[test]
fn payloads_and_scripts_get_findings_and_hovers_inside_their_parameters() {
    for (file, language, text, outside) in
        [("rshop.json", "json", PAYLOAD, "MAP x"), ("deploy.sh", "shellscript", SCRIPT, "starting")]
    {
        let mut editor = open(&format!("=== {file}\n{text}"), file, language);
        assert_has(&editor.findings().concat(), &[":6 handlecollisions-unbounded"]);
        editor.assert_agrees_with_check();

        let hover = editor.ask_at(file, "hover", "HANDLE|COLLISIONS");
        assert_eq!(editor.slice(file, &hover["range"]), "HANDLECOLLISIONS");
        assert_has(&hover.to_string(), &["A.B → C.D", "line 7"]);
        assert_eq!(editor.ask_at(file, "hover", outside), Value::Null);
        let all = all_hovers(&mut editor, file) + &json!(editor.published).to_string();
        assert!(!all.contains("Tiger") && all.contains("USERID"));

        editor.replace(file, "HANDLECOLLISIONS", "ASSUMETARGETDEFS");
        assert!(!editor.findings().concat().contains("handlecollisions"));
    }
}

#[test]
fn a_template_is_explained_for_each_environment() {
    let files = "=== rshop.prm.j2\nREPLICAT rshop\nUSERID gg, PASSWORD {{ password }}\n\
        {% if reload %}\nHANDLECOLLISIONS\n{% endif %}\nMAP {{ schema }}.b, TARGET c.d;\n\
        === gglint.toml\n[environments.prod]\nvars = \"prod.yml\"\n\
        [environments.test]\nvars = \"test.yml\"\n\
        === prod.yml\nschema: sales\nreload: true\npassword: Tiger2027\n\
        === test.yml\nschema: sales_qa\nreload: false\npassword: Tiger2028\n";
    let mut editor = open(files, "rshop.prm.j2", "jinja");
    assert_has(&editor.findings().concat(), &["rshop.prm.j2:4 handlecollisions-unbounded"]);
    editor.assert_agrees_with_check();
    let hover = editor.ask_at("rshop.prm.j2", "hover", "{{ sch|ema").to_string();
    assert_has(&hover, &["SALES.B", "rendered for prod", "QA.B", "rendered for test"]);
    assert_eq!(editor.ask_at("rshop.prm.j2", "hover", "if reload"), Value::Null);
    assert!(!all_hovers(&mut editor, "rshop.prm.j2").contains("Tiger"));

    editor.open_as("prod.yml", "yaml", &editor.project.read("prod.yml").replace("true", "false"));
    assert!(!editor.findings().concat().contains("handlecollisions"));
}

#[test]
fn other_documents_get_nothing() {
    let mut editor = Editor::in_folder("=== notes.txt\n");
    for (file, language, text) in [
        ("package.json", "json", "{\"name\": \"HANDLECOLLISIONS\""),
        ("build.sh", "sh", "echo HANDLECOLLISIONS\n"),
        ("query.sql", "plsql", "HANDLECOLLISIONS\n"),
        ("nginx.conf.j2", "plaintext", "HANDLECOLLISIONS\n"),
        ("Cargo.toml", "toml", "HANDLECOLLISIONS\n"),
    ] {
        editor.open_as(file, language, text);
        editor.edit(file, 0..0, " ");
        assert_eq!(all_hovers(&mut editor, file).replace("null", ""), "");
        editor.close(file);
    }
    editor.settle();
    assert_eq!((editor.publications.len(), editor.messages.len()), (0, 0));
}
