//! The result of a run.

mod accepted;
mod baseline_matcher;
mod baselines;
mod build_report;
mod in_host;
mod in_included;
mod repeats;
mod routes;
mod summary;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use gglint_model::{Model, flow};
use gglint_rules::{Finding, Rule, Site, registry};
use gglint_source::{ColumnUnit, FileId, Position, SourceMap, Span};
use gglint_syntax::{Masked, Parsed};
use rustc_hash::FxHashMap;

pub use self::accepted::Accepted;
pub(crate) use self::build_report::build_report;
pub use self::routes::Routes;
pub use self::summary::RunSummary;
use crate::config::Config;
use crate::load::is_selected;
use crate::unit::Unit;
use crate::{Error, System, WorkspaceOptions, baseline};

#[derive(Debug)]
pub struct Report {
    /// The system of the run, which output needs in order to show paths.
    pub system: System,
    /// The findings are sorted by file, position, rule and table, so the findings of one rule and
    /// span are adjacent. They never point into derived text.
    pub findings: Vec<Finding>,
    /// The findings that a comment, `[[accept]]` or the baseline accepts, in the same order. Set
    /// [`crate::WorkspaceOptions::keep_accepted`], or there are none.
    pub accepted: Vec<Accepted>,
    /// The parameter files that the findings point into. Their text holds passwords: print only
    /// what [`Self::masked_text`] gives.
    pub sources: SourceMap,
    /// The files that were reported on, in order, with the files that they include.
    pub files: Vec<Arc<Path>>,
    pub summary: RunSummary,
    /// The files that could not be checked at all. They do not stop the run.
    pub failures: Vec<Error>,
    /// The baselines that [`crate::WorkspaceOptions::update_baseline`] asked for. They are not
    /// saved yet.
    pub baselines: Vec<baseline::Updated>,
    /// The processes that were reported on, then their neighbours.
    pub(crate) units: Vec<Arc<Unit>>,
    pub(crate) reported: usize,
    pub(crate) secrets: OnceLock<FxHashMap<FileId, Vec<Span>>>,
}

/// Lines and columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: Arc<Path>,
    pub start: Position,
    pub end: Position,
}

impl Report {
    /// The models of the processes that were reported on, in path order. Set
    /// [`crate::WorkspaceOptions::keep_models`], or most will be missing.
    pub fn models(&self) -> impl Iterator<Item = &Arc<Model>> + Clone {
        self.units[..self.reported].iter().filter_map(|unit| unit.model())
    }

    /// The models of [`Self::models`], followed by those of their neighbours.
    pub fn models_and_neighbours(&self) -> impl Iterator<Item = &Arc<Model>> + Clone {
        self.units.iter().filter_map(|unit| unit.model())
    }

    /// The parse of each process and neighbour. A parse has its statements only if its model was
    /// kept.
    pub fn parses(&self) -> impl Iterator<Item = &Parsed> {
        self.units.iter().map(|unit| unit.parsed())
    }

    /// The summary of each process that was reported on. It is there even if the model was not
    /// kept.
    pub fn summaries(&self) -> impl Iterator<Item = &gglint_model::ProcessSummary> {
        self.units[..self.reported].iter().map(|unit| &*unit.summary)
    }

    /// The definitions that each reported process uses.
    pub fn defined_tables(&self) -> impl Iterator<Item = &flow::DefinedTables> {
        self.units[..self.reported].iter().map(|unit| &*unit.defined_tables)
    }

    /// Pairs the processes with their feeders. A process's id is its index in
    /// [`Self::models_and_neighbours`].
    pub fn with_flows<R>(&self, read: impl FnOnce(&flow::Flows) -> R) -> R {
        crate::pairing::with_flows(&self.units, read)
    }

    /// Which process feeds which, in each environment. Ids are as in [`Self::with_flows`].
    pub fn edges(&self) -> Vec<flow::Edge> {
        crate::pairing::edges(&self.units)
    }

    /// The configuration of each process that was reported on, with its project's root.
    pub fn configs(&self) -> impl Iterator<Item = (&Arc<Config>, &Path)> {
        self.units[..self.reported]
            .iter()
            .map(|unit| (&unit.folder.config, unit.folder.root.as_path()))
    }

    /// The rules that the configuration turns off for some process that was reported on.
    pub fn rules_turned_off(&self) -> impl Iterator<Item = &'static Rule> {
        let mut configs: Vec<_> = self.configs().map(|(config, _)| config).collect();
        configs.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let options = WorkspaceOptions::default();
        registry::all()
            .filter(move |rule| configs.iter().any(|it| !is_selected(rule, &options, it)))
    }

    /// The findings in groups that share a rule and a span. Text output and editors show a group as
    /// one finding.
    pub fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| {
            a.table.is_some()
                && b.table.is_some()
                && a.environments == b.environments
                && (a.rule, a.severity, a.span.written()) == (b.rule, b.severity, b.span.written())
        })
    }

    /// The file, lines and columns of a site. In a definitions file, columns count characters
    /// whatever `unit` is.
    pub fn locate(&self, site: &Site, unit: ColumnUnit) -> Location {
        match site {
            Site::Text(span) => self.locate_span(*span, unit),
            Site::Definition(place) => {
                let start = Position {
                    line: place.line.saturating_sub(1),
                    column: place.column.saturating_sub(1),
                };
                Location {
                    path: place.file.as_path().into(),
                    start,
                    end: Position { column: start.column + place.length, ..start },
                }
            }
        }
    }

    pub fn locate_span(&self, span: Span, unit: ColumnUnit) -> Location {
        let file = &self.sources[span.file];
        Location {
            path: file.path.clone(),
            start: file.position(span.start, unit),
            end: file.position(span.end, unit),
        }
    }

    /// A file's text with its secrets masked. Masking changes lengths, so the file's offsets are
    /// not valid in the result.
    pub fn masked_text(&self, file: FileId) -> String {
        self.masked(file).text
    }

    /// The masked text, with a map from the file's offsets to offsets in that text.
    pub fn masked(&self, file: FileId) -> Masked {
        let secrets = self.secrets.get_or_init(|| {
            let mut by_file = FxHashMap::<_, Vec<_>>::default();
            let in_hosts = in_host::host_secrets(&self.units);
            for &span in self.parses().flat_map(|parsed| &parsed.secrets).chain(&in_hosts) {
                by_file.entry(span.file).or_default().push(span);
            }
            by_file
        });
        let secrets = secrets.get(&file).map_or(&[][..], Vec::as_slice);
        Masked::sparing(&self.sources[file], secrets, |word| {
            gglint_catalog::parameter(word).is_some()
        })
    }
}
