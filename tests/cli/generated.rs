//! The files that are made from the code. `GGLINT_REGENERATE=1 cargo test --test cli generated`
//! rewrites them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use gglint_rules::registry;
use serde_json::json;

use crate::common::{Project, regenerates};
use crate::formats::validate;

fn schema() -> String {
    serde_json::to_string_pretty(&gglint_project::config::json_schema()).unwrap() + "\n"
}

fn index() -> String {
    let mut text = "# Rules

An **error** means that the process will not start or will abend. A **warning** means that it runs
but can lose data or leak a secret, or that it probably fails. All else is **info**. The tables give
each rule's highest severity; a finding gets a lower one when gglint is less sure of it. The
[impact](report.md#impacts) says what is at stake, and so what to fix first.

Each rule's page says what happens, what to do, and when the rule stays silent. `gglint rule NAME`
prints the same page. Every rule is on by default. You can turn one off or change its severity in
[`gglint.toml`](configuration.md), or accept one finding with a
[suppression comment](accepting.md).

The pages use a few words of gglint's own:

| Word | Meaning |
|---|---|
| Table definitions | The tables' columns and keys, from [DDL, a dictionary export or a DEFGEN file](definitions.md) |
| Paired | gglint has [worked out](flows.md) which process writes the trail that another one reads |
| Switch | A parameter, such as HANDLECOLLISIONS, that applies to every TABLE or MAP below it until its opposite turns it off |

<!-- Generated from the rules' source files by `GGLINT_REGENERATE=1 cargo test --test cli generated`. -->
"
    .to_owned();
    for (title, rules) in registry::GROUPS {
        writeln!(text, "\n## {title}\n\n| Rule | Severity | Impact | Reports |\n|---|---|---|---|")
            .unwrap();
        for rule in rules {
            let (name, summary) = (rule.name, rule.summary.replace('|', "\\|"));
            writeln!(
                text,
                "| [{name}](rules/{name}.md) | {} | {} | {summary} |",
                rule.severity, rule.impact
            )
            .unwrap();
        }
    }
    text
}

#[test]
fn rule_pages_and_the_schema_are_fresh() {
    let (root, project) = (Path::new(env!("CARGO_MANIFEST_DIR")), Project::new(""));
    let page =
        |name| (format!("docs/rules/{name}.md"), project.run(&format!("rule {name}")).stdout);
    let pages = registry::all().map(|rule| page(rule.name));
    let others = [("docs/rules.md".into(), index()), ("gglint.schema.json".into(), schema())];
    let files: BTreeMap<_, _> =
        pages.chain(others).map(|(path, text)| (root.join(path), text)).collect();

    let folder = root.join("docs/rules");
    if regenerates() {
        _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        files.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    }
    let found = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut stale: Vec<_> = found.chain(files.keys().cloned()).collect();
    stale.retain(|path| {
        fs::read_to_string(path).ok().map(|it| it.replace("\r\n", "\n")).as_ref() != files.get(path)
    });
    assert!(stale.is_empty(), "run this test with GGLINT_REGENERATE=1 to rewrite {stale:#?}");
}

#[test]
fn the_schema_takes_settings_and_refuses_mistakes() {
    let accept = json!({"rule": "keyless-*", "tables": ["a.b"], "reason": "x"});
    let good = json!({"release": 19, "ignore": ["keyless-table"], "defs": {"source": "a.sql"}, "accept": [accept]});
    validate(&schema(), &good).unwrap();
    for bad in [json!({"relase": 19}), json!({"select": ["no-such"]}), json!({"fail-on": "fatal"})]
    {
        assert!(validate(&schema(), &bad).is_err(), "{bad}");
    }
}
