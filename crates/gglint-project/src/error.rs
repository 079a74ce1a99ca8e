use std::fmt;
use std::path::{Path, PathBuf};

use crate::System;

/// Why a run, or one file of it, could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    pub path: PathBuf,
    /// The line number counts from 1.
    pub line: Option<u32>,
    pub message: String,
}

impl Error {
    pub fn new(path: &Path, message: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), line: None, message: message.to_string() }
    }

    /// The error as `path:line: message`.
    pub fn describe(&self, system: &System) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: {}", system.display(&self.path), self.message)
    }

    /// The error that ends a command.
    pub fn fatal(self, system: &System) -> anyhow::Error {
        anyhow::Error::msg(self.describe(system))
    }
}

impl From<&gglint_tables::Problem> for Error {
    fn from(problem: &gglint_tables::Problem) -> Self {
        Self { line: Some(problem.place.line), ..Self::new(&problem.place.file, &problem.message) }
    }
}
