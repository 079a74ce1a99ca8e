//! `gglint explain`.

mod data;
mod follow;
mod mermaid;
mod text;
mod uncaptured;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use gglint_model::{EntryId, Fate, Mapping, Model, Role, Switch};
use gglint_names::Pattern;
use gglint_project::{Reason, Report, Workspace};
use gglint_source::Span;

use crate::listing::Lines;
use crate::options::ProjectOptions;
use crate::{listing, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Follow one table from capture to apply, by its source or target name
    #[arg(long, value_name = "NAME", value_parser = listing::table_name)]
    table: Option<Pattern>,
    /// Only the mappings that need a key and have none, as `check` reports them
    #[arg(long)]
    keyless: bool,
    /// List the defined tables that no Extract captures
    #[arg(long, conflicts_with = "keyless")]
    uncaptured: bool,
    /// How to print the result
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
    Mermaid,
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
    fn in_effect(mapping: Mapping<'a>) -> Self {
        let Mapping { model, position, entry, .. } = mapping;
        Self { model, position, subject: Subject::InEffect(mapping), fate: entry.fate }
    }

    fn named(model: &'a Model, position: EntryId, source: Pattern, fate: Fate) -> Self {
        Self { model, position, subject: Subject::Named(source.into()), fate }
    }

    fn all_of(model: &'a Model) -> impl Iterator<Item = Self> {
        model.entries.iter_enumerated().flat_map(move |(position, entry)| {
            let dead = (!entry.is_live())
                .then(|| Self::named(model, position, entry.source.clone(), entry.fate));
            model.mappings_of(position).map(Self::in_effect).chain(dead)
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

/// What a format prints.
struct Explanation<'a> {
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
    coverage.notes_on(|reason| reason.is_whole_file() || reason == Reason::UnreadDefinitions)
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let workspace = Workspace::new(listing::options(args.project.options()));
    let (_, report) = listing::load(workspace, &args.paths)?;
    if report.files.is_empty() && report.failures.is_empty() {
        bail!(listing::no_files(&report.summary.coverage));
    }
    if args.uncaptured {
        uncaptured::run(report, args.table.as_ref(), args.output_format)?;
        return Ok(crate::status(report, false));
    }
    let (mut rows, mut notes) = match &args.table {
        Some(table) => follow::rows(report, table),
        None => {
            // A list that grew by doubling would set the peak of memory.
            let all = || report.models().flat_map(|model| Row::all_of(model));
            let mut rows = Vec::with_capacity(all().count());
            rows.extend(all());
            (rows, report.summary.coverage.notes_on(|reason| ABOUT_TABLES.contains(&reason)))
        }
    };
    rows.retain(|row| !args.keyless || row.is_keyless());
    notes.extend(notes_on_unread_files(report));
    let lines = Lines::default();
    for model in report.models() {
        notes.extend(gglint_model::diff::obstacles(model).take(1).map(|(span, obstacle)| {
            let (at, title) = (lines.of(model, span), listing::title(model));
            format!("{at} {}, so what is shown for {title} may be incomplete.", obstacle.describe())
        }));
    }
    let all = Explanation { report, rows, notes, lines };
    terminal::print(|out| match args.output_format {
        Format::Text => text::write(out, &all, &args),
        Format::Json => data::write_json(out, &all),
        Format::Csv => data::write_csv(out, &all),
        Format::Mermaid => mermaid::write(out, &all),
    })?;
    if args.output_format == Format::Csv {
        all.notes.iter().for_each(terminal::note);
    }
    Ok(crate::status(report, false))
}
