//! The result of reading one definitions file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gglint_names::{Database, Pattern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::logging::LoggingCommand;
use crate::step::Step;
use crate::table_store::name_hash;
use crate::{AddedTrail, DistributionPath, Group, Place, Problem, Table};

/// The formats, in order of rank: where two files define a table, the earlier format wins.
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

/// The contents of one file. It is immutable, so several sets can share its tables.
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
    /// True if `database` is a guess, because neither the file nor the configuration names it.
    pub is_guess: bool,
    pub tables: Vec<Arc<Table>>,
    /// The positions in `tables` by the hash of a schema and a name. It is built on first use.
    pub tables_by_name: OnceLock<FxHashMap<u64, SmallVec<[usize; 1]>>>,
    /// Statements about tables that other files create.
    pub steps: Vec<Step>,
    pub logging: Vec<LoggingCommand>,
    pub groups: Vec<Group>,
    pub trails: Vec<AddedTrail>,
    pub paths: Vec<DistributionPath>,
    pub problems: Vec<Problem>,
    /// True if the file may create tables that could not be read.
    pub may_hide_tables: bool,
    /// The place of a statement that may add a key, but whose table could not be identified.
    pub key_for_unknown_table: Option<Place>,
}

impl Content {
    pub fn new(format: Format, database: Database) -> Self {
        Self {
            format,
            database,
            is_guess: false,
            tables: Vec::new(),
            tables_by_name: OnceLock::new(),
            steps: Vec::new(),
            logging: Vec::new(),
            groups: Vec::new(),
            trails: Vec::new(),
            paths: Vec::new(),
            problems: Vec::new(),
            may_hide_tables: false,
            key_for_unknown_table: None,
        }
    }

    fn is_empty(&self) -> bool {
        self.tables.is_empty()
            && self.steps.is_empty()
            && self.logging.is_empty()
            && self.groups.is_empty() && self.trails.is_empty() && self.paths.is_empty()
            && self.key_for_unknown_table.is_none()
            // An empty view says that every table has a key, so the file still counts as used.
            && self.format != Format::NotUnique
            && self.problems.is_empty()
    }
}

impl DefinitionFile {
    pub fn path(&self) -> &Arc<Path> {
        &self.path
    }

    /// `None` if the file was refused, or if it says nothing about tables or groups, which is not
    /// an error.
    pub fn format(&self) -> Option<Format> {
        (self.refusal.is_none() && !self.content.is_empty()).then_some(self.content.format)
    }

    pub(crate) fn database(&self) -> Database {
        self.content.database
    }

    /// Why the whole file could not be used. [`crate::TableSet::problems`] includes this among the
    /// others.
    pub fn refusal(&self) -> Option<&Problem> {
        self.refusal.as_ref()
    }

    /// The file's own definition of one table, before other files are merged with it. The result is
    /// `None` if several fit, as in two containers.
    pub fn table(&self, name: &Pattern) -> Option<&Table> {
        let Content { tables, tables_by_name, .. } = &self.content;
        let index = tables_by_name.get_or_init(|| {
            let mut index = FxHashMap::<_, SmallVec<_>>::default();
            for (position, table) in tables.iter().enumerate() {
                let hash = name_hash(table.name.schema.as_deref(), &table.name.table);
                index.entry(hash).or_default().push(position);
            }
            index
        });
        let hash = name_hash(name.schema.as_ref().map(|it| &*it.text), &name.table.text);
        let candidates = index.get(&hash)?.iter().map(|&position| &*tables[position]);
        let mut fitting = candidates.filter(|table| name.matches(&table.name, table.database));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// Whether it is a command file that declares processes and says nothing about tables.
    pub fn has_only_processes(&self) -> bool {
        self.format() == Some(Format::Commands) && self.content.logging.is_empty()
    }

    pub fn added_trails(&self) -> &[AddedTrail] {
        &self.content.trails
    }

    pub fn distribution_paths(&self) -> &[DistributionPath] {
        &self.content.paths
    }

    /// The groups have no trails or paths yet, because another file may add those.
    pub fn groups(&self) -> &[Group] {
        &self.content.groups
    }
}

pub(crate) fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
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
