//! The `[[flows]]` entries that the summary and `gglint init` offer.

use std::collections::BTreeMap;

use gglint_model::wording::{joined, list_at_most};

/// Paths are relative to the folder of `gglint.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SuggestedFlow {
    /// The files that may feed the reader. It is empty if none writes any of its tables.
    pub writers: Vec<String>,
    pub reader: String,
    /// The trail that is read, if the writer has several and it is known which.
    pub trail: Option<String>,
    /// Whether the choice decides if two folders replicate to each other.
    pub may_cross: bool,
}

impl SuggestedFlow {
    /// The TOML of each entry. Readers of the same trail share an entry.
    pub fn entries<'a>(flows: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let quoted = |text: &String| toml::Value::from(text.as_str()).to_string();
        let mut readers = BTreeMap::<_, Vec<_>>::new();
        for flow in flows {
            let key = (flow.writers.is_empty(), &flow.writers, &flow.trail);
            readers.entry(key).or_default().push(quoted(&flow.reader));
        }
        let entries = readers.into_iter().map(|((_, writers, trail), readers)| {
            let from = match &writers[..] {
                [] => "[]  # no feeder in this project".to_owned(),
                [writer] => quoted(writer),
                [first, others @ ..] => {
                    let others = list_at_most(others.iter().map(quoted), 3);
                    format!("{}  # choose one; also possible: {others}", quoted(first))
                }
            };
            let trail = trail.as_ref().map(|it| format!("trail = {}\n", quoted(it)));
            let (trail, readers) = (trail.unwrap_or_default(), joined(readers, ", "));
            format!("[[flows]]\nfrom = {from}\n{trail}to = [{readers}]\n")
        });
        entries.collect()
    }
}
