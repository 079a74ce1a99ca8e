//! The tables that are defined and that no Extract captures.

use std::io::Write;
use std::sync::Arc;

use anyhow::bail;
use gglint_model::Role;
use gglint_model::diff::obstacles;
use gglint_model::wording::count;
use gglint_names::{Database, Pattern};
use gglint_project::Report;
use gglint_tables::{Side, Table};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Format;
use crate::listing::{Line, Lines};
use crate::terminal::plain;
use crate::{listing, terminal};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    uncaptured: &'a [Uncaptured],
    unchecked: &'a [String],
}

#[derive(Serialize)]
struct Uncaptured {
    table: String,
    defined_at: Line,
    excluded_at: Option<Line>,
}

pub(super) fn run(report: &Report, wanted: Option<&Pattern>, format: Format) -> anyhow::Result<()> {
    let (tables, notes) = find(report, wanted)?;
    let rows = tables.iter().map(|it| {
        let excluded_at = it.excluded_at.as_ref().map(Line::to_string).unwrap_or_default();
        [it.table.clone(), it.defined_at.to_string(), excluded_at]
    });
    match format {
        Format::Mermaid => {
            bail!("--uncaptured is a list, so it has no diagram; use text, json or csv")
        }
        Format::Json => {
            terminal::print_json(&Document { version: 1, uncaptured: &tables, unchecked: &notes })
        }
        Format::Csv => {
            notes.iter().for_each(terminal::note);
            terminal::print(|out| {
                listing::write_csv(out, ["table", "defined_at", "excluded_at"], rows)
            })
        }
        Format::Text => terminal::print(|out| {
            if tables.is_empty() {
                writeln!(out, "Every defined table is captured.")?;
            } else {
                let rows: Vec<_> = rows.map(Vec::from).collect();
                listing::write_columns(out, &["Table", "Defined at", "Excluded at"], &rows)?;
                writeln!(out, "\nNo Extract captures {}.", count(tables.len(), "defined table"))?;
            }
            notes.iter().try_for_each(|note| writeln!(out, "{}", plain(note)))
        }),
    }
}

fn find<'a>(
    report: &'a Report,
    wanted: Option<&Pattern>,
) -> anyhow::Result<(Vec<Uncaptured>, Vec<String>)> {
    let captures = |model: &&Arc<gglint_model::Model>| {
        model.entries.iter().any(|entry| model.role_for(entry) == Some(Role::Capture))
    };
    let mut sets: Vec<_> =
        report.models().filter(captures).map(|it| &it.definitions.source).collect();
    sets.sort_unstable_by_key(|set| Arc::as_ptr(set));
    sets.dedup_by_key(|set| Arc::as_ptr(set));
    if sets.is_empty() {
        bail!("found no Extract that captures tables; name the folder that holds the Extracts");
    } else if sets.iter().all(|set| set.is_empty()) {
        bail!(
            "the Extracts have no table definitions; supply DDL with --source-defs, or run `gglint \
             defs query`"
        );
    }

    // Several sets may hold one definition.
    let identity = |table: &'a Table| (&table.name, table.place.file.as_os_str());
    let schema = |table: &'a Table| (&table.name.container, &table.name.schema);
    let (lines, mut notes) = (Lines::default(), Vec::new());
    let (mut accounted, mut excluded) = (FxHashSet::default(), FxHashMap::default());
    let (mut source_schemas, mut target_schemas) = (FxHashSet::default(), FxHashSet::default());
    for model in report.models_and_neighbours() {
        for mapping in model.mappings() {
            let (side, schemas) = match model.role_for(mapping.entry) {
                Some(Role::Capture) => (Side::Source, &mut source_schemas),
                // Definitions that serve both sides hold the targets too.
                Some(Role::Apply)
                    if Arc::ptr_eq(&model.definitions.source, &model.definitions.target)
                        && !mapping.is_target_assumed() =>
                {
                    (Side::Target, &mut target_schemas)
                }
                _ => continue,
            };
            accounted.extend(mapping.definition(side).map(identity));
            schemas.extend(mapping.definition(side).map(schema));
        }
    }
    for model in report.models_and_neighbours().filter(captures) {
        let set = &model.definitions.source;
        for exclude in model.excludes() {
            let at = lines.of(model, model.statement(exclude.statement).span);
            excluded.extend(
                set.matching(&exclude.pattern).map(|id| (identity(set.get(id)), at.clone())),
            );
        }
        notes.extend(obstacles(model).take(1).map(|(span, obstacle)| {
            format!("{} {}, so it may capture more.", lines.of(model, span), obstacle.describe())
        }));
    }
    notes.extend(super::notes_on_unread_files(report));

    let all = sets.iter().flat_map(|set| set.iter().map(|(_, table)| table));
    let mut tables: Vec<_> = all
        .filter(|table| {
            source_schemas.contains(&schema(table)) || !target_schemas.contains(&schema(table))
        })
        .filter(|table| wanted.is_none_or(|name| name.matches(&table.name, Database::MySql)))
        .filter(|table| accounted.insert(identity(table)))
        .collect();
    tables.sort_by_key(|table| identity(table));
    let uncaptured = tables.into_iter().map(|table| Uncaptured {
        table: table.name.to_string(),
        defined_at: lines.of_place(&table.place),
        excluded_at: excluded.remove(&identity(table)),
    });
    Ok((uncaptured.collect(), notes))
}
