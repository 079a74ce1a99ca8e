//! Resolves each entry to its tables: the named table, or those tables of a wildcard that no
//! exclude or earlier entry takes.

use std::ops::Range;
use std::sync::Arc;

use gglint_names::{Database, Pattern, same_ignoring_case};
use gglint_source::TiVec;
use gglint_tables::{Side, TableId};
use rustc_hash::FxHashSet;

use super::passage::Passage;
use super::reuse::{CleanPasses, EntryPairs, PreviousModel, cache_keys};
use super::search::Search;
use super::{Definitions, SchemaBindings};
use crate::parallel;
use crate::parallel::CHUNK_SIZE;
use crate::process::{EntryId, Fate, MapEntry, Process};
use crate::summary::TableKey;
use crate::upstream::Upstream;

#[derive(Debug)]
pub(super) struct Resolution {
    /// The mappings of all entries, in statement order.
    pub resolved: Vec<Resolved>,
    /// Where each entry's part of `resolved` starts, and where the last one ends.
    starts: TiVec<EntryId, u32>,
    /// The wildcards that select at least one known table, in order.
    pub wildcards: Vec<Wildcard>,
    pub cache_keys: TiVec<EntryId, u64>,
}

/// One table of an entry, or the entry as a whole if none of its tables is known.
#[derive(Debug)]
pub(super) struct Resolved {
    pub entry: EntryId,
    /// The table that a wildcard expanded to.
    pub expanded: Option<Arc<Pattern>>,
    /// The table's definitions, indexed by [`Side`].
    pub ids: [Option<TableId>; 2],
    pub is_certain: bool,
    pub clean: CleanPasses,
}

#[derive(Debug)]
pub(super) struct Wildcard {
    pub entry: EntryId,
    /// Whether the definitions list every table that the wildcard selects.
    pub is_listed: bool,
    pub tables: Vec<Selected>,
}

/// A table that a wildcard selects, even if an exclude or an earlier entry takes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Selected {
    /// The definition that shows the table to exist.
    pub shown_by: (Side, TableId),
    pub target: Option<TableId>,
    pub database: Database,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Outcome {
    /// The table is mapped, at this position in the wildcard's part of [`Resolution::resolved`].
    Mapped(u32),
    /// The earlier entry at this position shadows the wildcard for this table.
    Taken(EntryId),
    /// The table is excluded, is not in the trail, is a partition that its parent covers, or has no
    /// outcome yet.
    #[default]
    Other,
}

impl Resolution {
    pub fn of(
        process: &Process,
        definitions: &Definitions,
        bindings: &SchemaBindings,
        upstream: &Upstream,
        previous: Option<&PreviousModel>,
    ) -> Self {
        let cache_keys = cache_keys(process);
        let previous = previous
            .and_then(|it| it.pair_entries(process, &cache_keys, definitions, bindings, upstream));
        let changed = previous.as_ref().and_then(|previous| {
            let sources = previous.changed(process).map(|entry| &entry.source);
            let sources: Vec<_> = sources.take(MAX_CHANGED + 1).collect();
            (sources.len() <= MAX_CHANGED).then_some(sources)
        });
        let search = Search { definitions, bindings };
        let resolver = Resolver { process, search, upstream, previous, changed };
        let hidden = std::cell::LazyCell::new(|| patterns_with_placeholders(process));
        let count = process.entries.len();
        let (mut resolved, mut starts, mut wildcards) =
            (Vec::with_capacity(count), TiVec::with_capacity(count + 1), Vec::new());
        for (position, found) in resolver.find_all().into_iter_enumerated() {
            starts.push(resolved.len() as u32);
            match found {
                Found::Nothing => {}
                Found::One(one) => resolved.push(one),
                Found::Many(mut wildcard) => {
                    // Unknown text may hold an exclude, or an earlier statement for any table.
                    let source = &process.entries[position].source;
                    let is_certain =
                        process.gaps.is_empty() && !hidden.iter().any(|it| it.may_overlap(source));
                    resolver.decide_outcomes(&mut wildcard, is_certain, &mut resolved);
                    // This list is only needed for reuse after an edit.
                    if cache_keys.is_empty() {
                        wildcard.tables = Vec::new();
                    }
                    wildcards.push(wildcard);
                }
            }
        }
        starts.push(resolved.len() as u32);
        resolved.shrink_to_fit();
        Self { resolved, starts, wildcards, cache_keys }
    }

    #[inline]
    pub fn of_entry(&self, entry: EntryId) -> &[Resolved] {
        &self.resolved[self.positions(entry..entry.next())]
    }

