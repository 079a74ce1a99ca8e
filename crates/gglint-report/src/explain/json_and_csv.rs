//! The mappings as JSON and CSV. Fields and columns may be added, but no existing one may change.

use std::io;

use gglint_model::wording::joined;
use gglint_model::{Aspect, Fate, KeyChoice, Switch, entry_settings};
use gglint_tables::Side;
use serde::Serialize;

use super::{Explanation, Row};
use crate::json::Streamed;
use crate::listing::{FileLine, KeyFields};
use crate::output::Output;
use crate::{json, listing};

#[derive(Serialize)]
struct Document<'a, M, N, R> {
    version: u32,
    mappings: M,
    never_applied: N,
    #[serde(skip_serializing_if = "Option::is_none")]
    routes: Option<R>,
    unchecked: &'a [String],
}

#[derive(Serialize)]
struct Statement {
    #[serde(flatten)]
    at: FileLine,
    process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    environment: Option<String>,
    source: String,
    target: Option<String>,
}

#[derive(Serialize)]
struct InEffect<'a> {
    #[serde(flatten)]
    statement: Statement,
    handlecollisions: Collisions,
    source_key: KeyFields<'a>,
    target_key: KeyFields<'a>,
    target_assumed: bool,
    settings: Vec<Setting>,
}

#[derive(Serialize)]
struct NeverApplied {
    #[serde(flatten)]
    statement: Statement,
    reason: &'static str,
    by: Option<FileLine>,
}

#[derive(Serialize)]
struct Collisions {
    enabled: bool,
    set_at: Option<FileLine>,
}

#[derive(Serialize)]
struct Setting {
    kind: &'static str,
    text: String,
    set_at: FileLine,
}

impl Explanation<'_, '_> {
    fn statement(&self, row: &Row) -> Statement {
        let mapping = row.mapping();
        Statement {
            at: self.locator.of(row.model, mapping.span()),
            process: listing::group(row.model),
            environment: row.model.parsed.root.environment().map(str::to_owned),
            source: mapping.source_name().to_string(),
            target: mapping.target_name().map(|name| name.to_string()),
        }
    }

    fn in_effect<'r>(&self, row: &'r Row) -> InEffect<'r> {
        let (model, mapping) = (row.model, row.mapping());
        let state = mapping.in_force(Switch::HandleCollisions);
        let others = entry_settings(model, row.position).into_iter().filter(|setting| {
            setting.aspect != Aspect::Switch(Switch::HandleCollisions) || state.only.is_some()
        });
        InEffect {
            statement: self.statement(row),
            handlecollisions: Collisions {
                enabled: state.on,
                set_at: state.set_at.map(|span| self.locator.of(model, span)),
            },
            source_key: KeyFields::of(&mapping.key(Side::Source)),
            target_key: KeyFields::of(&mapping.key(Side::Target)),
            target_assumed: mapping.is_target_assumed(),
            settings: others
                .map(|it| Setting {
                    kind: it.aspect.id(),
                    text: it.text,
                    set_at: self.locator.of(model, it.set_at),
                })
                .collect(),
        }
    }
}

pub(super) fn write_json(out: &mut Output, all: &Explanation) -> io::Result<()> {
    let rows = |is_live| all.rows.iter().filter(move |row| row.fate.is_live() == is_live);
    let never_applied = rows(false).map(|row| NeverApplied {
        statement: all.statement(row),
        reason: if matches!(row.fate, Fate::Excluded(_)) { "excluded" } else { "shadowed" },
        by: row.taken_at().map(|span| all.locator.of(row.model, span)),
    });
    let document = Document {
        version: 1,
        mappings: Streamed(rows(true).map(|row| all.in_effect(row))),
        never_applied: Streamed(never_applied),
        routes: (all.filter.routes || all.filter.table.is_some())
            .then(|| Streamed(all.route_fields(all.filter.table.is_some()))),
        unchecked: &all.notes,
    };
    json::write_json(out, &document)
}

pub(super) fn write_csv(out: &mut Output, all: &Explanation) -> io::Result<()> {
    let header = [
        "source",
        "target",
        "key",
        "key_columns",
        "left_out",
        "reason",
        "key_of",
        "source_key",
        "target_key",
        "handlecollisions",
        "process",
        "file",
        "line",
        "environment",
    ];
    let rows = all.rows.iter().filter(|row| row.fate.is_live()).map(|row| {
        let mapping = row.mapping();
        let (statement, (side, key)) = (all.statement(row), mapping.key_in_use());
        let kind = |side| mapping.key(side).choice().id().to_owned();
        [
            statement.source,
            statement.target.unwrap_or_default(),
            key.choice().id().to_owned(),
            joined(key.columns(), ", "),
            joined(key.left_out().map(|column| &column.name), ", "),
            key.reason(),
            if key.choice() == KeyChoice::Unknown { "" } else { side.id() }.to_owned(),
            kind(Side::Source),
            kind(Side::Target),
            if mapping.is_on(Switch::HandleCollisions) { "on" } else { "off" }.to_owned(),
            statement.process.unwrap_or_default(),
            statement.at.file.to_string(),
            statement.at.line.to_string(),
            statement.environment.unwrap_or_default(),
        ]
    });
    listing::write_csv(out, header, rows)
}
