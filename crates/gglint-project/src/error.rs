use std::fmt;
use std::path::{Path, PathBuf};

use crate::paths;

/// Why a run, or one file of it, could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    pub path: PathBuf,
    /// From 1.
    pub line: Option<u32>,
    pub message: String,
}

impl Error {
    pub fn new(path: &Path, message: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), line: None, message: message.to_string() }
    }
}

impl From<&gglint_tables::Problem> for Error {
    fn from(problem: &gglint_tables::Problem) -> Self {
        Self { line: Some(problem.place.line), ..Self::new(&problem.place.file, &problem.message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", paths::display(&self.path), self.message)
    }
}

impl std::error::Error for Error {}
