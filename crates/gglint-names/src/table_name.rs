use std::fmt;

use crate::{Name, Pattern, Text};

/// A table's name as its database stores it: folded, and without quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableName {
    pub container: Option<Text>,
    pub schema: Option<Text>,
    pub table: Text,
}

impl TableName {
    /// The name without quotes, so that `*` and `?` in it are wildcards.
    pub fn as_pattern(&self) -> Pattern {
        let part = |text: &Text| Name::part(text, false);
        Pattern {
            container: self.container.as_ref().map(part),
            schema: self.schema.as_ref().map(part),
            table: part(&self.table),
        }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in self.container.iter().chain(&self.schema) {
            f.write_str(part)?;
            f.write_str(".")?;
        }
        f.write_str(&self.table)
    }
}