    #[inline]
    pub fn positions(&self, entries: Range<EntryId>) -> Range<usize> {
        self.starts[entries.start] as usize..self.starts[entries.end] as usize
    }

    pub fn wildcard(&self, entry: EntryId) -> Option<&Wildcard> {
        Some(&self.wildcards[self.wildcards.binary_search_by_key(&entry, |it| it.entry).ok()?])
    }
}

/// The entries and excludes whose tables a placeholder hides.
fn patterns_with_placeholders(process: &Process) -> Vec<&Pattern> {
    let entries = process.entries.iter().map(|entry| &entry.source);
    let excludes = process.excludes().iter().map(|exclude| &exclude.pattern);
    entries.chain(excludes).filter(|pattern| pattern.has_unknown()).collect()
}

struct Resolver<'a> {
    process: &'a Process,
    search: Search<'a>,
    upstream: &'a Upstream,
    previous: Option<EntryPairs<'a>>,
    /// The sources of the entries that an edit has changed, if they are few.
    changed: Option<Vec<&'a Pattern>>,
}

/// With more changed entries than this, the index of all entries is quicker than comparing each.
const MAX_CHANGED: usize = 4;

/// The tables that an entry names.
enum Found {
    Nothing,
    One(Resolved),
    Many(Wildcard),
}

