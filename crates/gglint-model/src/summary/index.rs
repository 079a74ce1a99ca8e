//! Finds the statements that may share a table with a name, among any number of processes.
//!
//! Each schema is indexed when it is first asked for, so that a keystroke pays only for the
//! schemas of the edited file.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use gglint_names::{Name, Pattern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{EntrySummary, ProcessSummary, TableKey};
use crate::patterns::{BySchema, OverlapIndex, PatternIndex};
use crate::process::TrailId;

/// Selects the processes that an index holds, and which of each statement's two names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// What an Extract or a pump puts in a trail.
    Writes,
    /// What a pump or a Replicat takes from one.
    Reads,
    /// What an Extract takes from a database.
    Captures,
    /// What a Replicat changes in one.
    Applies,
}

impl Activity {
    pub(crate) const ALL: [Self; 4] = [Self::Writes, Self::Reads, Self::Captures, Self::Applies];
    pub(crate) const COUNT: usize = Self::ALL.len();

    #[inline]
    pub(crate) fn name(self, item: &EntrySummary) -> &TableKey {
        if matches!(self, Self::Reads | Self::Captures) { &item.source } else { item.output() }
    }
}

/// One process's statements, in runs of one schema and container. The summary caches it between checks.
#[derive(Debug)]
pub(crate) struct SchemaRuns(Vec<Range<u32>>);

impl SchemaRuns {
    fn of(items: &[EntrySummary], activity: Activity) -> Self {
        let have_same_schema = |a: &EntrySummary, b: &EntrySummary| {
            let (a, b) = (activity.name(a), activity.name(b));
            (a.schema_key(), a.container_key()) == (b.schema_key(), b.container_key())
                && (a.schema_key().is_some() || a.schema() == b.schema())
        };
        let runs = items.chunk_by(have_same_schema).scan(0, |end, run| {
            let start = std::mem::replace(end, *end + run.len() as u32);
            Some(start..*end)
        });
        Self(runs.collect())
    }
}

/// What a search still wants to see, after it has visited a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    /// The search may skip the later statements of the same process and trail. It needs that for
    /// wildcards such as `*_7_*`, of which every one overlaps all the others.
    OtherTrails,
}

/// The caller's number for one of the processes in an index.
type Member = u32;

#[derive(Debug)]
pub(crate) struct Index {
    activity: Activity,
    buckets: BySchema<ByContainer>,
}

/// The statements of one schema. Hundreds of pluggable databases may each have that schema.
#[derive(Debug, Default)]
struct ByContainer {
    /// The statements that name no single container.
    open: SchemaBucket,
    exact: FxHashMap<u64, SchemaBucket>,
}

/// The statements of one schema in one container.
#[derive(Debug, Default)]
struct SchemaBucket {
    /// Each process, with some of its items.
    runs: SmallVec<[(Member, Range<u32>); 2]>,
    index: OnceLock<Box<BucketIndex>>,
}

#[derive(Debug, Default)]
struct BucketIndex {
    /// The process, the item, and the next slot with the same exact name.
    slots: Vec<(Member, u32, u32)>,
    exact: FxHashMap<u64, u32>,
    wildcards: PatternIndex,
    /// The slots in order, each alone or with the wildcards that are like it. Only the search for a
    /// wildcard needs them.
    groups: OnceLock<Vec<SmallVec<[u32; 2]>>>,
    /// Holds the first name of each group.
    overlaps: OverlapIndex,
}

const NO_SLOT: u32 = u32::MAX;

impl Index {
    /// Each member is a number that the caller chooses, with the process that it stands for.
    pub fn new<'a>(
        members: impl IntoIterator<Item = (Member, &'a ProcessSummary)>,
        activity: Activity,
    ) -> Self {
        let mut buckets = BySchema::<ByContainer>::default();
        for (member, summary) in members {
            let runs = &summary.schema_runs[activity as usize];
            for run in &runs.get_or_init(|| SchemaRuns::of(&summary.items, activity)).0 {
                let name = activity.name(&summary.items[run.start as usize]);
                let schema = buckets.entry(name.schema());
                let bucket = match name.container_key() {
                    Some(key) => schema.exact.entry(key).or_default(),
                    None => &mut schema.open,
                };
                bucket.runs.push((member, run.clone()));
            }
        }
        Self { activity, buckets }
    }

    /// Visits the buckets whose schema and container may agree with those of `name`.
    #[inline]
    fn each_bucket<B>(
        &self,
        name: &TableKey,
        mut visit: impl FnMut(&SchemaBucket) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.buckets.try_for_each(name.schema(), name.schema_key(), |schema| {
            if !schema.open.runs.is_empty() {
                visit(&schema.open)?;
            }
            match name.container_key() {
                Some(key) => schema.exact.get(&key).into_iter().try_for_each(&mut visit),
                None => schema.exact.values().try_for_each(&mut visit),
            }
        })
    }

