//! The changes as JSON. Fields may be added, but none may change.

use std::io;

use gglint_analysis::diff::{Change, Effect, End, headline};
use serde::Serialize;
use serde_json::{Value, json};

use super::Diff;
use crate::listing::{Line, Streamed, group};
use crate::terminal::{Out, write_json};

#[derive(Serialize)]
struct Document<C, U> {
    version: u32,
    changes: C,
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
    old: Option<State<'a>>,
    new: Option<State<'a>>,
}

#[derive(Serialize)]
struct State<'a> {
    process: Option<String>,
    #[serde(flatten)]
    at: Line,
    value: Option<&'a str>,
}

#[derive(Serialize)]
struct NotCompared {
    side: &'static str,
    #[serde(flatten)]
    at: Line,
    reason: &'static str,
}

pub(super) fn write(out: &mut Out, diff: &Diff) -> io::Result<()> {
    let comparison = &diff.comparison;
    let not_compared = comparison.uncompared.iter().map(|it| NotCompared {
        side: if it.is_new { "new" } else { "old" },
        at: diff.lines.of(it.model, it.span),
        reason: it.obstacle.id(),
    });
    let summary = json!({
        "changes": comparison.changes.len(),
        "not_compared": comparison.uncompared.len(),
        "keys_not_compared": comparison.keys_not_compared,
        "headlines": comparison.sections().map(headline).collect::<Vec<_>>(),
        "notes": diff.notes(str::to_owned),
    });
    let changes = Streamed(comparison.changes.iter().map(|change| entry(diff, change)));
    write_json(
        out,
        &Document { version: 1, changes, not_compared: Streamed(not_compared), summary },
    )
}

fn entry<'a>(diff: &Diff, change: &'a Change) -> Entry<'a> {
    let [old, new] = match &change.effect {
        Effect::Changed { old, new, .. } => [old.as_str(), new.as_str()],
        _ => ["", ""],
    };
    let state = |end: End, value: &'a str| State {
        process: group(end.model),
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
        old: change.old.map(|end| state(end, old)),
        new: change.new.map(|end| state(end, new)),
    }
}
