//! The tables that are defined and that no Extract captures.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::bail;
use gglint_model::wording::count;
use gglint_model::{Role, obstacles};
use gglint_names::{Case, Pattern};
use gglint_project::Report;
use gglint_tables::{Side, Table};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::escape::sanitised;
use crate::json::write_json;
use crate::listing;
use crate::listing::{FileLine, Locator};
use crate::output::Output;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    uncaptured: &'a [Entry],
    unchecked: &'a [String],
}

#[derive(Serialize)]
struct Entry {
    table: String,
    defined_at: FileLine,
    excluded_at: Option<FileLine>,
}

/// The answer to `--uncaptured`.
pub struct Uncaptured {
    tables: Vec<Entry>,
    /// What may make the list wrong. CSV has no room for these notes, so the caller shows them.
    pub notes: Vec<String>,
}

impl Uncaptured {
    pub fn of(report: &Report, wanted: Option<&Pattern>) -> anyhow::Result<Self> {
        find(report, wanted).map(|(tables, notes)| Self { tables, notes })
    }

    pub fn write_json(&self, out: &mut Output) -> io::Result<()> {
        write_json(out, &Document { version: 1, uncaptured: &self.tables, unchecked: &self.notes })
    }

    pub fn write_csv(&self, out: &mut Output) -> io::Result<()> {
        listing::write_csv(out, ["table", "defined_at", "excluded_at"], self.rows())
    }

    pub fn write_text(&self, out: &mut Output) -> io::Result<()> {
        if self.tables.is_empty() {
            writeln!(out, "Every defined table is captured.")?;
        } else {
            let rows: Vec<_> = self.rows().map(Vec::from).collect();
            listing::write_columns(out, &["Table", "Defined at", "Excluded at"], &rows)?;
            writeln!(out, "\nNo Extract captures {}.", count(rows.len(), "defined table"))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{}", sanitised(note)))
    }

    fn rows(&self) -> impl Iterator<Item = [String; 3]> {
        self.tables.iter().map(|it| {
            let excluded_at = it.excluded_at.as_ref().map(FileLine::to_string).unwrap_or_default();
            [it.table.clone(), it.defined_at.to_string(), excluded_at]
        })
    }
}

fn find<'a>(
    report: &'a Report,
    wanted: Option<&Pattern>,
) -> anyhow::Result<(Vec<Entry>, Vec<String>)> {
    let captures = |model: &&Arc<gglint_model::Model>| {
        model.entries.iter().any(|entry| model.role_for(entry) == Some(Role::Capture))
    };
    // What one environment captures would hide what another leaves out.
    let environments =
        report.models().filter(captures).filter_map(|it| it.parsed.root.environment());
    if environments.collect::<FxHashSet<_>>().len() > 1 {
        bail!("the Extracts belong to several environments; choose one with --environment");
    }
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

    // The same definition can be in several sets, so a table is identified by its name and file.
    let identity = |table: &'a Table| (&table.name, table.place.file.as_os_str());
    let schema = |table: &'a Table| (&table.name.container, &table.name.schema);
    let (locator, mut notes) = (Locator::new(&report.system), Vec::new());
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
            let at = locator.of(model, model.statement(exclude.statement).span);
            excluded.extend(
                set.matching(&exclude.pattern).map(|id| (identity(set.get(id)), at.clone())),
            );
        }
        notes.extend(obstacles(model).take(1).map(|(span, obstacle)| {
            format!("{} {}, so it may capture more.", locator.of(model, span), obstacle.describe())
        }));
    }
    notes.extend(super::notes_on_unread_files(report));

    let all = sets.iter().flat_map(|set| set.iter().map(|(_, table)| table));
    let mut tables: Vec<_> = all
        .filter(|table| {
            source_schemas.contains(&schema(table)) || !target_schemas.contains(&schema(table))
        })
        .filter(|table| wanted.is_none_or(|name| name.matches(&table.name, Case::Insensitive)))
        .filter(|table| accounted.insert(identity(table)))
        .collect();
    tables.sort_by_key(|table| identity(table));
    let uncaptured = tables.into_iter().map(|table| Entry {
        table: table.name.to_string(),
        defined_at: locator.of_place(&table.place),
        excluded_at: excluded.remove(&identity(table)),
    });
    Ok((uncaptured.collect(), notes))
}
