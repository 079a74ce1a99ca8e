//! Decides each entry's [`Fate`]: whether it applies, is excluded, or is shadowed by an earlier
//! entry. This compares patterns, so it needs no definitions.

use gglint_names::{Database, Name, Pattern};
use gglint_tables::Side;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{EntryId, Fate, MapEntry, Process, Switch, TrailId};
use crate::patterns::{PatternIndex, container_key, schema_key};

/// An index of the entries that apply, and so can shadow a later entry.
#[derive(Debug, Default)]
pub(super) struct ShadowIndex {
    /// The entries that name one table, by [`conflict_key`].
    named: FxHashMap<u64, SmallVec<[EntryId; 4]>>,
    /// The remaining entries, by trail, with the position of the first.
    wildcards: FxHashMap<Option<TrailId>, (EntryId, PatternIndex)>,
}

impl Process {
    pub(super) fn decide_fates(&mut self) {
        let spares_named = self.settings.globals.has("EXCLUDEWILDCARDOBJECTSONLY")
            || self.named("EXCLUDEWILDCARDOBJECTSONLY").next().is_some();
        self.shadow_index.named.reserve(self.entries.len());
        for position in self.entries.keys() {
            let conflict_key =
                conflict_key(&self.entries[position], &self.entries[position].source);
            self.entries[position].fate = self.fate_of(position, conflict_key, spares_named);
            let entry = &self.entries[position];
            if self.can_win(entry) {
                let ShadowIndex { named, wildcards } = &mut self.shadow_index;
                match conflict_key {
                    Some(conflict_key) => named.entry(conflict_key).or_default().push(position),
                    None => wildcards
                        .entry(entry.trail)
                        .or_insert_with(|| (position, PatternIndex::default()))
                        .1
                        .insert(&entry.source, position.index()),
                }
            }
        }
    }

    fn fate_of(&self, position: EntryId, conflict_key: Option<u64>, spares_named: bool) -> Fate {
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
        self.fate_among_earlier(position, (&entry.source, conflict_key), database, |winner| {
            (!is_cut_from_wildcards || winner.source.is_exact())
                && self.parsed.always_with(self.statement(winner.statement).branch, branch)
        })
    }

    /// The fate of `source`, which is one or some of the tables that the entry at `position`
    /// selects.
    pub fn fate_for(&self, position: EntryId, source: &Pattern, database: Database) -> Fate {
        let entry = &self.entries[position];
        if !entry.is_live() || !entry.source.has_wildcard() {
            return entry.fate;
        }
        if let Some(exclude) = self.excludes_of(entry, source, database).next() {
            return Fate::Excluded(exclude);
        }
        self.fate_among_earlier(position, (source, conflict_key(entry, source)), database, |_| true)
    }

    /// Finds the first earlier entry that sends `source` to the same target, and so shadows the
    /// entry at `position`.
    #[inline]
    fn fate_among_earlier(
        &self,
        position: EntryId,
        (source, conflict_key): (&Pattern, Option<u64>),
        database: Database,
        may_win: impl Fn(&MapEntry) -> bool,
    ) -> Fate {
        let entry = &self.entries[position];
        let named =
            conflict_key.and_then(|conflict_key| self.shadow_index.named.get(&conflict_key));
        let wildcards = self.shadow_index.wildcards.get(&entry.trail);
        let wildcards = wildcards.filter(|(first, _)| *first < position);
        if (named.is_none() && wildcards.is_none()) || !self.can_lose(entry) {
            return Fate::Applies;
        }
        let wins = |&earlier: &EntryId| {
            let other = &self.entries[earlier];
            self.precedes_on_same_trail(other, entry)
                && other.source.covers(source, database)
                && self.same_target(entry, other, source)
                && may_win(other)
        };
        let named = named.and_then(|all| all.iter().copied().find(wins));
        let limit = named.unwrap_or(position);
        let wildcard = wildcards.filter(|(first, _)| *first < limit).and_then(|(_, index)| {
            index.candidates(source).map(EntryId::from).filter(|at| *at < limit && wins(at)).min()
        });
        match wildcard.or(named) {
            None => Fate::Applies,
            Some(winner) if self.is_on(entry, Switch::PassThru) => Fate::Repeats(winner),
            Some(winner) => Fate::Shadowed(winner),
        }
    }

    /// Whether `earlier` shadows `entry` for any table that both send to the same target.
    pub(crate) fn shadows(&self, earlier: &MapEntry, entry: &MapEntry) -> bool {
        self.can_win(earlier)
            && self.precedes_on_same_trail(earlier, entry)
            && self.can_lose(entry)
            && !self.is_on(entry, Switch::PassThru)
    }

    fn can_win(&self, entry: &MapEntry) -> bool {
        entry.fate == Fate::Applies && self.competes(entry) && !entry.source.has_unknown()
    }

    fn can_lose(&self, entry: &MapEntry) -> bool {
        !self.is_on(entry, Switch::AllowDupTargetMap) && self.competes(entry)
    }

    fn precedes_on_same_trail(&self, earlier: &MapEntry, entry: &MapEntry) -> bool {
        let branch = |entry: &MapEntry| self.statement(entry.statement).branch;
        earlier.statement < entry.statement
            && earlier.trail == entry.trail
            // Unknown text may be ALLOWDUPTARGETMAP, or another template tool's `else`.
            && self.gap_between(earlier.statement, entry.statement).is_none()
            && (self.parsed.branches.is_empty() || !self.parsed.exclusive(branch(entry), branch(earlier)))
    }

    fn same_target(&self, a: &MapEntry, b: &MapEntry, source: &Pattern) -> bool {
        let (Some(a), Some(b)) = (&a.target, &b.target) else {
            return a.target.is_none() && b.target.is_none();
        };
        a.gives_same_target(b, source, self.database(Side::Target))
    }

    /// An exceptions map or an event marker neither shadows a table's ordinary mapping nor is
    /// shadowed by it.
    fn competes(&self, entry: &MapEntry) -> bool {
        self.rare_option(entry, "EXCEPTIONSONLY")
            .or(self.rare_option(entry, "EVENTACTIONS"))
            .is_none()
    }
}

/// A hash that is equal for any two entries that send `source` to the same trail and target. `None`
/// unless `source` names one table in one schema, and at most one container.
#[inline]
fn conflict_key(entry: &MapEntry, source: &Pattern) -> Option<u64> {
    let (schema, table) =
        (schema_key(source).filter(|_| source.table.is_exact())?, source.table.key());
    let container = if source.container.is_some() { container_key(source)? } else { 0 };
    let target = entry.target.as_ref().map_or(0, |target| {
        let from = source.schema.as_ref().map(|name| (name, schema));
        let schema: u64 = target.schema.as_ref().map_or(0, |it| received_key(it, from));
        let table = received_key(&target.table, Some((&source.table, table)));
        schema.rotate_left(7) ^ table.rotate_left(13)
    });
    let origin = container.rotate_left(2) ^ schema ^ table.rotate_left(1);
    Some(origin ^ target ^ entry.trail.map_or(0, TrailId::index) as u64)
}

/// The hash of one part of a target's name, given the same part of the source and its hash.
#[inline(always)]
fn received_key(target: &Name, source: Option<(&Name, u64)>) -> u64 {
    match source.filter(|_| !target.is_exact()) {
        None => target.key(),
        Some((_, key)) if target.is_star() => key,
        Some((source, _)) => target.receiving(source).key(),
    }
}
