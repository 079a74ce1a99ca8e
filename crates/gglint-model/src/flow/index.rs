//! Finds the statements that may share a table with a name, among any number of processes.
//!
//! Each schema is indexed when it is first asked for, so that a keystroke pays only for the
//! schemas of the edited file.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use gglint_names::{Name, Pattern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Item, Named, ProcessId, Stage, Summaries};
use crate::patterns::{OverlapIndex, PatternIndex};

/// Which name of which processes' statements an index holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What an Extract or a pump puts in a trail.
    Writes,
    /// What a pump or a Replicat takes from one.
    Reads,
    /// What an Extract takes from a database.
    Captures,
    /// What a Replicat changes in one.
    Applies,
}

impl Role {
    pub(super) const ALL: [Self; 4] = [Self::Writes, Self::Reads, Self::Captures, Self::Applies];
    pub(super) const COUNT: usize = Self::ALL.len();

    pub(super) fn includes(self, stage: Stage) -> bool {
        match self {
            Self::Writes => stage != Stage::Apply,
            Self::Reads => stage != Stage::Capture,
            Self::Captures => matches!(stage, Stage::Capture | Stage::CaptureOrPump),
            Self::Applies => stage == Stage::Apply,
        }
    }

    #[inline]
    pub(super) fn name(self, item: &Item) -> &Named {
        if matches!(self, Self::Reads | Self::Captures) { &item.source } else { item.output() }
    }
}

/// One process's statements, in runs of one schema. It lasts as long as the summary.
#[derive(Debug)]
pub(super) struct Listing(Vec<(Option<u64>, Range<u32>)>);

impl Listing {
    fn of(items: &[Item], role: Role) -> Self {
        let schema = |item: &Item| role.name(item).schema_key();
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
    pub item: &'a Item,
}

pub(super) struct Index<'a> {
    role: Role,
    processes: &'a Summaries<'a>,
    /// Under `None` stand the names that may be in any schema.
    shelves: FxHashMap<Option<u64>, Shelf>,
}

/// The statements of one schema.
#[derive(Default)]
struct Shelf {
    /// Each process, with some of its items.
    runs: SmallVec<[(ProcessId, Range<u32>); 2]>,
    filed: OnceLock<Box<Filed>>,
}

#[derive(Default)]
struct Filed {
    /// The process, the item, and the next slot with the same exact name.
    slots: Vec<(ProcessId, u32, u32)>,
    exact: FxHashMap<u64, u32>,
    wildcards: PatternIndex,
    overlaps: OverlapIndex,
}

const NO_SLOT: u32 = u32::MAX;

impl Shelf {
    fn items(&self) -> impl Iterator<Item = (ProcessId, u32)> {
        self.runs.iter().flat_map(|(process, items)| items.clone().map(|item| (*process, item)))
    }
}

impl<'a> Index<'a> {
    pub fn new(
        processes: &'a Summaries<'a>,
        members: impl Iterator<Item = ProcessId>,
        role: Role,
    ) -> Self {
        let mut shelves = FxHashMap::<_, Shelf>::default();
        for process in members {
            let summary = processes[process];
            let listing = &summary.listings[role as usize];
            for (schema, run) in &listing.get_or_init(|| Listing::of(&summary.items, role)).0 {
                shelves.entry(*schema).or_default().runs.push((process, run.clone()));
            }
        }
        Self { role, processes, shelves }
    }

    /// Visits the statements that may share a table with `name`, whatever their containers.
    #[inline]
    pub fn each<B>(
        &self,
        name: &Named,
        mut visit: impl FnMut(Hit<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut search = |shelf: &Shelf| {
            self.candidates(shelf, name, |(process, item)| {
                let hit = self.hit(process, item);
                let overlaps = self.role.name(hit.item).overlaps_in_schema(name);
                if overlaps { visit(hit) } else { ControlFlow::Continue(()) }
            })
        };
        match name.schema_key() {
            None => self.shelves.values().try_for_each(search),
            schema => {
                self.shelves.get(&schema).into_iter().try_for_each(&mut search)?;
                self.shelves.get(&None).into_iter().try_for_each(search)
            }
        }
    }

    #[inline]
    fn hit(&self, process: ProcessId, item: u32) -> Hit<'a> {
        Hit { process, item: &self.processes[process].items[item as usize] }
    }

    fn name(&self, process: ProcessId, item: u32) -> &'a Named {
        self.role.name(self.hit(process, item).item)
    }

    fn file(&self, shelf: &Shelf) -> Box<Filed> {
        let mut filed = Box::<Filed>::default();
        let count = shelf.runs.iter().map(|(_, items)| items.len()).sum();
        filed.slots.reserve_exact(count);
        filed.exact.reserve(count);
        for (slot, (process, item)) in (0..).zip(shelf.items()) {
            let name = self.name(process, item);
            let next = if name.table.is_exact() {
                filed.exact.insert(name.key, slot)
            } else {
                filed.wildcards.insert(&alone(&name.table), slot as usize);
                None
            };
            filed.slots.push((process, item, next.unwrap_or(NO_SLOT)));
        }
        filed
    }

    #[inline]
    fn candidates<B>(
        &self,
        shelf: &Shelf,
        name: &Named,
        mut visit: impl FnMut((ProcessId, u32)) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if name.table.is_star() {
            return shelf.items().try_for_each(visit);
        }
        let filed = shelf.filed.get_or_init(|| self.file(shelf));
        let mut visit = |slot: usize| visit((filed.slots[slot].0, filed.slots[slot].1));
        if !name.table.is_exact() {
            let names =
                filed.slots.iter().map(|&(process, item, _)| &self.name(process, item).table);
            return filed.overlaps.candidates(names, &name.table).try_for_each(visit);
        }
        let mut slot = filed.exact.get(&name.key).copied().unwrap_or(NO_SLOT);
        while slot != NO_SLOT {
            visit(slot as usize)?;
            slot = filed.slots[slot as usize].2;
        }
        filed.wildcards.candidates_for(None, &name.table).try_for_each(visit)
    }
}

fn alone(table: &Name) -> Pattern {
    Pattern { container: None, schema: None, table: table.clone() }
}