    /// Visits the statements that may share a table with `name`. The index borrows no process, so
    /// `summary_of` must give back those that it was built from.
    #[inline]
    pub fn each<'a, B>(
        &self,
        summary_of: impl Fn(Member) -> &'a ProcessSummary,
        name: &TableKey,
        mut visit: impl FnMut(Member, &'a EntrySummary) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.search(summary_of, name, |member, item| {
            visit(member, item).map_continue(|()| Wanted::All)
        })
    }

    /// Like [`Self::each`], for a visitor that may have seen enough of a trail.
    #[inline]
    pub fn search<'a, B>(
        &self,
        summary_of: impl Fn(Member) -> &'a ProcessSummary,
        name: &TableKey,
        mut visit: impl FnMut(Member, &'a EntrySummary) -> ControlFlow<B, Wanted>,
    ) -> ControlFlow<B> {
        let entry = |member, item: u32| &summary_of(member).items[item as usize];
        let name_of = |member, item| self.activity.name(entry(member, item));
        let trail_of = |member, item| entry(member, item).trail;
        self.each_bucket(name, |bucket| {
            bucket.candidates(name_of, trail_of, name, |(member, item)| {
                match name_of(member, item).may_overlap(name) {
                    true => visit(member, entry(member, item)),
                    false => ControlFlow::Continue(Wanted::All),
                }
            })
        })
    }

    /// Whether a statement that selects all of `name` passes a test. Far fewer statements may cover
    /// a wildcard than overlap it.
    pub fn any_covering<'a>(
        &self,
        summary_of: impl Fn(Member) -> &'a ProcessSummary,
        name: &TableKey,
        mut test: impl FnMut(&'a EntrySummary) -> bool,
    ) -> bool {
        let entry = |member, item: u32| &summary_of(member).items[item as usize];
        let name_of = |member, item| self.activity.name(entry(member, item));
        let found = self.each_bucket(name, |bucket| {
            let index = bucket.index.get_or_init(|| bucket.build_index(name_of));
            let mut items = index.covering(name).map(|slot| index.slots[slot]);
            let is_found = items.any(|(member, item, _)| {
                name_of(member, item).covers(name) && test(entry(member, item))
            });
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found.is_break()
    }
}

impl SchemaBucket {
    fn items(&self) -> impl Iterator<Item = (Member, u32)> {
        self.runs.iter().flat_map(|(member, items)| items.clone().map(|item| (*member, item)))
    }

    fn build_index<'a>(&self, name_of: impl Fn(Member, u32) -> &'a TableKey) -> Box<BucketIndex> {
        let mut index = Box::<BucketIndex>::default();
        let count = self.runs.iter().map(|(_, items)| items.len()).sum();
        index.slots.reserve_exact(count);
        index.exact.reserve(count);
        for (slot, (member, item)) in (0..).zip(self.items()) {
            let name = name_of(member, item);
            let next = if name.table.is_exact() {
                index.exact.insert(name.key, slot)
            } else {
                index.wildcards.insert(&without_schema(&name.table), slot as usize);
                None
            };
            index.slots.push((member, item, next.unwrap_or(NO_SLOT)));
        }
        index
    }

    #[inline]
    fn candidates<'a, B>(
        &self,
        name_of: impl Fn(Member, u32) -> &'a TableKey + Copy,
        trail_of: impl Fn(Member, u32) -> Option<TrailId>,
        name: &TableKey,
        mut visit: impl FnMut((Member, u32)) -> ControlFlow<B, Wanted>,
    ) -> ControlFlow<B> {
        // Most writers have one wildcard for a schema, and then an index would only cost time.
        let is_single = matches!(&self.runs[..], [(_, items)] if items.len() == 1);
        if is_single || name.table.is_star() {
            return self.items().try_for_each(|item| visit(item).map_continue(drop));
        }
        let index = self.index.get_or_init(|| self.build_index(name_of));
        let mut visit = |slot: usize| visit((index.slots[slot].0, index.slots[slot].1));
        if !name.table.is_exact() {
            let groups = index.groups.get_or_init(|| index.group(name_of, trail_of));
            let firsts = groups.iter().map(|group| index.slots[group[0] as usize]);
            let names = firsts.map(|(member, item, _)| &name_of(member, item).table);
            for group in index.overlaps.candidates(names, &name.table) {
                for &slot in &groups[group] {
                    if visit(slot as usize)? == Wanted::OtherTrails {
                        break;
                    }
                }
            }
            return ControlFlow::Continue(());
        }
        index.covering(name).try_for_each(|slot| visit(slot).map_continue(drop))
    }
}

impl BucketIndex {
    /// The slots whose table may cover that of `name`.
    #[inline]
    fn covering<'a>(&'a self, name: &'a TableKey) -> impl Iterator<Item = usize> {
        let next = |&slot: &u32| Some(self.slots[slot as usize].2).filter(|&it| it != NO_SLOT);
        let exact = std::iter::successors(self.exact.get(&name.key).copied(), next);
        exact.map(|slot| slot as usize).chain(self.wildcards.candidates_by_table(&name.table))
    }

    /// Wildcards are alike if they have the same process, trail, fixed prefix and fixed suffix.
    fn group<'a>(
        &self,
        name_of: impl Fn(Member, u32) -> &'a TableKey,
        trail_of: impl Fn(Member, u32) -> Option<TrailId>,
    ) -> Vec<SmallVec<[u32; 2]>> {
        let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
        for (slot, &(member, item, _)) in (0..).zip(&self.slots) {
            let (name, next) = (&name_of(member, item).table, groups.len());
            let ends = (name.fixed_prefix(), name.fixed_parts().last());
            let position = match name.is_exact() {
                true => next,
                false => *positions.entry((member, trail_of(member, item), ends)).or_insert(next),
            };
            groups.extend((position == next).then(SmallVec::new));
            groups[position].push(slot);
        }
        groups
    }
}

fn without_schema(table: &Name) -> Pattern {
    Pattern { container: None, schema: None, table: table.clone() }
}
