//! An owned copy of a key, for comparing and printing.

use std::fmt;

use gglint_names::{Text, upper};
use gglint_tables::Format;

use super::{KeyChoice, MappingKey};
use crate::wording::joined;

#[derive(Clone, Debug)]
pub struct KeyDescription {
    pub choice: KeyChoice,
    columns: Vec<Text>,
    left_out: Vec<Text>,
    /// A report gives the key's columns, but not whether it is the primary key or what it leaves out.
    is_from_report: bool,
}

impl From<&MappingKey<'_>> for KeyDescription {
    fn from(key: &MappingKey) -> Self {
        let left_out = key.left_out().map(|column| column.name.clone()).collect();
        let natural = key.natural.as_ref().filter(|_| key.keycols.is_none());
        let is_from_report = natural.is_some_and(|it| it.table.format == Format::Report);
        Self { choice: key.choice(), columns: key.columns(), left_out, is_from_report }
    }
}

/// The order and the letter case of the columns do not count.
impl PartialEq for KeyDescription {
    fn eq(&self, other: &Self) -> bool {
        let sorted = |names: &[Text]| {
            let mut names: Vec<_> = names.iter().map(|name| upper(name)).collect();
            names.sort_unstable();
            names
        };
        let same = |a: &[Text], b: &[Text]| a == b || sorted(a) == sorted(b);
        if self.is_from_report || other.is_from_report {
            let has_same_columns = same(&self.columns, &other.columns);
            return match [self.choice, other.choice] {
                [KeyChoice::AllColumns, KeyChoice::AllColumns] => {
                    has_same_columns || self.columns.is_empty() || other.columns.is_empty()
                }
                [KeyChoice::Primary, KeyChoice::Unique]
                | [KeyChoice::Unique, KeyChoice::Primary] => has_same_columns,
                [own, others] => own == others && has_same_columns,
            };
        }
        self.choice == other.choice
            && same(&self.columns, &other.columns)
            && same(&self.left_out, &other.left_out)
    }
}

/// Such as `primary key (ID)` or `all columns (STARS, LANG) without BODY`.
impl fmt::Display for KeyDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = ["KEYCOLS", "primary key", "unique key", "all columns", "the table's own key"];
        f.write_str(kinds[self.choice as usize])?;
        if !self.columns.is_empty() {
            write!(f, " ({})", joined(&self.columns, ", "))?;
        }
        if !self.left_out.is_empty() {
            write!(f, " without {}", joined(&self.left_out, ", "))?;
        }
        Ok(())
    }
}
