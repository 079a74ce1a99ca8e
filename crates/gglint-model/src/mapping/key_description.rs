//! An owned copy of a key, for comparing and printing.

use std::fmt;

use gglint_names::{Text, upper};

use super::{KeyChoice, MappingKey};
use crate::wording::joined;

#[derive(Clone, Debug)]
pub struct KeyDescription {
    pub choice: KeyChoice,
    columns: Vec<Text>,
    left_out: Vec<Text>,
}

impl From<&MappingKey<'_>> for KeyDescription {
    fn from(key: &MappingKey) -> Self {
        let left_out = key.left_out().map(|column| column.name.clone()).collect();
        Self { choice: key.choice(), columns: key.columns(), left_out }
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
