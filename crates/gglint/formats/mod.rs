//! The ways to print a report.

mod concise;
mod json;

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::rc::Rc;

use gglint_analysis::Site;
use gglint_project::{Report, paths};
use gglint_source::{ColumnUnit, Position};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::terminal::Out;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    Concise,
    Json,
}

impl Format {
    pub fn write(self, out: &mut Out, report: &Report) -> io::Result<()> {
        let places = Places { report, names: RefCell::default() };
        match self {
            Self::Concise => concise::write(out, &places),
            Self::Json => json::write(out, &places),
        }
    }
}

/// Turns a report's spans into what output shows.
struct Places<'a> {
    report: &'a Report,
    names: RefCell<FxHashMap<OsString, Rc<str>>>,
}

#[derive(Serialize)]
struct Place {
    /// Relative to the working folder.
    #[serde(serialize_with = "as_text")]
    file: Rc<str>,
    start: Point,
    end: Point,
}

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy, Serialize)]
struct Point {
    line: u32,
    column: u32,
}

impl Places<'_> {
    fn of(&self, site: &Site) -> Place {
        let location = self.report.locate(site, ColumnUnit::Character);
        let mut names = self.names.borrow_mut();
        let file = names.get(location.path.as_os_str()).cloned().unwrap_or_else(|| {
            let name = Rc::<str>::from(paths::display(&location.path));
            names.insert(location.path.as_os_str().to_owned(), name.clone());
            name
        });
        let point = |at: Position| Point { line: at.line + 1, column: at.column + 1 };
        Place { file, start: point(location.start), end: point(location.end) }
    }
}

fn as_text<S: serde::Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}
