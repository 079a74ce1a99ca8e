//! Finds the statements that may share a table with a name, among any number of processes.
//!
//! Each schema is indexed when it is first asked for, so that a keystroke pays only for the
//! schemas of the edited file.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use gglint_names::{Name, Pattern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{EntrySummary, ProcessId, Summaries, TableKey};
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
    pub(super) const ALL: [Self; 4] = [Self::Writes, Self::Reads, Self::Captures, Self::Applies];
    pub(super) const COUNT: usize = Self::ALL.len();

    #[inline]
    pub(super) fn name(self, item: &EntrySummary) -> &TableKey {
        if matches!(self, Self::Reads | Self::Captures) { &item.source } else { item.output() }
    }
}

/// One process's statements, in runs of one schema. The summary caches it between checks.
#[derive(Debug)]
pub(super) struct SchemaRuns(Vec<(Option<u64>, Range<u32>)>);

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

/// A statement, and the position of its process.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub process: ProcessId,
    pub item: &'a EntrySummary,
}

pub(super) struct Index<'a> {
    activity: Activity,
    processes: &'a Summaries<'a>,
    /// By the schema's hash. The key `None` holds the names whose schema is a wildcard or missing.
    buckets: FxHashMap<Option<u64>, SchemaBucket>,
}

/// The statements of one schema.
#[derive(Default)]
struct SchemaBucket {
    /// Each process, with some of its items.
    runs: SmallVec<[(ProcessId, Range<u32>); 2]>,
    index: OnceLock<Box<BucketIndex>>,
}

#[derive(Default)]
struct BucketIndex {
    /// The process, the item, and the next slot with the same exact name.
    slots: Vec<(ProcessId, u32, u32)>,
    exact: FxHashMap<u64, u32>,
    wildcards: PatternIndex,
    overlaps: OverlapIndex,
}

const NO_SLOT: u32 = u32::MAX;

impl SchemaBucket {
    fn items(&self) -> impl Iterator<Item = (ProcessId, u32)> {
        self.runs.iter().flat_map(|(process, items)| items.clone().map(|item| (*process, item)))
    }
}

impl<'a> Index<'a> {
    pub fn new(
        processes: &'a Summaries<'a>,
        members: impl Iterator<Item = ProcessId>,
        activity: Activity,
    ) -> Self {
        let mut buckets = FxHashMap::<_, SchemaBucket>::default();
        for process in members {
            let summary = processes[process];
            let runs = &summary.schema_runs[activity as usize];
            for (schema, run) in &runs.get_or_init(|| SchemaRuns::of(&summary.items, activity)).0 {
                buckets.entry(*schema).or_default().runs.push((process, run.clone()));
            }
        }
        Self { activity, processes, buckets }
    }

    /// Visits the statements that may share a table with `name`, whatever their containers.
    #[inline]
    pub fn each<B>(
        &self,
        name: &TableKey,
        mut visit: impl FnMut(Hit<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut search = |bucket: &SchemaBucket| {
            self.candidates(bucket, name, |(process, item)| {
                let hit = self.hit(process, item);
                let overlaps = self.activity.name(hit.item).overlaps_in_schema(name);
                if overlaps { visit(hit) } else { ControlFlow::Continue(()) }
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

    #[inline]
    fn hit(&self, process: ProcessId, item: u32) -> Hit<'a> {
        Hit { process, item: &self.processes[process].items[item as usize] }
    }

    fn name(&self, process: ProcessId, item: u32) -> &'a TableKey {
        self.activity.name(self.hit(process, item).item)
    }

    fn index_bucket(&self, bucket: &SchemaBucket) -> Box<BucketIndex> {
        let mut index = Box::<BucketIndex>::default();
        let count = bucket.runs.iter().map(|(_, items)| items.len()).sum();
        index.slots.reserve_exact(count);
        index.exact.reserve(count);
        for (slot, (process, item)) in (0..).zip(bucket.items()) {
            let name = self.name(process, item);
            let next = if name.table.is_exact() {
                index.exact.insert(name.key, slot)
            } else {
                index.wildcards.insert(&without_schema(&name.table), slot as usize);
                None
            };
            index.slots.push((process, item, next.unwrap_or(NO_SLOT)));
        }
        index
    }

    #[inline]
    fn candidates<B>(
        &self,
        bucket: &SchemaBucket,
        name: &TableKey,
        mut visit: impl FnMut((ProcessId, u32)) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if name.table.is_star() {
            return bucket.items().try_for_each(visit);
        }
        let index = bucket.index.get_or_init(|| self.index_bucket(bucket));
        let mut visit = |slot: usize| visit((index.slots[slot].0, index.slots[slot].1));
        if !name.table.is_exact() {
            let names =
                index.slots.iter().map(|&(process, item, _)| &self.name(process, item).table);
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
