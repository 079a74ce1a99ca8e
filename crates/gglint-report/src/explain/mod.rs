//! The output of `gglint explain`.

mod follow;
mod json_and_csv;
mod mermaid;
mod row;
mod text;
mod uncaptured;

use std::io;
use std::ops::RangeInclusive;

use gglint_names::Pattern;
use gglint_project::{Reason, Report};

use self::row::{Row, Subject};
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
}

/// The mappings of a project, ready to be written.
pub struct Explanation<'a> {
    filter: Filter<'a>,
    report: &'a Report,
    rows: Vec<Row<'a>>,
    notes: Vec<String>,
    locator: Locator,
}

/// The reasons for which a list of all mappings may lack a table, or a fact about one.
const ABOUT_TABLES: RangeInclusive<Reason> = Reason::NoDefinition..=Reason::UncertainTables;

/// Notes on parameter and definitions files that were not read, since any of them could change the
/// answer.
fn notes_on_unread_files(report: &Report) -> Vec<String> {
    let coverage = &report.summary.coverage;
    coverage.notes_on(&report.system, |reason| {
        reason.is_whole_file() || reason == Reason::UnreadDefinitions
    })
}

impl<'a> Explanation<'a> {
    pub fn of(report: &'a Report, filter: Filter<'a>) -> Self {
        let (mut rows, mut notes) = match filter.table {
            Some(table) => follow::rows(report, table),
            None => {
                // The rows are counted first, because growing the list by doubling would raise the
                // peak memory.
                let all = || report.models().flat_map(|model| Row::all_of(model));
                let mut rows = Vec::with_capacity(all().count());
                rows.extend(all());
                (
                    rows,
                    report
                        .summary
                        .coverage
                        .notes_on(&report.system, |reason| ABOUT_TABLES.contains(&reason)),
                )
            }
        };
        rows.retain(|row| !filter.keyless || row.is_keyless());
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
        Self { report, filter, rows, notes, locator }
    }

    /// What may be missing from the answer. CSV has no room for these notes, so the caller shows them.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn write(&self, out: &mut Output, format: Format) -> io::Result<()> {
        match format {
            Format::Text => text::write(out, self),
            Format::Json => json_and_csv::write_json(out, self),
            Format::Csv => json_and_csv::write_csv(out, self),
            Format::Mermaid => mermaid::write(out, self),
        }
    }
}
