//! The changes as JSON. Fields may be added, but no existing field may change.

use std::io;

use gglint_model::Model;
use gglint_model::diff::{Change, Effect, EntryVersion, StatementChange, StatementVersion, Weight};
use serde::Serialize;
use serde_json::{Value, json};

use super::Diff;
use super::headline::headline;
use crate::json::{Streamed, gap, write_json};
use crate::listing::{FileLine, group};
use crate::output::Output;

#[derive(Serialize)]
struct Document<'a, C, U> {
    version: u32,
    changes: C,
    statements: Vec<Statement<'a>>,
    noted: Vec<Statement<'a>>,
    processes: Vec<Value>,
    not_compared: U,
    summary: Value,
}

#[derive(Serialize)]
struct Entry<'a> {
    kind: &'static str,
    role: &'static str,
    table: String,
    target: Option<String>,
    wildcard: bool,
    confirmed: bool,
    in_trail: bool,
    replicats: Vec<&'a str>,
    old: Option<State<'a>>,
    new: Option<State<'a>>,
}

#[derive(Serialize)]
struct State<'a> {
    process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    environment: Option<String>,
    #[serde(flatten)]
    at: FileLine,
    value: Option<&'a str>,
}

#[derive(Serialize)]
struct Statement<'a> {
    kind: &'static str,
    parameter: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    secret_changed: bool,
    old: Option<State<'a>>,
    new: Option<State<'a>>,
}

#[derive(Serialize)]
struct NotCompared {
    side: &'static str,
    #[serde(flatten)]
    at: FileLine,
    reason: &'static str,
}

pub(super) fn write(out: &mut Output, diff: &Diff) -> io::Result<()> {
    let comparison = &diff.comparison;
    let not_compared = comparison.uncompared.iter().map(|it| NotCompared {
        side: if it.is_new { "new" } else { "old" },
        at: diff.locator.of(it.model, it.span),
        reason: it.obstacle.id(),
    });
    let (statements, noted): (Vec<_>, Vec<_>) = comparison
        .statements
        .iter()
        .map(|it| statement(diff, it))
        .partition(|it| it.reason.is_none());
    let process = |it: &Model| json!({"process": group(it), "file": *diff.locator.file(&it.parsed.root.path)});
    let processes = comparison.processes.iter().map(
        |it| json!({"kind": it.edit.id(), "old": it.old.map(process), "new": it.new.map(process)}),
    );
    let summary = json!({
        "changes": comparison.changes.len(),
        "statements": statements.len(),
        "processes": comparison.processes.len(),
        "total": comparison.count(),
        "not_compared": comparison.uncompared.len(),
        "keys_not_compared": comparison.keys_not_compared,
        "files_not_compared": Streamed(diff.versions.unread_changes.iter().map(|it| diff.versions.system().display(it))),
        "passed_over": Streamed(diff.coverage.gaps().iter().map(|it| gap(it, diff.versions.system()))),
        "headlines": comparison.sections().map(headline).collect::<Vec<_>>(),
        "notes": diff.notes(str::to_owned),
    });
    let changes = Streamed(comparison.changes.iter().map(|change| entry(diff, change)));
    let (processes, not_compared) = (processes.collect(), Streamed(not_compared));
    write_json(
        out,
        &Document { version: 1, changes, statements, noted, processes, not_compared, summary },
    )
}

fn statement<'a>(diff: &Diff, change: &'a StatementChange) -> Statement<'a> {
    let state = |it: &'a StatementVersion| State {
        process: group(it.model),
        environment: it.model.parsed.root.environment().map(str::to_owned),
        at: diff.line_of(it),
        value: Some(&it.text),
    };
    Statement {
        kind: change.edit.id(),
        parameter: change.latest().keyword(),
        reason: match change.weight {
            Weight::Accounted => Some("no-effect"),
            Weight::Harmless => Some("harmless"),
            Weight::Change => None,
        },
        secret_changed: change.has_other_secret,
        old: change.old.as_ref().map(state),
        new: change.new.as_ref().map(state),
    }
}

fn entry<'a>(diff: &Diff, change: &'a Change) -> Entry<'a> {
    let [old, new] = match &change.effect {
        Effect::Changed { old, new, .. } | Effect::Redefined { old, new } => {
            [old.as_str(), new.as_str()]
        }
        _ => ["", ""],
    };
    let state = |end: EntryVersion, value: &'a str| State {
        process: group(end.model),
        environment: end.model.parsed.root.environment().map(str::to_owned),
        at: diff.line(end),
        value: Some(value).filter(|value| !value.is_empty()),
    };
    Entry {
        kind: change.effect.id(),
        role: change.role.participle(),
        table: change.table.to_string(),
        target: change.target.as_ref().map(ToString::to_string),
        wildcard: change.is_wildcard,
        confirmed: change.is_certain,
        in_trail: change.may_arrive,
        replicats: change.replicats.iter().map(|name| name.as_str()).collect(),
        old: change.old.map(|end| state(end, old)),
        new: change.new.map(|end| state(end, new)),
    }
}
