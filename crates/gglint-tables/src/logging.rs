//! Supplemental logging, and which columns it covers.

use gglint_names::{Pattern, Text, same_ignoring_case};

use crate::{Column, Format, Index, IndexKind, MAX_CONSTRAINTS, Place, Table};

/// The supplemental logging that puts unchanged columns into an update's log record.
#[derive(Clone, Debug)]
pub struct Logging {
    /// `Ddl`, `Commands` or `Export`. Only an export is sure to show schema-level logging.
    pub format: Format,
    pub place: Place,
    pub(crate) groups: Vec<LogGroup>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LogGroup {
    pub name: Option<Text>,
    pub logs: Logs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Logs {
    All,
    /// The primary key, else a unique key, else every column.
    Key,
    Columns(Vec<Text>),
    /// Columns that are logged only when one of them changes.
    Sometimes,
}

/// ADD TRANDATA, ADD SCHEMATRANDATA or ALTER DATABASE.
#[derive(Debug)]
pub(crate) struct LoggingCommand {
    /// `None` for the whole database.
    pub tables: Option<Pattern>,
    pub groups: Vec<LogGroup>,
    pub place: Place,
}

impl Table {
    /// Marks the table's logging as known, and adds these log groups.
    pub(crate) fn log(&mut self, groups: &[LogGroup], format: Format, place: &Place) {
        let new = || Logging { format, place: place.clone(), groups: Vec::new() };
        let logging = self.rare_facts_mut().logging.get_or_insert_with(new);
        for group in groups {
            if logging.groups.len() >= MAX_CONSTRAINTS {
                return self.make_unknown(place, "it has too many log groups");
            } else if !logging.groups.contains(group) {
                logging.groups.push(group.clone());
            }
        }
    }

    /// Whether every update logs the column, changed or not. `None` if that is unknown.
    pub fn is_logged(&self, column: &Column) -> Option<bool> {
        let groups = &self.logging()?.groups;
        let mut logged = Some(false);
        for group in groups {
            match self.is_in_group(column, &group.logs) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => logged = None,
            }
        }
        logged
    }

    fn is_in_group(&self, column: &Column, logs: &Logs) -> Option<bool> {
        match logs {
            Logs::All => Some(column.can_be_key()),
            Logs::Key => self.is_in_logged_key(column),
            Logs::Columns(names) => {
                Some(names.iter().any(|name| same_ignoring_case(name, &column.name)))
            }
            Logs::Sometimes => Some(false),
        }
    }

    fn is_in_logged_key(&self, column: &Column) -> Option<bool> {
        if !self.has_constraints() {
            return None;
        }
        let holds = |index: &Index| self.columns_at(&index.columns).any(|c| c.name == column.name);
        let keys = self.indexes.iter().filter(|index| index.is_sound_key());
        if let Some(primary) = keys.clone().find(|index| index.kind == IndexKind::PrimaryKey) {
            return Some(holds(primary));
        }
        let is_not_null = |column: &Column| column.is_nullable() == Some(false);
        let mut keys = keys.filter(|index| self.columns_at(&index.columns).all(is_not_null));
        if keys.all(holds) {
            return Some(column.can_be_key());
        }
        // ADD TRANDATA logs one of several unique keys, and ADD SCHEMATRANDATA all of them.
        let may_be_logged = self.indexes.iter().any(|index| index.is_unique() && holds(index));
        (!may_be_logged).then_some(false)
    }
}
