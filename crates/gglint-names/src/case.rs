//! How the letter case of a name counts.

use crate::caseless::lower;
use crate::{Database, Text, upper};

/// A rule for comparing names. A [`Database`] converts into the rule that it follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// An unquoted name means its upper-case form, and a quoted name is exact.
    FoldsToUpper,
    /// An unquoted name means its lower-case form, and a quoted name is exact.
    FoldsToLower,
    /// Names that differ only in case are the same name, quoted or not.
    Insensitive,
}

impl Case {
    /// The form in which a name is stored.
    #[inline]
    pub fn fold(self, text: &str, quoted: bool) -> Text {
        match self {
            Self::FoldsToUpper if !quoted => upper(text),
            Self::FoldsToLower if !quoted => lower(text),
            _ => Text::new(text),
        }
    }
}

impl From<Database> for Case {
    #[inline]
    fn from(database: Database) -> Self {
        match database {
            Database::Oracle | Database::Db2 | Database::BigData => Self::FoldsToUpper,
            Database::PostgreSql => Self::FoldsToLower,
            // A server setting decides for MySQL and SQL Server. Ignoring case raises no false alarm.
            Database::MySql | Database::SqlServer | Database::Teradata => Self::Insensitive,
        }
    }
}
