//! On seeded random Replicats, `check`, `explain` and the inlay hints give one answer.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::HEAD;
use crate::client::{Editor, list, text};

const TABLES: usize = 10;

const DEFINITIONS: &[&str] = &[
    "(x NUMBER PRIMARY KEY, y NUMBER)",
    "(x NUMBER PRIMARY KEY, y NUMBER, body CLOB)",
    "(x NUMBER PRIMARY KEY DISABLE, y NUMBER)",
    "(x NUMBER UNIQUE, y NUMBER)",
    "(x NUMBER, y NUMBER)",
    "(x NUMBER, y NUMBER, body CLOB)",
    "(x NUMBER, body CLOB)",
];

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "", "", "", "", ", KEYCOLS (x)", ", KEYCOLS (x, y)", ", INSERTALLRECORDS", ", HANDLECOLLISIONS",
    ", NOHANDLECOLLISIONS", ", ${more}",
];

#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "HANDLECOLLISIONS", "HANDLECOLLISIONS", "NOHANDLECOLLISIONS", "INCLUDE on.inc", "INCLUDE off.inc",
    "IGNOREUPDATES\nIGNOREDELETES", "GETUPDATES", "INSERTALLRECORDS", "NOINSERTALLRECORDS",
];

/// Each table has one ordinary MAP at most, so that its name identifies the mapping.
fn project(random: &mut Rng) -> String {
    let (mut body, mut ddl) = (String::from(HEAD), String::new());
    for table in 0..TABLES {
        for schema in ["a", "b"] {
            if random.usize(..5) > 0 {
                let columns = random.choice(DEFINITIONS).unwrap();
                ddl += &format!("CREATE TABLE {schema}.t{table} {columns};\n");
            }
        }
        if random.usize(..3) == 0 {
            body += &format!("{}\n", random.choice(SWITCHES).unwrap());
        }
        if random.usize(..4) > 0 {
            let options = random.choice(OPTIONS).unwrap();
            body += &format!("MAP a.t{table}, TARGET b.t{table}{options};\n");
            if options.is_empty() && random.usize(..4) == 0 {
                body += &format!("MAP a.t{table}, TARGET b.failed, EXCEPTIONSONLY;\n");
            }
        }
    }
    body += "MAP a.*, TARGET b.*;\n";
    let includes = "=== on.inc\nHANDLECOLLISIONS\n=== off.inc\nNOHANDLECOLLISIONS\n";
    format!("{body}{includes}=== schema.sql\n{ddl}")
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

/// Gives how many keyless mappings, and how many with collision handling, the three agreed on.
fn compare(seed: u64) -> [usize; 2] {
    let files = project(&mut Rng::with_seed(seed));
    let mut editor = Editor::new(&files);
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let hints = editor.ask("rshop.prm", "inlayHint", json!({"range": range}));
    let hinted = |word: &str| -> BTreeSet<u64> {
        let own = list(&hints).iter().filter(|hint| text(&hint["label"]).contains(word));
        own.map(|hint| number(&hint["position"]["line"]) + 1).collect()
    };
    let run = |args: &str, field: &str| {
        let json = editor.project.run(&format!("{args} --output-format json")).json();
        list(&json[field]).to_vec()
    };

    let reported: BTreeSet<_> = run("check --select keyless-*", "findings")
        .iter()
        .map(|it| (number(&it["start"]["line"]), text(&it["table"])))
        .collect();
    let listed: BTreeSet<_> = run("explain --keyless", "mappings")
        .iter()
        .map(|it| (number(&it["line"]), text(&it["source"])))
        .collect();
    assert_eq!(reported, listed, "seed {seed}:\n{files}");
    let lines: BTreeSet<_> = listed.iter().map(|(line, _)| *line).collect();
    assert_eq!(hinted("no key"), lines, "seed {seed}:\n{files}");

    let mut handled = run("explain", "mappings");
    handled.retain(|it| it["handlecollisions"]["enabled"] == true);
    let mut lines: BTreeSet<_> = handled.iter().map(|it| number(&it["line"])).collect();
    // The wildcard has a hint even if it is left no table.
    let wildcard = files.lines().position(|line| line.starts_with("MAP a.*")).unwrap() as u64 + 1;
    let hints = hinted("HANDLECOLLISIONS");
    lines.extend(
        hints.get(&wildcard).filter(|_| {
            run("explain", "mappings").iter().all(|it| number(&it["line"]) != wildcard)
        }),
    );
    assert_eq!(hints, lines, "seed {seed}:\n{files}");
    let covered: BTreeSet<_> =
        run("check --select handlecollisions-enabled,handlecollisions-unbounded", "findings")
            .iter()
            .flat_map(|it| list(&it["covers"]).iter().map(text))
            .collect();
    let sources: BTreeSet<_> = handled.iter().map(|it| text(&it["source"])).collect();
    assert_eq!(covered, sources, "seed {seed}:\n{files}");
    [listed.len(), handled.len()]
}

#[test]
fn check_explain_and_hints_agree_on_keys_and_on_collision_handling() {
    let counts: Vec<_> = (0..40).map(compare).collect();
    for kind in 0..2 {
        assert!(counts.iter().map(|it| it[kind]).sum::<usize>() > 40, "too few to show anything");
    }
}
