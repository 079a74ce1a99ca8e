//! The output of `gglint explain`.

mod data;
mod follow;
mod mermaid;
mod text;
mod uncaptured;

use std::io;
use std::ops::RangeInclusive;

use gglint_model::{EntryId, Fate, Mapping, Model, Role, Switch};
use gglint_names::Pattern;
use gglint_project::{Reason, Report};
use gglint_source::Span;

pub use self::uncaptured::Uncaptured;
use crate::listing;
use crate::listing::Lines;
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

/// A mapping, or a statement that would have been one.
struct Row<'a> {
    model: &'a Model,
    position: EntryId,
    subject: Subject<'a>,
    fate: Fate,
}

enum Subject<'a> {
    InEffect(Mapping<'a>),
    /// The source of a statement that never applies, or one table of a wildcard.
    Named(Box<Pattern>),
}

impl<'a> Row<'a> {
    fn in_effect(model: &'a Model, mapping: Mapping<'a>) -> Self {
        let Mapping { position, entry, .. } = mapping;
        Self { model, position, subject: Subject::InEffect(mapping), fate: entry.fate }
    }

    fn named(model: &'a Model, position: EntryId, source: Pattern, fate: Fate) -> Self {
        Self { model, position, subject: Subject::Named(source.into()), fate }
    }

    fn all_of(model: &'a Model) -> impl Iterator<Item = Self> {
        model.entries.iter_enumerated().flat_map(move |(position, entry)| {
            let dead = (!entry.is_live())
                .then(|| Self::named(model, position, entry.source.clone(), entry.fate));
            model.mappings_of(position).map(move |it| Self::in_effect(model, it)).chain(dead)
        })
    }

    fn mapping(&self) -> Mapping<'_> {
        match &self.subject {
            Subject::InEffect(mapping) => *mapping,
            Subject::Named(source) => Mapping::undefined(self.model, self.position, source),
        }
    }

    fn role(&self) -> Option<Role> {
        self.model.role_for(&self.model.entries[self.position])
    }

    fn is_keyless(&self) -> bool {
        self.mapping().key_risk().is_keyless()
    }

    /// An exceptions map repeats its table, so it does not count.
    fn handles_collisions(&self) -> bool {
        let mapping = self.mapping();
        mapping.is_on(Switch::HandleCollisions) && !self.model.is_exceptions_map(mapping.entry)
    }

    /// The exclude or the earlier statement that takes its tables.
    fn taken_at(&self) -> Option<Span> {
        let model = self.model;
        match self.fate {
            Fate::Applies | Fate::Repeats(_) => None,
            Fate::Shadowed(winner) => Some(model.map(&model.entries[winner]).source.span),
            Fate::Excluded(at) => Some(model.statement(model.excludes()[at].statement).span),
        }
    }
}

/// The mappings of a project, ready to be written.
pub struct Explanation<'a> {
    filter: Filter<'a>,
    report: &'a Report,
    rows: Vec<Row<'a>>,
    notes: Vec<String>,
    lines: Lines,
}

/// The reasons for which a list of all mappings may lack a table, or a fact about one.
const ABOUT_TABLES: RangeInclusive<Reason> = Reason::NoDefinition..=Reason::UncertainTables;

/// A parameter or definitions file that was not read can change any answer.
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
                // A list that grew by doubling would set the peak of memory.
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
        let lines = Lines::new(&report.system);
        for model in report.models() {
            notes.extend(gglint_model::obstacles(model).take(1).map(|(span, obstacle)| {
                let (at, title) = (lines.of(model, span), listing::title(model));
                format!(
                    "{at} {}, so what is shown for {title} may be incomplete.",
                    obstacle.describe()
                )
            }));
        }
        Self { report, filter, rows, notes, lines }
    }

    /// What may be missing from the answer. CSV has no room for these notes, so the caller shows them.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn write(&self, out: &mut Output, format: Format) -> io::Result<()> {
        match format {
            Format::Text => text::write(out, self),
            Format::Json => data::write_json(out, self),
            Format::Csv => data::write_csv(out, self),
            Format::Mermaid => mermaid::write(out, self),
        }
    }
}
