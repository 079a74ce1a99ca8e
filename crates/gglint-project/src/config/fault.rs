//! Finds the line of `gglint.toml` that an error is about.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// An error in a setting that parses, such as a path that leads nowhere.
pub(super) struct Fault {
    /// The top-level key that the setting stands under.
    section: &'static str,
    /// The key or the string that is at fault.
    written: String,
    pub message: String,
}

impl Fault {
    pub fn new(section: &'static str, written: &str, message: impl ToString) -> Self {
        Self { section, written: written.to_owned(), message: message.to_string() }
    }

    pub fn offset_in(&self, text: &str) -> Option<usize> {
        let document = DeTable::parse(text).ok()?.into_inner();
        let (_, section) = document.iter().find(|(key, _)| key.get_ref() == self.section)?;
        words(section).into_iter().filter(|(_, word)| *word == self.written).map(|it| it.0).min()
    }
}

/// The parser blames a whole list for one of its items. This finds the item that the message quotes.
pub(super) fn offset_of_quoted(text: &str, blamed: Range<usize>, message: &str) -> usize {
    let document = DeTable::parse(text).map(Spanned::into_inner).unwrap_or_default();
    let all = document.values().flat_map(words);
    // A later quotation is a suggestion.
    let first = message.split('`').nth(1);
    let quoted = all.filter(|&(at, word)| blamed.contains(&at) && Some(word) == first);
    quoted.map(|(at, _)| at).min().unwrap_or(blamed.start)
}

/// Every key and string inside a value, with its offset.
fn words<'a>(value: &'a Spanned<DeValue<'_>>) -> Vec<(usize, &'a str)> {
    match value.get_ref() {
        DeValue::String(text) => vec![(value.span().start, text)],
        DeValue::Array(items) => items.iter().flat_map(words).collect(),
        DeValue::Table(table) => {
            let keys = table.keys().map(|key| (key.span().start, &**key.get_ref()));
            keys.chain(table.values().flat_map(words)).collect()
        }
        _ => Vec::new(),
    }
}
