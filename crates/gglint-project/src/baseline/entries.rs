//! A baseline's entries for one root file, and which of today's findings they cover.

use std::collections::{BTreeMap, BTreeSet};

use gglint_names::{Database, Pattern, Text};
use gglint_rules::Severity;
use rustc_hash::{FxHashMap, FxHashSet};

/// Maps each entry to the number of findings that it accepts.
pub(crate) type Entries = BTreeMap<Entry, usize>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub key: EntryKey,
    pub extent: Extent,
}

/// Identifies a finding.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntryKey {
    pub rule: Text,
    pub text: Text,
    /// A table or a wildcard. It is empty if the finding is not about a table.
    pub table: Text,
}

/// How serious and how wide a finding is. An entry stops accepting a finding that outgrows this.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Extent {
    /// The severity is `None` in an entry from format 1, which records no extent and so accepts
    /// any.
    pub severity: Option<Severity>,
    /// See [`gglint_rules::Finding::details`].
    pub details: BTreeSet<Text>,
    /// The tables that are excluded from the wildcard.
    pub except: BTreeSet<Text>,
}

impl Entry {
    pub fn is_format_1(&self) -> bool {
        self.extent.severity.is_none()
    }

    /// Lists the parts of a finding that this entry does not accept, in words for a message.
    fn excess(&self, now: &Extent) -> Vec<String> {
        let Some(severity) = self.extent.severity else { return Vec::new() };
        let is_still_out = |name: &&Text| {
            let mut wider = now.except.iter().filter(|it| it.contains(['*', '?']));
            Pattern::parse(name).is_some_and(|name| {
                wider.any(|it| {
                    Pattern::parse(it).is_some_and(|it| it.covers(&name, Database::Oracle))
                })
            })
        };
        let joined = self.extent.except.difference(&now.except).filter(|it| !is_still_out(it));
        let details = now.details.difference(&self.extent.details);
        let raised =
            (now.severity > Some(severity)).then(|| format!("a severity above {severity}"));
        details.chain(joined).map(Text::to_string).chain(raised).collect()
    }
}

pub(crate) enum EntryMatch<'a> {
    By(&'a Entry),
    /// An entry matches the finding, but does not accept these parts of it.
    Exceeded(Vec<String>),
    None,
}

/// Matches findings to entries, and counts how often each entry has been used.
pub(crate) struct EntryUsage<'a> {
    entries: &'a Entries,
    used: FxHashMap<&'a Entry, usize>,
    exceeded: FxHashSet<&'a Entry>,
}

impl<'a> EntryUsage<'a> {
    pub fn new(entries: &'a Entries) -> Self {
        Self { entries, used: FxHashMap::default(), exceeded: FxHashSet::default() }
    }

    /// The entries with this key that are not used up.
    pub fn free(&self, key: &EntryKey) -> impl Iterator<Item = &'a Entry> {
        let from = self.entries.range(Entry { key: key.clone(), extent: Extent::default() }..);
        let same = from.take_while(move |(entry, _)| entry.key == *key);
        same.map(|(entry, _)| entry).filter(|entry| self.left(entry) > 0)
    }

    pub fn cover(&mut self, now: &Entry) -> EntryMatch<'a> {
        // An equal entry is used first, because another finding may need a wider entry.
        let equal = self.entries.get_key_value(now).map(|(entry, _)| entry);
        let covering = equal
            .filter(|entry| self.left(entry) > 0)
            .or_else(|| self.free(&now.key).find(|entry| entry.excess(&now.extent).is_empty()));
        if let Some(entry) = covering {
            return self.take(entry);
        }
        let Some(entry) = self.free(&now.key).next() else { return EntryMatch::None };
        self.exceeded.insert(entry);
        EntryMatch::Exceeded(entry.excess(&now.extent))
    }

    pub fn take(&mut self, entry: &'a Entry) -> EntryMatch<'a> {
        *self.used.entry(entry).or_default() += 1;
        EntryMatch::By(entry)
    }

    /// How many more findings the entry would cover.
    pub fn left(&self, entry: &Entry) -> usize {
        self.entries[entry] - self.used.get(entry).unwrap_or(&0)
    }

    /// Whether the entry's finding is still there, but worse.
    pub fn is_exceeded(&self, entry: &Entry) -> bool {
        self.exceeded.contains(entry)
    }
}
