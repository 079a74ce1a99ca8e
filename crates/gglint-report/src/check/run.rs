//! What every format of `check` gets: the report, and helpers that name places in it.

use std::borrow::Cow;
use std::hash::Hasher;
use std::sync::OnceLock;

use gglint_project::{Report, baseline};
use gglint_rules::{Severity, Site};
use gglint_source::{ColumnUnit, FileId, Position, Span};
use gglint_syntax::Masked;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Format;

pub struct CheckRun<'a> {
    pub report: &'a Report,
    /// The lowest severity that fails the run.
    pub fail_on: Severity,
    /// How many findings this run fixed.
    pub fixed: usize,
    files: FxHashMap<FileId, FileCache>,
    repeats: OnceLock<Vec<Option<usize>>>,
    pub(super) format: Format,
}

/// A file's display name and masked text, each made when first needed.
#[derive(Default)]
struct FileCache {
    name: OnceLock<String>,
    masked: OnceLock<Masked>,
}

#[derive(Serialize)]
pub(super) struct Place<'a> {
    /// The path is relative to the working folder or, for a CI service, to the root of the
    /// checkout.
    pub file: Cow<'a, str>,
    pub start: Point,
    pub end: Point,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Point {
    pub line: u32,
    pub column: u32,
}

impl<'a> CheckRun<'a> {
    pub fn new(report: &'a Report, fail_on: Severity, fixed: usize, format: Format) -> Self {
        let files = report.sources.iter().map(|file| (file.id, FileCache::default())).collect();
        Self { report, fail_on, fixed, files, repeats: OnceLock::new(), format }
    }

    /// See [`Report::repeats`].
    pub(super) fn repeats(&self) -> &[Option<usize>] {
        self.repeats.get_or_init(|| self.report.repeats())
    }

    pub(super) fn file_and_line(&self, span: Span) -> String {
        let place = self.place(span);
        format!("{}:{}", place.file, place.start.line)
    }

    pub(super) fn name(&self, file: FileId) -> &str {
        self.files[&file].name.get_or_init(|| {
            self.format.show_path(&self.report.sources[file].path, &self.report.system)
        })
    }

    pub(super) fn masked(&self, file: FileId) -> &Masked {
        self.files[&file].masked.get_or_init(|| self.report.masked(file))
    }

    pub(super) fn place(&self, site: impl Into<Site>) -> Place<'_> {
        let site = site.into();
        let location = self.report.locate(&site, ColumnUnit::Character);
        let file = match site {
            Site::Text(span) => self.name(span.file).into(),
            Site::Definition(_) => {
                self.format.show_path(&location.path, &self.report.system).into()
            }
        };
        let point = |at: Position| Point { line: at.line + 1, column: at.column + 1 };
        Place { file, start: point(location.start), end: point(location.end) }
    }

    /// A unique id for each finding, which stays the same when lines move or are reformatted.
    pub(super) fn fingerprints(&self) -> Vec<String> {
        let mut seen = FxHashMap::<u64, u32>::default();
        let fingerprints = self.report.findings.iter().map(|finding| {
            let (file, rule) = (self.name(finding.span.file), finding.rule.name);
            let text = baseline::anchor(self.masked(finding.span.file).slice(finding.span.range()));
            let table = finding.table.as_ref().map(ToString::to_string).unwrap_or_default();
            // Unlike the standard hashers, FNV is the same in every build.
            let mut hasher = fnv::FnvHasher::default();
            hasher.write([file, rule, &text, &table].join("\0").as_bytes());
            let repeats = seen.entry(hasher.finish()).or_default();
            *repeats += 1;
            format!("{:016x}:{repeats}", hasher.finish())
        });
        fingerprints.collect()
    }
}
