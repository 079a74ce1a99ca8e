//! Describes a key, briefly for a table's cell or in full for JSON.

use gglint_model::wording::list_at_most;
use gglint_model::{KeyChoice, MappingKey};
use gglint_names::Text;
use serde::Serialize;

/// The most columns that a cell names.
pub const MAX_COLUMNS: usize = 4;

/// A key in a few words.
pub fn short_key(key: &MappingKey, limit: usize) -> String {
    let left_out = list_at_most(key.left_out().map(|column| &column.name), limit);
    match key.choice() {
        KeyChoice::Unknown => "unknown".to_owned(),
        KeyChoice::AllColumns if left_out.is_empty() => "all columns".to_owned(),
        KeyChoice::AllColumns => format!("all columns but {left_out}"),
        _ => list_at_most(key.columns(), limit),
    }
}

#[derive(Serialize)]
pub struct KeyFields<'a> {
    pub kind: &'static str,
    pub columns: Vec<String>,
    pub left_out: Vec<&'a str>,
    pub reason: String,
}

impl<'a> KeyFields<'a> {
    pub fn of(key: &MappingKey<'a>) -> Self {
        Self {
            kind: key.choice().id(),
            columns: key.columns().into_iter().map(Text::into_string).collect(),
            left_out: key.left_out().map(|column| column.name.as_str()).collect(),
            reason: key.reason(),
        }
    }
}
