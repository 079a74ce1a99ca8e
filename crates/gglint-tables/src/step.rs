//! A statement that changes an existing table, which another file may create.

use gglint_names::{Database, TableName, Text};

use crate::Place;
use crate::change::Change;

/// A statement about a table that another statement creates.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub name: TableName,
    pub database: Database,
    pub action: Action,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Alter(Vec<Change>),
    /// The step's name is that of an index.
    AlterIndex(Box<Change>),
    /// A part that is `None` does not change.
    Rename {
        schema: Option<Text>,
        table: Option<Text>,
    },
    Drop,
}
