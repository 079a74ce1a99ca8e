//! The databases that GoldenGate connects to.

use std::fmt;
use std::str::FromStr;

use crate::{Case, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Database {
    #[default]
    Oracle,
    PostgreSql,
    MySql,
    SqlServer,
    Db2,
    Teradata,
    /// GoldenGate for Big Data, or any other Java adapter.
    BigData,
}

impl Database {
    pub const ALL: [Self; 7] = [
        Self::Oracle,
        Self::PostgreSql,
        Self::MySql,
        Self::SqlServer,
        Self::Db2,
        Self::Teradata,
        Self::BigData,
    ];

    /// Its spelling in configuration and on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Oracle => "oracle",
            Self::PostgreSql => "postgresql",
            Self::MySql => "mysql",
            Self::SqlServer => "sqlserver",
            Self::Db2 => "db2",
            Self::Teradata => "teradata",
            Self::BigData => "bigdata",
        }
    }

    /// The name that the database stores for an identifier.
    #[inline]
    pub fn fold(self, text: &str, quoted: bool) -> Text {
        Case::from(self).fold(text, quoted)
    }

    /// Whether names that differ only in case are the same name, quoted or not.
    #[inline]
    pub fn ignores_case(self) -> bool {
        Case::from(self) == Case::Insensitive
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Oracle => "Oracle",
            Self::PostgreSql => "PostgreSQL",
            Self::MySql => "MySQL",
            Self::SqlServer => "SQL Server",
            Self::Db2 => "Db2",
            Self::Teradata => "Teradata",
            Self::BigData => "Big Data",
        })
    }
}

impl FromStr for Database {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spelling = text.to_lowercase().replace([' ', '-', '_'], "");
        let id = match spelling.as_str() {
            "postgres" => "postgresql",
            "mariadb" => "mysql",
            "mssql" => "sqlserver",
            other => other,
        };
        Self::ALL.into_iter().find(|database| database.id() == id).ok_or_else(|| {
            format!("unknown database `{text}`; use one of {}", Self::ALL.map(Self::id).join(", "))
        })
    }
}
