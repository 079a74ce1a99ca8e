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
use crate::patterns::{OverlapIndex, PatternIndex};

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

/// One process's statements, in runs of one schema. The summary caches it between checks.
#[derive(Debug)]
pub(crate) struct SchemaRuns(Vec<(Option<u64>, Range<u32>)>);

impl SchemaRuns {
    fn of(items: &[EntrySummary], activity: Activity) -> Self {
        let schema = |item: &EntrySummary| activity.name(item).schema_key();
        let runs = items.chunk_by(|a, b| schema(a) == schema(b)).scan(0, |end, run| {
            let start = std::mem::replace(end, *end + run.len() as u32);
            Some((schema(&run[0]), start..*end))
        });
        Self(runs.collect())
    }
}

/// The caller's number for one of the processes in an index.
type Member = u32;

#[derive(Debug)]
pub(crate) struct Index {
    activity: Activity,
    /// By the schema's hash. The key `None` holds the names whose schema is a wildcard or missing.
    buckets: FxHashMap<Option<u64>, SchemaBucket>,
}

/// The statements of one schema.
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
    overlaps: OverlapIndex,
}

const NO_SLOT: u32 = u32::MAX;

impl Index {
    /// Each member is a number that the caller chooses, with the process that it stands for.
    pub fn new<'a>(
        members: impl IntoIterator<Item = (Member, &'a ProcessSummary)>,
        activity: Activity,
    ) -> Self {
        let mut buckets = FxHashMap::<_, SchemaBucket>::default();
        for (member, summary) in members {
            let runs = &summary.schema_runs[activity as usize];
            for (schema, run) in &runs.get_or_init(|| SchemaRuns::of(&summary.items, activity)).0 {
                buckets.entry(*schema).or_default().runs.push((member, run.clone()));
            }
        }
        Self { activity, buckets }
    }

    /// Visits the statements that may share a table with `name`, whatever their containers. The
    /// index borrows no process, so `summary_of` must give back those that it was built from.
    #[inline]
    pub fn each<'a, B>(
        &self,
        summary_of: impl Fn(Member) -> &'a ProcessSummary,
        name: &TableKey,
        mut visit: impl FnMut(Member, &'a EntrySummary) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let entry = |member, item: u32| &summary_of(member).items[item as usize];
        let name_of = |member, item| self.activity.name(entry(member, item));
        let mut search = |bucket: &SchemaBucket| {
            bucket.candidates(name_of, name, |(member, item)| {
                match name_of(member, item).overlaps_in_schema(name) {
                    true => visit(member, entry(member, item)),
                    false => ControlFlow::Continue(()),
                }
            })
        };
        match name.schema_key() {
            None => self.buckets.values().try_for_each(search),
            schema => {
                self.buckets.get(&schema).into_iter().try_for_each(&mut search)?;
                self.buckets.get(&None).into_iter().try_for_each(search)
            }
        }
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
        name: &TableKey,
        mut visit: impl FnMut((Member, u32)) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // Most writers have one wildcard for a schema, and then an index would only cost time.
        let is_single = matches!(&self.runs[..], [(_, items)] if items.len() == 1);
        if is_single || name.table.is_star() {
            return self.items().try_for_each(visit);
        }
        let index = self.index.get_or_init(|| self.build_index(name_of));
        let mut visit = |slot: usize| visit((index.slots[slot].0, index.slots[slot].1));
        if !name.table.is_exact() {
            let names = index.slots.iter().map(|&(member, item, _)| &name_of(member, item).table);
            return index.overlaps.candidates(names, &name.table).try_for_each(visit);
        }
        let mut slot = index.exact.get(&name.key).copied().unwrap_or(NO_SLOT);
        while slot != NO_SLOT {
            visit(slot as usize)?;
            slot = index.slots[slot as usize].2;
        }
        index.wildcards.candidates_for(None, &name.table).try_for_each(visit)
    }
}

fn without_schema(table: &Name) -> Pattern {
    Pattern { container: None, schema: None, table: table.clone() }
}
