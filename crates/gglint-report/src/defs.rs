//! The output of `gglint defs show`.

use std::io;
use std::io::Write;

use gglint_model::wording::{count, joined, list};
use gglint_model::{KeyChoice, MappingKey};
use gglint_names::Pattern;
use gglint_project::System;
use gglint_project::table_keys::{KeyRow, TableKeys};
use serde::Serialize;
use serde_json::Value;

use crate::escape::sanitised;
use crate::json::{Streamed, problem, write_json};
use crate::listing;
use crate::listing::{FileLine, KeyFields, Locator, MAX_COLUMNS, short_key};
use crate::output::{BOLD, Output, YELLOW};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
}

impl Format {
    /// Each format with its name on the command line.
    pub const NAMES: &[(&str, Self)] =
        &[("text", Self::Text), ("json", Self::Json), ("csv", Self::Csv)];
}

#[derive(Serialize)]
struct Document<T> {
    version: u32,
    tables: T,
    files: Vec<String>,
    problems: Vec<Value>,
}

#[derive(Serialize)]
struct Entry<'a> {
    table: String,
    side: &'static str,
    key: KeyFields<'a>,
    #[serde(flatten)]
    at: FileLine,
}

fn side(row: &KeyRow) -> &'static str {
    match row.sides {
        [true, true] => "both",
        [true, false] => "source",
        _ => "target",
    }
}

fn own_key<'a>(row: &KeyRow<'a>) -> MappingKey<'a> {
    row.key.clone().into()
}

fn entry<'a>(row: &KeyRow<'a>, locator: &Locator) -> Entry<'a> {
    Entry {
        table: row.key.table.name.to_string(),
        side: side(row),
        key: KeyFields::of(&own_key(row)),
        at: locator.of_place(row.key.place()),
    }
}

/// Lists the wanted tables, or all. CSV has no room for the problems, so the caller shows those.
pub fn write(
    out: &mut Output,
    all: &TableKeys,
    wanted: Option<&Pattern>,
    format: Format,
    system: &System,
) -> io::Result<()> {
    let (rows, locator) = (all.rows(wanted), Locator::new(system));
    let entries = rows.iter().map(|row| entry(row, &locator));
    match format {
        Format::Text => write_text(out, all, &rows, &locator, system),
        Format::Json => {
            let problems = all.problems.iter().map(|it| problem(it, system));
            write_json(
                out,
                &Document {
                    version: 1,
                    tables: Streamed(entries),
                    files: all.files().into_iter().map(|path| system.display(path)).collect(),
                    problems: problems.collect(),
                },
            )
        }
        Format::Csv => {
            let header =
                ["table", "side", "key", "key_columns", "left_out", "reason", "file", "line"];
            let records = entries.map(|Entry { table, side, key, at }| {
                let (columns, left_out) = (key.columns.join(", "), joined(key.left_out, ", "));
                let (file, line) = (at.file.to_string(), at.line.to_string());
                [table, side.into(), key.kind.into(), columns, left_out, key.reason, file, line]
            });
            listing::write_csv(out, header, records)
        }
    }
}

fn write_text(
    out: &mut Output,
    all: &TableKeys,
    rows: &[KeyRow],
    locator: &Locator,
    system: &System,
) -> io::Result<()> {
    let has_sides = rows.iter().any(|row| row.sides != [true; 2]);
    let columns = ["Table", "Side", "Key", "Defined at", "Why"];
    let header: Vec<_> = columns.into_iter().filter(|&name| has_sides || name != "Side").collect();
    // Columns are aligned one schema at a time, so that a large estate is never all in memory as
    // text.
    for rows in rows.chunk_by(|a, b| a.key.table.name.schema == b.key.table.name.schema) {
        let cells = rows.iter().map(|row| {
            let mut cells = vec![row.key.table.name.to_string()];
            cells.extend(has_sides.then(|| side(row).to_owned()));
            let at = locator.of_place(row.key.place()).to_string();
            cells.extend([short_key(&own_key(row), MAX_COLUMNS), at, row.key.reason()]);
            cells
        });
        listing::write_columns(out, &header, &cells.collect::<Vec<_>>())?;
        writeln!(out)?;
    }
    let tables = || rows.chunk_by(|a, b| a.key.table.name == b.key.table.name);
    let with =
        |choice| tables().filter(|own| own.iter().any(|it| own_key(it).choice() == choice)).count();
    let (keyless, unknown) = (with(KeyChoice::AllColumns), with(KeyChoice::Unknown));
    let summary =
        format!("{}: {keyless} with no key, {unknown} unknown.", count(tables().count(), "table"));
    writeln!(out, "{}", out.paint(BOLD, summary))?;
    writeln!(
        out,
        "Read {}.",
        sanitised(&list(all.files().into_iter().map(|path| system.display(path))))
    )?;
    if !all.problems.is_empty() {
        writeln!(out, "\n{}", out.paint(YELLOW, "Could not be read"))?;
    }
    all.problems
        .iter()
        .try_for_each(|problem| writeln!(out, "  {}", sanitised(&problem.describe(system))))
}
