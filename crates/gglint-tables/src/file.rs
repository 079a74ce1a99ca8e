use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gglint_names::{Database, Text};

use crate::{Place, Problem};

/// In order of rank: where two files define a table, the earlier format wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    /// The result of [`crate::dictionary_query`].
    Export,
    Ddl,
    /// DBA_GOLDENGATE_NOT_UNIQUE, as CSV or a SQL*Plus spool.
    NotUnique,
    Defgen,
    /// A report file or `ggserr.log`.
    Report,
    /// GGSCI or Admin Client commands.
    Commands,
}

/// What one file says. It never changes, and sets share its tables.
#[derive(Debug)]
pub struct DefinitionFile {
    pub(crate) path: Arc<Path>,
    pub(crate) format: Option<Format>,
    pub(crate) database: Database,
    pub(crate) refusal: Option<Problem>,
    pub(crate) groups: Vec<Group>,
}

/// What ADD EXTRACT or ADD REPLICAT, and the ADD EXTTRAIL and ADD RMTTRAIL after it, say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// In upper case.
    pub name: Text,
    pub process: GroupProcess,
    /// `None` if the file only adds a trail to the group.
    pub mode: Option<GroupMode>,
    /// INTEGRATED, which PARALLEL can also be.
    pub integrated: bool,
    /// The trail that it reads, as written.
    pub reads: Option<Text>,
    pub local_trails: Vec<Text>,
    pub remote_trails: Vec<Text>,
    /// The PARAMS path, as written.
    pub params: Option<Text>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupProcess {
    Extract,
    Replicat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupMode {
    Classic,
    Integrated,
    Parallel,
    Coordinated,
    Pump,
    InitialLoad,
}

impl DefinitionFile {
    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    /// `None` if the file is about something else, which is no problem, or if it was refused.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub fn database(&self) -> Database {
        self.database
    }

    /// Why the whole file could not be used. A set lists it among its problems.
    pub fn refusal(&self) -> Option<&Problem> {
        self.refusal.as_ref()
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }
}

/// Whether discovery should open a file of this name. `ggserr.log` is read only when named.
pub fn is_candidate(path: &Path) -> bool {
    const EXTENSIONS: [&str; 12] =
        ["sql", "ddl", "csv", "tsv", "lst", "def", "defs", "rpt", "oby", "obey", "tab", "psql"];
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Reads a file of any format. `database` settles the dialect of DDL that does not show its own.
pub fn read(path: Arc<Path>, _input: impl Read, database: Option<Database>) -> DefinitionFile {
    let database = database.unwrap_or_default();
    let refusal = Some(Problem::new(&Place::line(&path, 1), "no reader is in place yet"));
    DefinitionFile { path, format: None, database, refusal, groups: Vec::new() }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Export => "dictionary export",
            Self::Ddl => "DDL",
            Self::NotUnique => "DBA_GOLDENGATE_NOT_UNIQUE",
            Self::Defgen => "DEFGEN file",
            Self::Report => "report",
            Self::Commands => "command file",
        })
    }
}
