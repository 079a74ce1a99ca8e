//! Which entry wins. It compares patterns, so it needs no definitions.

use gglint_names::{Database, Name, Pattern};
use gglint_tables::Side;

use super::{Fate, MapEntry, PatternIndex, Process, Switch};

impl Process {
    pub(super) fn settle_fates(&mut self) {
        let spares_named = self.settings.globals.has("EXCLUDEWILDCARDOBJECTSONLY")
            || self.named("EXCLUDEWILDCARDOBJECTSONLY").next().is_some();
        let per_trail = self.entries.len() / self.trails.len().max(1);
        for position in 0..self.entries.len() {
            self.entries[position].competes = self.competes(&self.entries[position]);
            let fate = self.fate_of(position, spares_named);
            let entry = &mut self.entries[position];
            entry.fate = fate;
            if fate == Fate::Applies && !entry.source.has_unknown() {
                let index = self
                    .applying
                    .entry(entry.trail)
                    .or_insert_with(|| PatternIndex::with_capacity(per_trail));
                index.insert_tagged(&entry.source, target_tag(entry, &entry.source), position);
            }
        }
    }

    fn fate_of(&self, position: usize, spares_named: bool) -> Fate {
        let entry = &self.entries[position];
        let database = self.database(Side::Source);
        let branch = self.statement(entry.statement).branch;
        let mut is_cut_from_wildcards = false;
        for position in self.excludes_of(entry, &entry.source, database) {
            let exclude = &self.excludes()[position];
            // An exact exclude beside an explicit statement is Oracle's own idiom for taking one
            // table out of a wildcard, so the statement survives it.
            let removes =
                entry.source.has_wildcard() || (exclude.pattern.has_wildcard() && !spares_named);
            if removes && self.parsed.always_with(self.statement(exclude.statement).branch, branch)
            {
                return Fate::Excluded(position);
            }
            is_cut_from_wildcards = true;
        }
        let winner = self
            .earlier(position, &entry.source, database)
            .filter(|&winner| !is_cut_from_wildcards || self.entries[winner].source.is_exact())
            .filter(|&winner| {
                self.parsed
                    .always_with(self.statement(self.entries[winner].statement).branch, branch)
            })
            .min();
        match winner {
            None => Fate::Applies,
            Some(winner) if self.is_on(entry, Switch::PassThru) => Fate::Repeats(winner),
            Some(winner) => Fate::Shadowed(winner),
        }
    }

    /// What becomes of `source`, some or one of the tables that the entry at `position` selects.
    pub fn fate_for(&self, position: usize, source: &Pattern, database: Database) -> Fate {
        let entry = &self.entries[position];
        if !entry.is_live() || !entry.source.has_wildcard() {
            return entry.fate;
        }
        if let Some(exclude) = self.excludes_of(entry, source, database).next() {
            return Fate::Excluded(exclude);
        }
        match self.earlier(position, source, database).min() {
            None => Fate::Applies,
            Some(winner) if self.is_on(entry, Switch::PassThru) => Fate::Repeats(winner),
            Some(winner) => Fate::Shadowed(winner),
        }
    }

    /// The earlier entries that send `source`, which is the source of the entry at `position` or
    /// one of its tables, to the same target, and so take its place.
    pub(super) fn earlier<'a>(
        &'a self,
        position: usize,
        source: &'a Pattern,
        database: Database,
    ) -> impl Iterator<Item = usize> {
        let entry = &self.entries[position];
        let (index, tag) = (self.applying.get(&entry.trail), target_tag(entry, source));
        let index = index.filter(|_| !self.is_on(entry, Switch::AllowDupTargetMap));
        index.into_iter().flat_map(move |index| index.candidates_tagged(source, tag)).filter(
            move |&earlier| {
                let other = &self.entries[earlier];
                earlier < position
                && entry.competes
                && other.competes
                && other.source.covers(source, database)
                && self.same_target(entry, other, source)
                // Unknown text may be ALLOWDUPTARGETMAP, or another template tool's `else`.
                && self.gap_between(other.statement, entry.statement).is_none()
                && (self.parsed.branches.is_empty()
                    || !self.parsed.exclusive(
                        self.statement(entry.statement).branch,
                        self.statement(other.statement).branch,
                    ))
            },
        )
    }

    fn same_target(&self, a: &MapEntry, b: &MapEntry, source: &Pattern) -> bool {
        let (Some(a), Some(b)) = (&a.target, &b.target) else {
            return a.target.is_none() && b.target.is_none();
        };
        let (a, b, database) =
            (a.receiving(source), b.receiving(source), self.database(Side::Target));
        a.covers(&b, database) && b.covers(&a, database)
    }

    /// An exceptions map or an event marker stands beside a table's ordinary mapping.
    fn competes(&self, entry: &MapEntry) -> bool {
        let map = self.map(entry);
        map.clause("EXCEPTIONSONLY").or(map.clause("EVENTACTIONS")).is_none()
    }
}

/// The same for any two entries that send `source` to one target.
#[inline]
fn target_tag(entry: &MapEntry, source: &Pattern) -> u64 {
    let key = |target: &Name, source: Option<&Name>| match source.filter(|_| !target.is_exact()) {
        Some(source) if target.is_star() => source.key(),
        Some(source) => target.receiving(source).key(),
        None => target.key(),
    };
    entry.target.as_ref().map_or(0, |target| {
        let schema: u64 = target.schema.as_ref().map_or(0, |it| key(it, source.schema.as_ref()));
        schema.rotate_left(7) ^ key(&target.table, Some(&source.table)).rotate_left(13)
    })
}
