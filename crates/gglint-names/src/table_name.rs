use std::fmt;

use crate::Text;

/// A table's name as its database stores it: folded, and without quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableName {
    pub container: Option<Text>,
    pub schema: Option<Text>,
    pub table: Text,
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
