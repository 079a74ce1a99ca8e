//! The output of `gglint why`: each failure in some logs, explained against the project.

mod causes;
mod codes;
mod drift;
mod explained;
mod incident;
mod losses;
mod place;
mod processes;
mod row_text;
mod text;

use std::io;
use std::path::PathBuf;

use gglint_logs::{Log, MAX_FAILURES, MAX_LINE_BYTES};
use gglint_model::wording::{count, list};
use gglint_project::{Report, System};
use serde::Serialize;

use self::causes::Findings;
pub use self::codes::CodePage;
use self::drift::Drift;
use self::explained::Explained;
use self::processes::Processes;
use crate::json::write_json;
use crate::listing::Locator;
use crate::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    pub const NAMES: &[(&str, Self)] = &[("text", Self::Text), ("json", Self::Json)];
}

/// A file that was given, and what it tells.
#[derive(Debug)]
pub struct LogFile {
    /// The path is absolute.
    pub path: PathBuf,
    pub log: Log,
}

impl LogFile {
    /// Whether the file holds anything to look up in the project.
    pub fn needs_project(&self) -> bool {
        !self.log.failures.is_empty() || self.log.echo.is_some()
    }
}

#[derive(Serialize)]
pub struct Diagnosis {
    version: u32,
    /// The latest comes first.
    incidents: Vec<Explained>,
    /// How each report's parameters compare with the project's.
    parameters: Vec<Drift>,
    files_without_failure: Vec<String>,
    notes: Vec<String>,
}

impl Diagnosis {
    /// The report needs its models and its accepted findings.
    pub fn of(files: &[LogFile], report: &Report) -> Self {
        let (locator, findings) = (Locator::new(&report.system), Findings::of(report));
        let (incidents, drifts) = report.with_routes(|routes| {
            let processes = Processes::of(routes.models());
            let drifts: Vec<_> =
                files.iter().map(|it| Drift::of(it, &processes, &locator)).collect();
            let context = explained::Context {
                files,
                drifts: &drifts,
                processes: &processes,
                findings: &findings,
                locator: &locator,
                routes,
            };
            let incidents = incident::merged(files, &processes);
            (incidents.iter().map(|it| Explained::of(it, &context)).collect(), drifts)
        });
        let healthy = files.iter().filter(|file| file.log.failures.is_empty());
        let unread = report.failures.iter().map(|it| it.describe(&report.system));
        let unread = unread.map(|it| format!("Part of the project could not be read: {it}"));
        Self {
            version: 1,
            incidents,
            parameters: drifts.into_iter().flatten().collect(),
            files_without_failure: healthy.map(|it| report.system.display(&it.path)).collect(),
            notes: files.iter().flat_map(|it| notes(it, &report.system)).chain(unread).collect(),
        }
    }

    pub fn write(&self, out: &mut Output, format: Format) -> io::Result<()> {
        match format {
            Format::Text => text::write(out, self),
            Format::Json => write_json(out, self),
        }
    }
}

fn notes(LogFile { path, log }: &LogFile, system: &System) -> impl Iterator<Item = String> {
    let file = system.display(path);
    let warnings = (log.failures.is_empty() && !log.warnings.is_empty()).then(|| {
        let codes = list(log.warnings.keys());
        format!("{file} only warns, with {codes}; `gglint rule CODE` explains a code.")
    });
    let cut = log.first_cut_line.map(|line| {
        let limit = MAX_LINE_BYTES >> 10;
        format!("{file}:{line} is over {limit} KB long. Only the start of such a line is read.")
    });
    let forgotten = (log.forgotten > 0).then(|| {
        let older = count(log.forgotten as usize, "older one");
        format!("{file} has over {MAX_FAILURES} different failures. It has {older} not shown here.")
    });
    let skipped = log.skipped_echo.map(|line| {
        format!(
            "The parameters at {file}:{line} were not compared, because they stand below a \
             discarded row and may be one of its values. Give the report as a file of its own."
        )
    });
    [(!log.has_text).then(|| format!("{file} is empty.")), warnings, cut, forgotten, skipped]
        .into_iter()
        .flatten()
}
