//! Names places by file and line.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use gglint_model::Process;
use gglint_project::System;
use gglint_project::versions::OriginalPaths;
use gglint_source::{SourceFile, Span};
use gglint_tables::Place;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FileLine {
    #[serde(serialize_with = "as_text")]
    pub file: Rc<str>,
    pub line: u32,
}

impl fmt::Display for FileLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

fn as_text<S: Serializer>(value: &impl fmt::Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}

/// Turns spans into files and lines, and caches the display name of each path.
pub struct Locator {
    system: System,
    originals: OriginalPaths,
    names: RefCell<FxHashMap<OsString, Rc<str>>>,
}

impl Locator {
    pub fn new(system: &System) -> Self {
        Self::with_originals(system, OriginalPaths::default())
    }

    pub fn with_originals(system: &System, originals: OriginalPaths) -> Self {
        Self { system: system.clone(), originals, names: RefCell::default() }
    }

    pub fn file(&self, path: &Path) -> Rc<str> {
        let mut names = self.names.borrow_mut();
        names.get(path.as_os_str()).cloned().unwrap_or_else(|| {
            let name = Rc::<str>::from(self.system.display(&self.originals.path(path)));
            names.insert(path.as_os_str().to_owned(), name.clone());
            name
        })
    }

    pub fn of(&self, process: &Process, span: Span) -> FileLine {
        self.in_file(&process.parsed.files[span.file], span)
    }

    pub fn in_file(&self, file: &Arc<SourceFile>, span: Span) -> FileLine {
        FileLine { file: self.file(&file.path), line: file.line_number(span) }
    }

    pub fn of_place(&self, place: &Place) -> FileLine {
        FileLine { file: self.file(&place.file), line: place.line }
    }
}
