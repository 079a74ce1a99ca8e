//! `gglint defs show`.

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_model::wording::{count, joined, list};
use gglint_model::{KeyChoice, MappingKey};
use gglint_names::Pattern;
use gglint_project::paths;
use serde::Serialize;
use serde_json::Value;

use super::gather::{Gathered, Row};
use crate::listing::{KeyFields, Line, Lines, MAX_COLUMNS, Streamed, short_key};
use crate::options::ProjectOptions;
use crate::terminal::{BOLD, Out, YELLOW, paint, plain};
use crate::{listing, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A folder, a parameter file or a definitions file (default: .)
    path: Option<PathBuf>,
    /// Only the tables of this name; wildcards are allowed
    #[arg(long, value_name = "NAME", value_parser = listing::table_name)]
    table: Option<Pattern>,
    /// How to print the tables
    #[arg(long, value_enum, default_value = "text", value_name = "FORMAT")]
    output_format: Format,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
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
    at: Line,
}

impl<'a> Row<'a> {
    fn side(&self) -> &'static str {
        match self.sides {
            [true, true] => "both",
            [true, false] => "source",
            _ => "target",
        }
    }

    fn own_key(&self) -> MappingKey<'a> {
        self.key.clone().into()
    }

    fn entry(&self, lines: &Lines) -> Entry<'a> {
        Entry {
            table: self.key.table.name.to_string(),
            side: self.side(),
            key: KeyFields::of(&self.own_key()),
            at: lines.of_place(self.key.place()),
        }
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let all = Gathered::at(args.path.as_deref(), args.project.options())?;
    if all.files().is_empty() {
        all.problems.iter().for_each(terminal::error);
        bail!("found no table definitions; name DDL with --defs, or run `gglint defs query`");
    }
    let (rows, lines) = (all.rows(args.table.as_ref()), Lines::default());
    let entries = rows.iter().map(|row| row.entry(&lines));
    match args.output_format {
        Format::Text => terminal::print(|out| write_text(out, &all, &rows, &lines))?,
        Format::Json => {
            let problems = all.problems.iter().map(listing::problem);
            terminal::print_json(&Document {
                version: 1,
                tables: Streamed(entries),
                files: all.files().into_iter().map(paths::display).collect(),
                problems: problems.collect(),
            })?;
        }
        Format::Csv => {
            let header =
                ["table", "side", "key", "key_columns", "left_out", "reason", "file", "line"];
            let records = entries.map(|Entry { table, side, key, at }| {
                let (columns, left_out) = (key.columns.join(", "), joined(key.left_out, ", "));
                let (file, line) = (at.file.to_string(), at.line.to_string());
                [table, side.into(), key.kind.into(), columns, left_out, key.reason, file, line]
            });
            terminal::print(|out| listing::write_csv(out, header, records))?;
            all.problems.iter().for_each(terminal::note);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_text(out: &mut Out, all: &Gathered, rows: &[Row], lines: &Lines) -> io::Result<()> {
    let has_sides = rows.iter().any(|row| row.sides != [true; 2]);
    let columns = ["Table", "Side", "Key", "Defined at", "Why"];
    let header: Vec<_> = columns.into_iter().filter(|&name| has_sides || name != "Side").collect();
    // Columns line up within a schema, so a large estate is never held as text.
    for rows in rows.chunk_by(|a, b| a.key.table.name.schema == b.key.table.name.schema) {
        let cells = rows.iter().map(|row| {
            let mut cells = vec![row.key.table.name.to_string()];
            cells.extend(has_sides.then(|| row.side().to_owned()));
            let at = lines.of_place(row.key.place()).to_string();
            cells.extend([short_key(&row.own_key(), MAX_COLUMNS), at, row.key.reason()]);
            cells
        });
        listing::write_columns(out, &header, &cells.collect::<Vec<_>>())?;
        writeln!(out)?;
    }
    let tables = || rows.chunk_by(|a, b| a.key.table.name == b.key.table.name);
    let with = |choice| {
        tables().filter(|own| own.iter().any(|it| it.own_key().choice() == choice)).count()
    };
    let (keyless, unknown) = (with(KeyChoice::AllColumns), with(KeyChoice::Unknown));
    let summary =
        format!("{}: {keyless} with no key, {unknown} unknown.", count(tables().count(), "table"));
    writeln!(out, "{}", paint(BOLD, summary))?;
    writeln!(out, "Read {}.", plain(&list(all.files().into_iter().map(paths::display))))?;
    if !all.problems.is_empty() {
        writeln!(out, "\n{}", paint(YELLOW, "Could not be read"))?;
    }
    all.problems.iter().try_for_each(|problem| writeln!(out, "  {}", plain(&problem.to_string())))
}