impl Resolver<'_> {
    /// `like` is the wildcard that selects the table, whose schema the key can share.
    fn may_arrive(&self, table: &Pattern, like: &TableKey) -> bool {
        self.upstream.hops.is_empty()
            || self.upstream.supply(&TableKey::new(table, Some(like))).may_arrive()
    }

    /// The source's definition, given those that were found by name. Where a writer only renames a
    /// table, the captured table describes its rows, unless the new name has a definition of its own.
    fn source_through_renames(&self, name: &Pattern, ids: [Option<TableId>; 2]) -> Option<TableId> {
        let Definitions { source, target, .. } = self.search.definitions;
        let has_own = |id| ids[1].is_none_or(|it| source.get(id).place != target.get(it).place);
        if self.upstream.hops.is_empty() || ids[0].is_some_and(has_own) {
            return ids[0];
        }
        let passage = Passage::of(self.upstream, name);
        let captured = passage.renamed_from.as_ref().filter(|_| passage.keeps_column_names());
        captured.and_then(|name| self.search.find(Side::Source, name)).or(ids[0])
    }

    /// The definitions of one table of a wildcard. That table takes its name from them, so a captured
    /// table of another name does not count.
    fn ids_of(&self, name: &Pattern, table: &Selected) -> [Option<TableId>; 2] {
        let (side, id) = table.shown_by;
        let own = (side == Side::Source).then_some(id);
        let has_same_name = |&id: &TableId| {
            let definition = self.search.definitions.source.get(id);
            Some(id) == own || same_ignoring_case(&definition.name.table, &name.table.text)
        };
        let source = self.source_through_renames(name, [own, table.target]);
        [source.filter(has_same_name).or(own), table.target]
    }

    fn find_all(&self) -> TiVec<EntryId, Found> {
        let (entries, mut missing) = (&self.process.entries, Vec::new());
        let known = entries.keys().map(|position| match entries[position].is_live() {
            true => self.find_without_search(position).unwrap_or_else(|| {
                missing.push(position);
                Found::Nothing
            }),
            false => Found::Nothing,
        });
        let mut all: TiVec<EntryId, _> = known.collect();
        let found =
            parallel::map(&missing, CHUNK_SIZE, |&at| self.find_by_search(at, &entries[at]));
        missing.into_iter().zip(found).for_each(|(position, found)| all[position] = found);
        all
    }

    /// Resolves an entry without a search, if there are no definitions or the previous model has
    /// the answer.
    fn find_without_search(&self, position: EntryId) -> Option<Found> {
        if self.search.definitions.source.is_empty() && self.search.definitions.target.is_empty() {
            return Some(Found::One(Resolved::whole(position, [None; 2], CleanPasses::default())));
        }
        let before = self.previous.as_ref()?.previous_entry(position)?;
        Some(match (before.resolved, before.wildcard) {
            (_, Some(&Wildcard { is_listed, ref tables, .. })) => {
                Found::Many(Wildcard { entry: position, is_listed, tables: tables.clone() })
            }
            ([one], None) => {
                Found::One(Resolved::whole(position, one.ids, before.clean_passes(one, true)))
            }
            _ => return None,
        })
    }

    fn find_by_search(&self, position: EntryId, entry: &MapEntry) -> Found {
        let wildcard =
            entry.source.has_wildcard().then(|| self.search.expand(position, entry)).flatten();
        wildcard.map(Found::Many).unwrap_or_else(|| {
            let source = self.search.find(Side::Source, &entry.source);
            let target = self.search.find_target(entry, &entry.source);
            let ids = [self.source_through_renames(&entry.source, [source, target]), target];
            Found::One(Resolved::whole(position, ids, CleanPasses::default()))
        })
    }

    /// The PostgreSQL partitions whose parent table the wildcard also selects and no exclude
    /// removes. They are left out, so that a fault is reported once, on the parent.
    fn covered_partitions(&self, wildcard: &Wildcard) -> FxHashSet<(Side, TableId)> {
        let entry = &self.process.entries[wildcard.entry];
        let shown = wildcard.tables.iter().map(|table| table.shown_by);
        let selected = std::cell::LazyCell::new(|| shown.clone().collect::<FxHashSet<_>>());
        let is_covered = |&(side, id): &(Side, TableId)| {
            let set = self.search.definitions.side(side);
            let whole = set.has_partitions().then(|| set.partitioned_table(set.get(id)));
            whole.flatten().is_some_and(|whole| {
                let name = self.search.source_name(entry, side, whole);
                let fate = self.process.fate_for(wildcard.entry, &name, set.get(whole).database);
                selected.contains(&(side, whole)) && !matches!(fate, Fate::Excluded(_))
            })
        };
        shown.clone().filter(is_covered).collect()
    }

    /// Decides the outcome of each of the wildcard's tables, and adds the mapped tables to
    /// `resolved`.
    fn decide_outcomes(
        &self,
        wildcard: &mut Wildcard,
        is_certain: bool,
        resolved: &mut Vec<Resolved>,
    ) {
        let (position, start) = (wildcard.entry, resolved.len());
        let entry = &self.process.entries[position];
        let before = self.previous.as_ref().and_then(|it| it.previous_entry(position));
        let still_taken = |table: &Selected| match table.outcome {
            Outcome::Taken(winner) => self
                .previous
                .as_ref()?
                .new_position(winner)
                .filter(|&winner| self.process.shadows(&self.process.entries[winner], entry)),
            _ => None,
        };
        let changed =
            self.changed.as_ref().filter(|_| before.as_ref().is_some_and(|it| it.has_same_key));
        let was_mapped = |table: &Selected| match (table.outcome, &before) {
            (Outcome::Mapped(at), Some(before)) => Some((before, &before.resolved[at as usize])),
            _ => None,
        };
        let is_still_mapped = |table: &Selected| {
            let name = was_mapped(table).and_then(|(_, was)| was.expanded.as_ref());
            let both = changed.zip(name);
            both.is_some_and(|(changed, name)| !changed.iter().any(|it| it.may_overlap(name)))
        };
        let (partitions, like) =
            (self.covered_partitions(wildcard), TableKey::new(&entry.source, None));
        let decide = |table: &Selected| {
            if partitions.contains(&table.shown_by) {
                return Err(Outcome::Other);
            } else if let Some(winner) = still_taken(table) {
                return Err(Outcome::Taken(winner));
            }
            let ((side, id), was) = (table.shown_by, was_mapped(table));
            let name = was.and_then(|(_, was)| was.expanded.clone());
            let name = name.unwrap_or_else(|| Arc::new(self.search.source_name(entry, side, id)));
            let fate = match is_still_mapped(table) {
                true => Fate::Applies,
                false => self.process.fate_for(position, &name, table.database),
            };
            match fate {
                Fate::Shadowed(winner) => Err(Outcome::Taken(winner)),
                Fate::Excluded(_) => Err(Outcome::Other),
                _ if was.is_none() && !self.may_arrive(&name, &like) => Err(Outcome::Other),
                Fate::Applies | Fate::Repeats(_) => Ok(Resolved {
                    entry: position,
                    ids: was.map_or_else(|| self.ids_of(&name, table), |(_, was)| was.ids),
                    expanded: Some(name),
                    is_certain,
                    clean: was
                        .map(|(before, was)| before.clean_passes(was, is_certain))
                        .unwrap_or_default(),
                }),
            }
        };
        let outcomes = parallel::map(&wildcard.tables, CHUNK_SIZE, decide);
        resolved.reserve(outcomes.iter().filter(|it| it.is_ok()).count());
        for (table, outcome) in wildcard.tables.iter_mut().zip(outcomes) {
            let at = (resolved.len() - start) as u32;
            table.outcome =
                outcome.map(|it| resolved.push(it)).err().unwrap_or(Outcome::Mapped(at));
        }
    }
}

impl Resolved {
    fn whole(entry: EntryId, ids: [Option<TableId>; 2], clean: CleanPasses) -> Self {
        Self { entry, expanded: None, ids, is_certain: true, clean }
    }
}
