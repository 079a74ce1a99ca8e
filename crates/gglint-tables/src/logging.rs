use gglint_names::Text;

use crate::{Column, Format, Index, IndexKind, Place, Table};

/// The supplemental logging that puts unchanged columns into an update's log record.
#[derive(Clone, Debug)]
pub struct Logging {
    /// `Ddl`, `Commands` or `Export`. Only an export is sure to show schema-level logging.
    pub format: Format,
    pub place: Place,
    pub(crate) groups: Vec<LogGroup>,
}

#[derive(Clone, Debug)]
pub(crate) struct LogGroup {
    pub logs: Logs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(dead_code)]
pub(crate) enum Logs {
    All,
    /// The primary key, else a unique key, else every column.
    Key,
    Columns(Vec<Text>),
    /// Columns that are logged only when one of them changes.
    Sometimes,
}

impl Table {
    /// Whether every update logs the column, changed or not. `None` if that cannot be told.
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
            Logs::Columns(names) => Some(names.contains(&column.name)),
            Logs::Sometimes => Some(false),
        }
    }

    fn is_in_logged_key(&self, column: &Column) -> Option<bool> {
        if !self.has_constraints() {
            return None;
        }
        let holds = |index: &Index| self.columns_at(&index.columns).any(|c| c.name == column.name);
        let is_sound = |index: &&Index| {
            index.is_unique() && index.enabled && index.validated && !index.function_based
        };
        let keys = self.indexes.iter().filter(is_sound);
        if let Some(primary) = keys.clone().find(|index| index.kind == IndexKind::PrimaryKey) {
            return Some(holds(primary));
        }
        let is_not_null = |column: &Column| column.is_nullable() == Some(false);
        let keys = keys.filter(|index| self.columns_at(&index.columns).all(is_not_null));
        let count = keys.clone().count();
        match keys.filter(|index| holds(index)).count() {
            _ if count == 0 => Some(column.can_be_key()),
            0 => Some(false),
            // Which of several unique keys is logged depends on the release and the command.
            holding => (holding == count).then_some(true),
        }
    }
}
