//! Columns that a statement needs in every update, and that the source does not log.
//!
//! An Extract can make up for that by fetching them, which a Replicat's file does not show. So the
//! rules on logging note their suspects while they have the syntax tree, and report once the others are
//! read.

use gglint_model::flow::{Flows, ProcessId};
use gglint_model::wording::joined;
use gglint_model::{Mapping, MappingPass, Model};
use gglint_names::{Database, Name, Pattern, TableName, Text};
use gglint_source::Span;
use gglint_tables::{Column, Format, Place, Side, Table};

use super::{filter_column_not_logged, keycols_not_logged, whole_rows};
use crate::keys::target_key_not_sent;
use crate::{Finding, Rule};

#[derive(Debug, Default)]
pub struct Suspects(Vec<Suspect>);

/// The suspects of one process, with the processes that may fetch their columns.
pub struct Unlogged<'a, 'f> {
    pub suspects: &'a Suspects,
    pub flows: &'a Flows<'f>,
    pub process: ProcessId,
}

#[derive(Clone, Debug)]
pub(crate) struct Suspect {
    pub rule: &'static Rule,
    pub span: Span,
    pub table: TableName,
    pub columns: Vec<Text>,
    /// The table as a command would name it.
    pub written: Pattern,
    /// The finding, if it had to be worded in advance.
    pub if_missing: Vec<Finding>,
    /// The rules whose findings about the table outweigh this one's.
    pub outweighed_by: Vec<&'static Rule>,
    logging: (Format, Place),
}

impl Suspects {
    pub fn of(model: &Model) -> Self {
        let fetches_all = model.option("FETCHOPTIONS", "MISSINGCOLS").is_some();
        let suspects = model.run_pass(MappingPass::Logging, |mapping, suspects| {
            let Some(source) = mapping.table(Side::Source) else { return };
            if source.logging().is_some()
                && mapping.is_checkable()
                && !mapping.hides_options()
                && !fetches_all
            {
                suspects.extend(target_key_not_sent::suspect(mapping, source));
                suspects.extend(keycols_not_logged::suspect(mapping, source));
                suspects.extend(filter_column_not_logged::suspects(mapping, source));
                suspects.extend(whole_rows::suspects(mapping, source));
            }
        });
        Self(suspects)
    }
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
            logging: (logging.format, logging.place.clone()),
        })
    }

    /// Such as `ADD TRANDATA HR.JOBS, COLS (TITLE)`.
    pub fn command(&self) -> String {
        let columns = self.columns.iter().map(|column| Name::stored(column, Database::Oracle));
        format!("`ADD TRANDATA {}, COLS ({})`", self.written, joined(columns, ", "))
    }

    /// Points at the logging, and owns up where the definitions cannot show all of it.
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
    pub(super) fn confirmed(&self, rule: &'static Rule) -> Vec<Suspect> {
        let Self { flows, process, .. } = *self;
        let own = flows.processes[process];
        let mut suspects: Vec<_> =
            self.suspects.0.iter().filter(|suspect| suspect.rule == rule).cloned().collect();
        // What a capture fetches for itself is already taken into account.
        if suspects.is_empty() || own.only_captures() {
            return suspects;
        }
        let near: Vec<_> = flows.fetchers_near(process).map(|other| &other.fetching).collect();
        let is_key_update = rule == &super::handlecollisions_partial_row::RULE;
        for Suspect { columns, written, .. } in &mut suspects {
            columns
                .retain(|column| !near.iter().any(|it| it.takes(written, column, is_key_update)));
        }
        suspects.retain(|suspect| !suspect.columns.is_empty());
        suspects
    }
}
