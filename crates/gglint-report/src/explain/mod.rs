//! The output of `gglint explain`.

mod json_and_csv;
mod mermaid;
mod routes;
mod row;
mod text;
mod uncaptured;

use std::cell::LazyCell;
use std::io;
use std::ops::RangeInclusive;

use gglint_model::TableRoutes;
use gglint_model::wording::count;
use gglint_names::Pattern;
use gglint_project::{Reason, Report, Routes};

use self::routes::RouteIn;
use self::row::Row;
pub use self::uncaptured::Uncaptured;
use crate::listing;
use crate::listing::Locator;
use crate::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
    Mermaid,
}

impl Format {
    /// Each format with its name on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("text", Self::Text),
        ("json", Self::Json),
        ("csv", Self::Csv),
        ("mermaid", Self::Mermaid),
    ];
}

/// Which mappings to show.
#[derive(Clone, Copy, Default)]
pub struct Filter<'a> {
    /// Follow this table from capture to apply.
    pub table: Option<&'a Pattern>,
    /// Show only the mappings that need a key and have none.
    pub keyless: bool,
    /// List the routes.
    pub routes: bool,
}

impl<'a> Filter<'a> {
    /// The table, if the name has no wildcard.
    fn one_table(self) -> Option<&'a Pattern> {
        self.table.filter(|table| table.is_exact())
    }
}

/// The mappings of a project, ready to be written.
pub struct Explanation<'f, 'a> {
    filter: Filter<'f>,
    report: &'f Report,
    finder: &'f Routes<'f, 'a>,
    /// A list of routes has no use for the rows, so they are made on first use.
    rows: LazyCell<Vec<Row<'a>>, MakeRows<'f, 'a>>,
    /// The routes of [`Filter::one_table`].
    table_routes: Vec<RouteIn<'a>>,
    notes: Vec<String>,
    locator: Locator,
}

type MakeRows<'f, 'a> = Box<dyn FnOnce() -> Vec<Row<'a>> + 'f>;

/// The reasons for which a list of all mappings may lack a table, or a fact about one.
const ABOUT_TABLES: RangeInclusive<Reason> = Reason::NoDefinition..=Reason::UncertainTables;

/// Notes on parameter and definitions files that were not read, since any of them could change the
/// answer.
fn notes_on_unread_files(report: &Report) -> Vec<String> {
    let coverage = &report.summary.coverage;
    coverage.notes_on(&report.system, |reason| {
        reason.is_whole_file() || matches!(reason, Reason::UnreadDefinitions | Reason::NotFetched)
    })
}

/// The rows of all tables, or of those that a wildcard selects.
fn all_rows<'a>(finder: &Routes<'_, 'a>, tables: Option<&Pattern>) -> Vec<Row<'a>> {
    let is_wanted = |row: &Row| tables.is_none_or(|tables| row::is_selected(row, tables));
    let all = || finder.models().flat_map(Row::all_of).filter(is_wanted);
    // The rows are counted first, because growing the list by doubling would raise the peak memory.
    let mut rows = Vec::with_capacity(all().count());
    rows.extend(all());
    rows
}

fn notes_on_search(found: &TableRoutes) -> impl Iterator<Item = String> + use<> {
    let others = (found.other_wildcards > 0).then(|| {
        let others = count(found.other_wildcards, "other wildcard");
        format!("{others} may select a table of this name too. Add its schema to see.")
    });
    let absent = "A wildcard would select it, but the definitions list no such table.";
    others.into_iter().chain(found.is_absent.then(|| absent.to_owned()))
}

impl<'f, 'a> Explanation<'f, 'a> {
    pub fn of(report: &'f Report, finder: &'f Routes<'f, 'a>, filter: Filter<'f>) -> Self {
        let (mut rows, mut table_routes, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(table) = filter.one_table() {
            for (environment, found) in finder.of_table(table) {
                notes.extend(notes_on_search(&found));
                rows.extend(found.statements.into_iter().map(Row::new));
                table_routes.extend(found.routes.into_iter().map(|route| (environment, route)));
            }
            rows.sort_by_key(|row| (row.role(), row.model.upstream.hops.len()));
            notes.dedup();
        }
        if filter.table.is_none() {
            let coverage = &report.summary.coverage;
            notes = coverage.notes_on(&report.system, |reason| ABOUT_TABLES.contains(&reason));
        }
        let rows: MakeRows = Box::new(move || {
            if filter.one_table().is_none() {
                rows = all_rows(finder, filter.table);
            }
            rows.retain(|row| !filter.keyless || row.is_keyless());
            rows
        });
        notes.extend(notes_on_unread_files(report));
        let locator = Locator::new(&report.system);
        for model in report.models() {
            notes.extend(gglint_model::obstacles(model).take(1).map(|(span, obstacle)| {
                let (at, title) = (locator.of(model, span), listing::title(model));
                format!(
                    "{at} {}, so what is shown for {title} may be incomplete.",
                    obstacle.describe()
                )
            }));
        }
        Self { report, filter, finder, rows: LazyCell::new(rows), table_routes, notes, locator }
    }

    /// What may be missing from the answer. CSV has no room for these notes, so the caller shows them.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn write(&self, out: &mut Output, format: Format) -> io::Result<()> {
        match format {
            Format::Text => text::write(out, self),
            Format::Json => json_and_csv::write_json(out, self),
            Format::Csv if self.filter.routes => routes::write_csv(out, self),
            Format::Csv => json_and_csv::write_csv(out, self),
            Format::Mermaid => mermaid::write(out, self),
        }
    }
}
