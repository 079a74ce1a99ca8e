//! The text, the facts and the secrets that payloads and scripts give.

use std::path::Path;
use std::sync::Arc;

use gglint_embedded::{Found, HostKind};
use gglint_source::SourceFile;
use gglint_tables::GroupMode;

const TEXT: &str = "r.prm: REPLICAT r\nUSERIDALIAS ${a}\nMAP a.b, TARGET \"C\".b;\n";
const BODY: &str = r#"{"config": ["REPLICAT r", "USERIDALIAS ${a}", "MAP a.b, TARGET \"C\".b;"]}"#;

fn read(name: &str, text: &str) -> Found {
    let host = Arc::new(SourceFile::new(Path::new(name), text));
    HostKind::of(&host.path).unwrap().read(&host)
}

fn texts(name: &str, text: &str) -> Vec<String> {
    let found = read(name, text);
    assert_eq!(found.unread, [], "{text}");
    found.files.iter().map(|it| format!("{}: {}", it.text.name(), it.text.text)).collect()
}

#[test]
fn every_spelling_gives_the_same_text() {
    let double = BODY.replace('\\', "\\\\").replace('"', "\\\"");
    let lines = "REPLICAT r\nUSERIDALIAS $a\nMAP a.b, TARGET \"C\".b;";
    for script in [
        format!("curl -d '{}' x", BODY.replace("${a}", "'\"$a\"'")),
        format!("curl -d'{BODY}' x"),
        format!("curl \\\n --data-raw='{BODY}' x"),
        format!("id=$(curl --json \"{double}\" x)"),
        format!("f() {{ local body='{BODY}'; }}"),
        format!("curl -d @- x <<'E'\n{BODY}\nE"),
        format!("curl -d \"$(cat <<E\n{BODY}\nE\n)\" x"),
        format!("cat <<E | curl -d @- x\n{BODY}\nE"),
        format!("cat > dirprm/r.prm <<E\n{lines}\nE"),
        format!("cat <<-E >$file\n\t{}\n\tE", lines.replace('\n', "\n\t")),
        format!("cat <<E | sudo tee r.prm >/dev/null\n{lines}\nE"),
        format!("ssh h <<'S'\ncat > r.prm <<E\n{lines}\nE\nS"),
        "echo REPLICAT r > r.prm\necho \"USERIDALIAS $a\" >> r.prm\n\
         printf '%s\\n' 'MAP a.b, TARGET \"C\".b;' >> r.prm"
            .to_owned(),
    ] {
        let script = format!("# é\n{script}\n");
        assert_eq!(texts("a.sh", &script), [TEXT], "{script}");
        assert_eq!(texts("a.sh", &script.replace('\n', "\r\n")), [TEXT], "{script}");
    }
    assert_eq!(texts("a.json", &format!(r#"[{{"size": {{{{n}}}}, "raw": "{double}"}}]"#)), [TEXT]);
}

#[test]
fn a_tab_in_a_string_is_kept() {
    let tabbed = |text: &str| text.replace("REPLICAT ", "REPLICAT\t");
    assert_eq!(texts("a.json", &tabbed(BODY)), [tabbed(TEXT)]);
}

#[test]
fn other_files_give_nothing() {
    assert_eq!(texts("a.json", r#"{"config": ["verbose", "extract files", "table"]}"#), [""; 0]);
    assert_eq!(texts("a.json", r#"{"config": ["verbose" oops"#), [""; 0]);
    let log = "echo 'Replicat started' >> log\necho 'Extract stopped' >> log\nls > x.prm\n";
    assert_eq!(texts("a.sh", log), [""; 0]);
}

#[test]
fn what_cannot_be_read_is_named() {
    for (name, text) in [
        ("a.json", "{\"config\": [\n\"REPLICAT r\" oops"),
        ("a.sh", "ggsci\nprintf 'MAP %s.t, TARGET b.t;' a >> r.prm\n"),
    ] {
        assert_eq!(read(name, text).unread[0].line, Some(2), "{text}");
    }
}

#[test]
fn sessions_and_payloads_declare_groups() {
    for (name, text) in [
        ("a.sh", "ggsci <<E\nADD REPLICAT r, INTEGRATED, EXTTRAIL x/ro\nE\n"),
        (
            "a.json",
            r#"{"url": "h/services/v2/replicats/r",
                "body": {"mode": {"type": "integrated"}, "source": {"name": "ro", "path": "x/"}}}"#,
        ),
    ] {
        let group = read(name, text).declared.group_of("r.prm").unwrap();
        assert_eq!((group.mode, group.reads.as_deref()), (GroupMode::Integrated, Some("x/ro")));
    }
}

#[test]
fn secrets_around_the_parameters_are_found() {
    for line in [
        "curl -u admin:SESAME",
        "curl -sku 'admin:a SESAME'",
        "curl --user=admin:SESAME",
        "curl -H \"Authorization: Basic SESAME\"",
        "# curl https://admin:SESAME@host/",
        "export OGG_PASS='a SESAME'",
        r#"curl -d '{"password": "a\"SESAME"}'"#,
        r#"curl -d "{\"password\":\"SESAME\"}""#,
    ] {
        let script = format!("{line}\ncurl -d '{BODY}'\n");
        let (at, secrets) = (script.find("SESAME").unwrap(), read("a.sh", &script).secrets);
        assert!(secrets.iter().any(|it| it.start <= at && at + 6 <= it.end), "{line}");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for piece in ["a|", "a&&", "$(", "(", "{ ", "${a:-", "if a; then ", "\"$("] {
        let script = format!("echo 'USERIDALIAS t' > r.prm\n{}a\n", piece.repeat(2000));
        let found = read("a.sh", &script);
        assert_eq!(found.files.len() + found.unread.len(), 1, "{piece}");
    }
    assert_eq!(read("a.json", &("[".repeat(100_000) + BODY)).unread.len(), 1);
}
