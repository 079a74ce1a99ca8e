//! The wording that the rules on supplemental logging share.

use gglint_model::Incoming;
use gglint_model::wording::joined;
use gglint_names::{Database, Name, Pattern, TableName, Text};
use gglint_tables::{Column, Format, Place};

use crate::Finding;

/// Columns that a statement needs in every update, and that are neither logged nor fetched.
#[derive(Debug)]
pub struct Unsent {
    /// The captured table, which a TARGET on the way may have renamed.
    pub table: TableName,
    /// That table as a command would name it.
    pub written: Pattern,
    pub columns: Vec<Text>,
    logging: (Format, Place),
}

impl Unsent {
    /// `columns` are those that [`Incoming::unsent`] gave. `None` if there are none.
    pub fn new<'a>(
        incoming: &Incoming,
        columns: impl IntoIterator<Item = &'a Column>,
    ) -> Option<Self> {
        let columns: Vec<_> = columns.into_iter().map(|column| column.name.clone()).collect();
        let captured = incoming.captured_table().filter(|_| !columns.is_empty())?;
        let (logging, table) = (captured.logging()?, incoming.captured_name());
        Some(Self {
            written: Pattern::stored(&table, captured.database),
            table,
            columns,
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
