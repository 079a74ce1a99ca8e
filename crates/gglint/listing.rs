//! What `explain`, `diff` and `defs show` share: loading, places, aligned text and CSV.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use gglint_analysis::model::Process;
use gglint_catalog::ProcessKind;
use gglint_names::{Pattern, upper};
use gglint_project::{Options, Report, Workspace, paths};
use gglint_source::Span;
use gglint_syntax::ExpansionKind;
use gglint_tables::Place;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::terminal::{self, BOLD, Out, paint, plain};

pub const NO_FILES: &str = "found no parameter file (*.prm, *.prm.j2 or GLOBALS)";

/// The report is never freed: the process is about to end, and a large project takes a while.
pub fn load(paths: &[PathBuf], options: Options) -> Result<&'static Report, gglint_project::Error> {
    let workspace = Box::leak(Box::new(Workspace::new(Options { keep_models: true, ..options })));
    let report = terminal::with_progress("Reading", || workspace.check(paths))?;
    Ok(Box::leak(Box::new(report)))
}

/// Names the files that could not be read at all, and gives the exit status.
pub fn finish(report: &Report) -> ExitCode {
    report.failures.iter().for_each(terminal::error);
    ExitCode::from(if report.failures.is_empty() { 0 } else { crate::COULD_NOT_RUN })
}

/// The value of `--table`.
pub fn table_name(text: &str) -> Result<Pattern, &'static str> {
    Pattern::parse(text).ok_or("write it as TABLE, SCHEMA.TABLE or CONTAINER.SCHEMA.TABLE")
}

/// The name after EXTRACT or REPLICAT.
pub fn group(process: &Process) -> Option<String> {
    Some(upper(process.group()?.text()?).into())
}

/// Such as `Replicat RSHOP`.
pub fn title(process: &Process) -> String {
    let kind = process.kind.filter(|_| !process.is_fragment);
    let is_pump = kind == Some(ProcessKind::Extract)
        && process.entries.first().is_some_and(|entry| process.forwards(entry));
    let kind = match kind {
        _ if is_pump => "Pump".to_owned(),
        Some(kind) => kind.to_string(),
        None => "Fragment".to_owned(),
    };
    group(process).map_or_else(|| kind.clone(), |group| format!("{kind} {group}"))
}

/// The macro call that wrote the text, if one did. Every call shares the lines of the body.
pub fn call_site(process: &Process, span: Span) -> Span {
    let calls =
        process.parsed.trace(span).take_while(|it| matches!(it.kind, ExpansionKind::Macro(_)));
    calls.last().map_or(span, |call| call.site)
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    #[serde(serialize_with = "as_text")]
    pub file: Rc<str>,
    pub line: u32,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

pub fn as_text<S: Serializer>(value: &impl fmt::Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}

/// Paths as output shows them. Each is worked out once.
#[derive(Default)]
pub struct Lines {
    /// A temporary copy of a folder, and the folder that output names in its place.
    pub copy: Option<[PathBuf; 2]>,
    names: RefCell<FxHashMap<OsString, Rc<str>>>,
}

impl Lines {
    pub fn original(&self, path: &Path) -> PathBuf {
        let moved = self
            .copy
            .as_ref()
            .and_then(|[copy, own]| Some(own.join(path.strip_prefix(copy).ok()?)));
        moved.unwrap_or_else(|| path.to_owned())
    }

    pub fn file(&self, path: &Path) -> Rc<str> {
        let mut names = self.names.borrow_mut();
        names.get(path.as_os_str()).cloned().unwrap_or_else(|| {
            let name = Rc::<str>::from(paths::display(&self.original(path)));
            names.insert(path.as_os_str().to_owned(), name.clone());
            name
        })
    }

    pub fn of(&self, process: &Process, span: Span) -> Line {
        let file = &process.parsed.files[span.file];
        Line { file: self.file(&file.path), line: file.line_of(span.start) + 1 }
    }

    pub fn of_place(&self, place: &Place) -> Line {
        Line { file: self.file(&place.file), line: place.line }
    }
}

/// A JSON array that is written as its items are made.
pub struct Streamed<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Writes rows in columns. The last cell of a row that is cut short runs on past its column.
pub fn write_columns(out: &mut Out, header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    // One very long name must not push every row across the screen.
    const WIDEST: usize = 60;
    let header: Vec<_> = header.iter().map(|&name| name.to_owned()).collect();
    let mut widths = Vec::new();
    for row in rows.iter().chain([&header]) {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row).take(row.len().saturating_sub(1)) {
            *width =
                Some(cell.chars().count()).filter(|&own| own <= WIDEST).unwrap_or(0).max(*width);
        }
    }
    let line = |row: &[String]| {
        let mut line = String::with_capacity(160);
        for (cell, width) in row.iter().zip(&widths) {
            line.extend(["  ", cell]);
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.chars().count())));
        }
        line
    };
    if !header.is_empty() {
        writeln!(out, "{}", paint(BOLD, line(&header).trim_end()))?;
    }
    rows.iter().try_for_each(|row| writeln!(out, "{}", plain(line(row).trim_end())))
}

/// Writes CSV whose cells a spreadsheet shows as text and never runs.
pub fn write_csv<const N: usize>(
    out: &mut Out,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let guarded = |cell: String| {
        // A spreadsheet set to split at semicolons would start a cell after each one.
        let is_formula =
            |text: &str| text.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        let cell = plain(&cell);
        if !cell.split(';').any(is_formula) {
            return cell.into_owned();
        }
        let parts =
            cell.split(';').map(|it| if is_formula(it) { format!("'{it}") } else { it.to_owned() });
        parts.collect::<Vec<_>>().join(";")
    };
    let mut rows = [header.map(str::to_owned)].into_iter().chain(rows);
    rows.try_for_each(|row| writer.write_record(row.map(guarded))).map_err(|error| match error
        .into_kind()
    {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })?;
    writer.flush()
}
