//! Describes one root file's findings as entries, and looks them up in its baseline.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use gglint_model::wording::list;
use gglint_names::{TableName, Text, upper};
use gglint_rules::{Finding, wildcard_exceptions};
use gglint_source::{FileId, Span};
use gglint_syntax::Masked;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::baseline::entries::{Entries, Entry, EntryKey, EntryMatch, EntryUsage, Extent};
use crate::baseline::{anchor, format_1};
use crate::load::Loader;
use crate::unit::Unit;

/// What an entry has in place of a table, for a placeholder or an unread include in a scope. Stored
/// baselines depend on this spelling.
const UNKNOWN_TEXT: Text = Text::const_new("(unknown text)");

pub(super) struct Matcher<'a> {
    unit: &'a Unit,
    loader: &'a Loader,
    old: &'a Entries,
    tally: EntryUsage<'a>,
    /// The accepted findings as they are now. Saving these means that a finding which has improved
    /// cannot get worse again unnoticed.
    accepted: Entries,
    masked: FxHashMap<FileId, Masked>,
    has_format_1: bool,
    masked_in_format_1: Vec<&'a Text>,
    /// The exclusions of each wildcard. They are computed on first use, because the process may
    /// have to be parsed again.
    exceptions: Option<FxHashMap<Text, BTreeSet<Text>>>,
}

impl<'a> Matcher<'a> {
    pub fn new(unit: &'a Unit, loader: &'a Loader, old: &'a Entries) -> Self {
        Self {
            unit,
            loader,
            old,
            tally: EntryUsage::new(old),
            accepted: Entries::new(),
            masked: FxHashMap::default(),
            has_format_1: old.keys().any(Entry::is_format_1),
            masked_in_format_1: format_1::masked_texts(old),
            exceptions: None,
        }
    }

    /// Whether the baseline covers the whole finding. If it covers only a part, the new parts are
    /// added to the finding's message.
    pub fn accepts(&mut self, finding: &mut Finding, is_added: bool) -> bool {
        let name = |table: &TableName| upper(&table.to_string());
        let mut tables: Vec<_> = finding.tables().map(name).collect();
        if tables.is_empty() {
            tables.push(Text::default());
        }
        let wildcards = finding.wildcards.iter().map(|it| (name(&it.name), true));
        let wildcards = wildcards.chain(std::iter::repeat_n((UNKNOWN_TEXT, true), finding.gaps));
        let names = tables.iter().map(|table| (table.clone(), false)).chain(wildcards);
        let own = LazyCell::new(|| tables.iter().collect::<FxHashSet<_>>());
        let text = self.anchor(finding.span);
        let (mut new, mut is_known, mut is_format_1) = (Vec::new(), false, false);
        for (table, is_wildcard) in names {
            let key =
                EntryKey { rule: Text::const_new(finding.rule.name), text: text.clone(), table };
            let extent = Extent {
                severity: Some(finding.severity),
                details: finding.details.iter().cloned().collect(),
                except: self.except(&key, |name| own.contains(name)),
            };
            let now = Entry { key, extent };
            let cover = if is_added { None } else { Some(self.cover(&now, finding.span)) };
            match cover {
                Some(EntryMatch::Exceeded(parts)) => {
                    is_known = true;
                    new.extend(parts);
                    continue;
                }
                // Format 1 stored a wildcard's tables, but not the wildcard or unknown text.
                Some(EntryMatch::None) if !(is_wildcard && is_format_1) => {
                    new.push(now.key.table.to_string());
                    continue;
                }
                Some(EntryMatch::By(entry)) => {
                    is_known = true;
                    is_format_1 |= entry.is_format_1();
                }
                Some(EntryMatch::None) | None => {}
            }
            if self.is_updating() {
                *self.accepted.entry(now).or_default() += 1;
            }
        }
        let mut seen = FxHashSet::default();
        let named: Vec<_> = new.iter().filter(|it| !it.is_empty() && seen.insert(*it)).collect();
        if is_known && !named.is_empty() {
            finding.message += &format!(". New since the baseline: {}", list(named));
        }
        new.is_empty()
    }

    /// Gives the entries to save, and the number of findings that are gone. `has_run` tells whether
    /// a rule has run.
    pub fn finish(mut self, has_run: impl Fn(&str) -> bool) -> (Entries, usize) {
        let mut gone = 0;
        for entry in self.old.keys() {
            let left = self.tally.left(entry);
            if has_run(&entry.key.rule) && !self.tally.is_exceeded(entry) {
                gone += left;
            } else if left > 0 {
                *self.accepted.entry(entry.clone()).or_default() += left;
            }
        }
        (self.accepted, gone)
    }

    fn is_updating(&self) -> bool {
        self.loader.options.update_baseline.is_some()
    }

    fn anchor(&mut self, span: Span) -> Text {
        let parsed = self.unit.parsed();
        let masked = self.masked.entry(span.file);
        let masked =
            masked.or_insert_with(|| Masked::new(&parsed.files[span.file], &parsed.secrets));
        anchor(masked.slice(span.range()))
    }

    fn cover(&mut self, now: &Entry, span: Span) -> EntryMatch<'a> {
        match self.tally.cover(now) {
            EntryMatch::None if self.has_format_1 => {}
            cover => return cover,
        }
        let unmasked = self.unit.parsed().files[span.file].slice(span);
        let texts = format_1::possible_texts(&now.key.text, unmasked, &self.masked_in_format_1);
        let entry = texts.into_iter().find_map(|text| {
            self.tally.free(&EntryKey { text, ..now.key.clone() }).find(|entry| entry.is_format_1())
        });
        entry.map_or(EntryMatch::None, |entry| self.tally.take(entry))
    }

    /// The tables that are excluded from the key's wildcard, other than the finding's own tables.
    fn except(&mut self, key: &EntryKey, is_own: impl Fn(&Text) -> bool) -> BTreeSet<Text> {
        let is_compared = || self.tally.free(key).any(|entry| !entry.extent.except.is_empty());
        if !key.table.contains(['*', '?']) || !(self.is_updating() || is_compared()) {
            return BTreeSet::new();
        }
        let all = self.exceptions.get_or_insert_with(|| {
            let process = self.unit.process(self.loader);
            let names = |patterns: Vec<&gglint_names::Pattern>| {
                patterns
                    .iter()
                    .map(|it| upper(&it.folded(gglint_names::Case::FoldsToUpper).to_string()))
                    .collect()
            };
            wildcard_exceptions(&process)
                .into_iter()
                .map(|(name, all)| (name, names(all)))
                .collect()
        });
        all.get(&key.table).into_iter().flatten().filter(|name| !is_own(name)).cloned().collect()
    }
}
