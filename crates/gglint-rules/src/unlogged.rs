//! Columns that a statement needs in every update, and that the source does not log.
//!
//! An Extract can make up for that by fetching the columns, which a Replicat's file does not show.
//! So a rule on logging records suspects while it has the syntax tree, and reports them once the
//! other processes are read.

use gglint_model::Mapping;
use gglint_model::flow::{Flows, ProcessId};
use gglint_model::wording::joined;
use gglint_names::{Database, Name, Pattern, TableName, Text};
use gglint_source::Span;
use gglint_tables::{Column, Format, Place, Table};

use crate::{Finding, Rule};

#[derive(Debug, Default)]
pub struct Suspects(pub(crate) Vec<Suspect>);

/// The suspects of one process, with the processes that may fetch their columns.
pub struct Unlogged<'a, 'f> {
    pub suspects: &'a Suspects,
    pub flows: &'a Flows<'f>,
    pub process: ProcessId,
}

/// The unlogged columns of one mapping, which a rule reports unless an Extract fetches them.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub rule: &'static Rule,
    pub span: Span,
    pub table: TableName,
    pub columns: Vec<Text>,
    /// The table as a command would name it.
    pub written: Pattern,
    /// The finding, if its wording needs the syntax tree.
    pub if_missing: Vec<Finding>,
    /// The rules whose findings about the table outweigh this one's.
    pub outweighed_by: Vec<&'static Rule>,
    /// Whether only updates of the key need the columns, so that FETCHPKUPDATECOLS supplies them.
    pub is_key_update: bool,
    logging: (Format, Place),
}

impl Suspect {
    /// `None` if none of the `needed` columns is known to be left out of the log.
    pub fn new<'a>(
        rule: &'static Rule,
        span: Span,
        mapping: &Mapping,
        source: &Table,
        needed: impl IntoIterator<Item = &'a Column>,
    ) -> Option<Self> {
        let unlogged = needed.into_iter().filter(|column| source.is_logged(column) == Some(false));
        let columns: Vec<_> = unlogged.map(|column| column.name.clone()).collect();
        let logging = source.logging().filter(|_| !columns.is_empty())?;
        let table = mapping.source_name();
        Some(Self {
            rule,
            span,
            written: Pattern::stored(&table, source.database),
            table,
            columns,
            if_missing: Vec::new(),
            outweighed_by: Vec::new(),
            is_key_update: false,
            logging: (logging.format, logging.place.clone()),
        })
    }

    /// The command that logs the columns, such as `ADD TRANDATA HR.JOBS, COLS (TITLE)`.
    pub fn command(&self) -> String {
        let columns = self.columns.iter().map(|column| Name::stored(column, Database::Oracle));
        format!("`ADD TRANDATA {}, COLS ({})`", self.written, joined(columns, ", "))
    }

    /// Points at the logging, and says so if the definitions cannot show all logging.
    pub fn cite(&self, finding: &mut Finding) {
        let (format, place) = &self.logging;
        finding.related(place, format!("the supplemental logging of {}", self.table));
        finding.message += match format {
            Format::Export => "",
            Format::Ddl => ". This goes by DDL, which cannot show schema-level logging",
            _ => ". This goes by the ADD TRANDATA commands that were read",
        };
    }
}

impl Unlogged<'_, '_> {
    /// The process's suspects for this rule that lack a column which no Extract near it may fetch.
    pub fn confirmed(&self, rule: &'static Rule) -> Vec<Suspect> {
        let Self { flows, process, .. } = *self;
        let own = flows.processes[process];
        let mut suspects: Vec<_> =
            self.suspects.0.iter().filter(|suspect| suspect.rule == rule).cloned().collect();
        // The rule has already left out the columns that an Extract fetches for itself.
        if suspects.is_empty() || own.only_captures() {
            return suspects;
        }
        let near: Vec<_> = flows.fetchers_near(process).map(|other| &other.fetching).collect();
        for Suspect { columns, written, is_key_update, .. } in &mut suspects {
            columns
                .retain(|column| !near.iter().any(|it| it.takes(written, column, *is_key_update)));
        }
        suspects.retain(|suspect| !suspect.columns.is_empty());
        suspects
    }
}
