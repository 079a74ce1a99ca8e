//! Positions in definitions files, and the problems found there.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// The position of a table, a column or a constraint. Lines and columns count from 1, in
/// characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// This pointer is half the size of an `Arc<Path>`, and every table and key holds a place.
    pub file: Arc<PathBuf>,
    pub line: u32,
    pub column: u32,
    pub length: u32,
}

impl Place {
    /// The start of a line.
    pub fn line(file: &Arc<PathBuf>, line: u32) -> Self {
        Self { file: file.clone(), line, column: 1, length: 1 }
    }
}

/// `file:line`
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// Something that could not be read. The message quotes names of tables, columns and constraints
/// and no other text, because the files hold passwords.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Problem {
    pub place: Place,
    pub message: String,
}

impl Problem {
    /// How the message ends for a statement such as CREATE TABLE … AS SELECT, which is valid but
    /// does not list its columns.
    pub const BORROWED: &str = "it takes its columns from a query, a type or another table";

    pub(crate) fn new(place: &Place, message: impl Into<String>) -> Self {
        Self { place: place.clone(), message: message.into() }
    }
}
