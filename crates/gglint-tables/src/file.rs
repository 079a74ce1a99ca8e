use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use gglint_names::Database;
use gglint_source::{LFS_POINTER, is_lfs_pointer};

use crate::draft::Step;
use crate::input::Input;
use crate::logging::LoggingCommand;
use crate::rows::Header;
use crate::{Group, Place, Problem, Table, commands, ddl, defgen, export, not_unique, report};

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
    pub(crate) content: Content,
    pub(crate) refusal: Option<Problem>,
}

#[derive(Debug)]
pub(crate) struct Content {
    pub format: Format,
    pub database: Database,
    /// Nothing in the file or the configuration names the database.
    pub is_guess: bool,
    pub tables: Vec<Arc<Table>>,
    /// Statements about tables that other files create.
    pub steps: Vec<Step>,
    pub logging: Vec<LoggingCommand>,
    pub groups: Vec<Group>,
    pub problems: Vec<Problem>,
    /// It may create tables that could not be read.
    pub may_hide_tables: bool,
    /// Where it may give a key to a table that could not be told.
    pub unnamed_key: Option<Place>,
}

impl Content {
    pub fn new(format: Format, database: Database) -> Self {
        Self {
            format,
            database,
            is_guess: false,
            tables: Vec::new(),
            steps: Vec::new(),
            logging: Vec::new(),
            groups: Vec::new(),
            problems: Vec::new(),
            may_hide_tables: false,
            unnamed_key: None,
        }
    }

    fn is_empty(&self) -> bool {
        self.tables.is_empty()
            && self.steps.is_empty()
            && self.logging.is_empty()
            && self.groups.is_empty()
            && self.unnamed_key.is_none()
            // A view without rows says that every table has a key, and is worth naming as used.
            && self.format != Format::NotUnique
            && self.problems.is_empty()
    }
}

impl DefinitionFile {
    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    /// `None` if the file says nothing about tables or groups, which is no problem, or if it was
    /// refused.
    pub fn format(&self) -> Option<Format> {
        (self.refusal.is_none() && !self.content.is_empty()).then_some(self.content.format)
    }

    pub(crate) fn database(&self) -> Database {
        self.content.database
    }

    /// Why the whole file could not be used. A set lists it among its problems.
    pub fn refusal(&self) -> Option<&Problem> {
        self.refusal.as_ref()
    }

    pub fn groups(&self) -> &[Group] {
        &self.content.groups
    }
}

const SQL: [&str; 5] = ["sql", "ddl", "tab", "psql", "pgsql"];

pub(crate) fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether discovery should open a file of this name. `ggserr.log` is read only when named.
pub fn is_candidate(path: &Path) -> bool {
    has_extension(path, &SQL)
        || has_extension(path, &["csv", "tsv", "lst", "def", "defs", "rpt", "oby", "obey"])
        || (has_extension(path, &["txt", "out", "log", "xlsx"]) && not_unique::is_named_in(path))
        || path.parent().is_some_and(|folder| lower_case_name(folder) == "dirdef")
}

/// Reads a file of any format. `database` settles the dialect of a file that does not show its own.
pub fn read(path: Arc<Path>, input: impl Read, database: Option<Database>) -> DefinitionFile {
    read_any(path, &mut { input }, database)
}

fn read_any(path: Arc<Path>, input: &mut dyn Read, database: Option<Database>) -> DefinitionFile {
    let mut nothing = Content::new(Format::Ddl, database.unwrap_or_default());
    let mut last_chunk = String::new();
    let read = Input::open(input).and_then(|mut input| {
        let content = recognise_and_read(&path, &mut input, database);
        last_chunk = input.text;
        content
    });
    match read {
        Ok(content) => DefinitionFile { path, content: content.unwrap_or(nothing), refusal: None },
        Err(error) => {
            let place = Place::line(&path, 1);
            nothing.may_hide_tables = has_extension(&path, &SQL);
            last_chunk.make_ascii_uppercase();
            let has_keys =
                last_chunk.contains("PRIMARY KEY") || last_chunk.contains("UNIQUE INDEX");
            nothing.unnamed_key = (nothing.may_hide_tables && has_keys).then(|| place.clone());
            let refusal = Some(Problem::new(&place, format!("cannot read the file: {error}")));
            DefinitionFile { path, content: nothing, refusal }
        }
    }
}

fn recognise_and_read(
    path: &Arc<Path>,
    input: &mut Input<'_>,
    database: Option<Database>,
) -> io::Result<Option<Content>> {
    if is_lfs_pointer(&input.text) {
        return Err(io::Error::other(format!("it is {LFS_POINTER}")));
    }
    let is_binary = input.text.bytes().take(1024).any(|byte| byte == 0);
    if is_binary {
        input.text.retain(|c| c != '\0');
    }
    let Some((format, header)) = recognise(path, &input.text) else {
        return if not_unique::is_named_in(path) {
            Err(io::Error::other(not_unique::NO_ROWS))
        } else if has_extension(path, &["def", "defs"]) && (is_binary || input.has_undecoded) {
            Err(io::Error::other("it is not a DEFGEN file in UTF-8"))
        } else {
            Ok(None)
        };
    };
    if is_binary {
        return Err(io::Error::other(if input.text.starts_with("PGDMP") {
            "it is a pg_dump archive; use pg_dump --format=plain"
        } else {
            "it is binary, or UTF-16 without a byte order mark; save it as UTF-8"
        }));
    }
    let mut content = match (format, header) {
        (Format::Export, Some(header)) => export::read(path, input, &header)?,
        (Format::Export, None) => return Err(io::Error::other(export::NO_HEADER)),
        (Format::NotUnique, _) => not_unique::read(path, input)?,
        (Format::Ddl, _) => ddl::read(path, input, database)?,
        (Format::Defgen, _) => defgen::read(path, input, database)?,
        (Format::Report, _) => report::read(path, input, database)?,
        (Format::Commands, _) => commands::read(path, input)?,
    };
    if input.has_undecoded {
        content.distrust_undecoded();
    }
    Ok(Some(content))
}

fn recognise(path: &Path, head: &str) -> Option<(Format, Option<Header>)> {
    // Oracle's own examples name DEFGEN files .sql.
    if defgen::recognises(head) {
        return Some((Format::Defgen, None));
    } else if has_extension(path, &SQL) {
        return Some((Format::Ddl, None));
    }
    let upper = head.to_ascii_uppercase();
    if let Some(header) = Header::find(&upper).filter(export::recognises) {
        return Some((Format::Export, Some(header)));
    }
    let format = if export::has_rows(&upper) {
        Format::Export
    } else if not_unique::recognises(path, &upper) {
        Format::NotUnique
    } else if has_extension(path, &["csv", "tsv"]) {
        return None;
    } else if has_extension(path, &["oby", "obey"]) {
        Format::Commands
    } else if report::recognises(head) {
        Format::Report
    } else if commands::recognises(head) {
        Format::Commands
    } else if ["CREATE TABLE", "ALTER TABLE", "CREATE UNIQUE INDEX"]
        .iter()
        .any(|s| upper.contains(s))
    {
        Format::Ddl
    } else {
        return None;
    };
    Some((format, None))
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
