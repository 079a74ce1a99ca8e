//! The `[[flows]]` entries that the summary and `gglint init` offer.

use std::collections::BTreeMap;

use gglint_model::wording::{joined, list_at_most};

/// Paths are relative to the folder of `gglint.toml`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuggestedFlow {
    /// The files that may feed the reader. It is empty if none writes any of its tables.
    pub writers: Vec<String>,
    pub reader: String,
}

impl SuggestedFlow {
    /// The three lines of TOML of each entry. Readers with the same writers share an entry.
    pub fn entries<'a>(flows: impl IntoIterator<Item = &'a Self>) -> Vec<[String; 3]> {
        let quoted = |path: &String| toml::Value::from(path.as_str()).to_string();
        let mut readers = BTreeMap::<_, Vec<_>>::new();
        for flow in flows {
            let key = (flow.writers.is_empty(), &flow.writers);
            readers.entry(key).or_default().push(quoted(&flow.reader));
        }
        let entries = readers.into_iter().map(|((_, writers), readers)| {
            let from = match &writers[..] {
                [] => "from = []  # no feeder in this project".to_owned(),
                [writer] => format!("from = {}", quoted(writer)),
                [first, others @ ..] => {
                    let others = list_at_most(others.iter().map(quoted), 3);
                    format!("from = {}  # also possible: {others}", quoted(first))
                }
            };
            ["[[flows]]".to_owned(), from, format!("to = [{}]", joined(readers, ", "))]
        });
        entries.collect()
    }
}
