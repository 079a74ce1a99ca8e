//! Finds the statements that may share a table with a name, among any number of processes.
//!
//! Each schema is indexed when it is first asked for, so that a keystroke pays only for the
//! schemas of the edited file.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use gglint_names::{Name, NameKind, Pattern, upper};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Item, Named, Stage, Summary};
use crate::model::PatternIndex;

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

/// One process's statements, by schema. It lasts as long as the summary.
#[derive(Debug)]
pub(super) struct Listing(Vec<(Option<u64>, Vec<Listed>)>);

#[derive(Clone, Copy, Debug)]
struct Listed {
    key: u64,
    item: u32,
    is_exact: bool,
}

impl Listing {
    fn of(items: &[Item], role: Role) -> Self {
        let mut schemas = FxHashMap::<_, Vec<_>>::default();
        for (item, name) in (0..).zip(items.iter().map(|item| role.name(item))) {
            let listed = Listed { key: name.key, item, is_exact: name.table.is_exact() };
            schemas.entry(name.schema_key()).or_default().push(listed);
        }
        Self(schemas.into_iter().collect())
    }
}

/// A statement, and the position of its process.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub process: usize,
    pub item: &'a Item,
}

pub(super) struct Index<'a> {
    role: Role,
    processes: &'a [&'a Summary],
    /// Under `None` stand the names that may be in any schema.
    shelves: FxHashMap<Option<u64>, Shelf<'a>>,
}

/// The statements of one schema.
#[derive(Default)]
struct Shelf<'a> {
    lists: SmallVec<[(usize, &'a [Listed]); 2]>,
    filed: OnceLock<Box<Filed>>,
}

type End = SmallVec<[u8; 24]>;

#[derive(Default)]
struct Filed {
    /// The process, the item, and the next slot with the same exact name.
    slots: Vec<(u32, u32, u32)>,
    exact: FxHashMap<u64, u32>,
    wildcards: Option<PatternIndex>,
    /// In the order of the names' fixed heads, and of their reversed tails.
    sorted: [OnceLock<Sorted>; 2],
}

struct Sorted {
    ends: Vec<(End, u32)>,
    /// The lengths of the ends of wildcards.
    lengths: BTreeSet<usize>,
}

const NO_SLOT: u32 = u32::MAX;

impl<'a> Index<'a> {
    /// `members` are positions in `processes`.
    pub fn new(
        processes: &'a [&'a Summary],
        members: impl Iterator<Item = usize>,
        role: Role,
    ) -> Self {
        let mut shelves = FxHashMap::<_, Shelf>::default();
        for process in members {
            let summary = processes[process];
            let listing = &summary.listings[role as usize];
            for (schema, list) in &listing.get_or_init(|| Listing::of(&summary.items, role)).0 {
                shelves.entry(*schema).or_default().lists.push((process, list));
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
        let mut search = |shelf: &Shelf<'a>| {
            let filed = shelf.filed.get_or_init(|| self.file(shelf));
            self.candidates(filed, name, |slot| {
                let hit = self.hit(filed, slot);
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
    fn hit(&self, filed: &Filed, slot: u32) -> Hit<'a> {
        let (process, item, _) = filed.slots[slot as usize];
        let process = process as usize;
        Hit { process, item: &self.processes[process].items[item as usize] }
    }

    fn file(&self, shelf: &Shelf) -> Box<Filed> {
        let mut filed = Box::<Filed>::default();
        let count = shelf.lists.iter().map(|(_, list)| list.len()).sum();
        filed.slots.reserve_exact(count);
        filed.exact.reserve(count);
        for &(process, list) in &shelf.lists {
            for &Listed { key, item, is_exact } in list {
                let slot = filed.slots.len() as u32;
                let next = if is_exact { filed.exact.insert(key, slot) } else { None };
                filed.slots.push((process as u32, item, next.unwrap_or(NO_SLOT)));
                if !is_exact {
                    let table = alone(&self.role.name(self.hit(&filed, slot).item).table);
                    filed.wildcards.get_or_insert_default().insert(&table, slot as usize);
                }
            }
        }
        filed
    }

    #[inline]
    fn candidates<B>(
        &self,
        filed: &Filed,
        name: &Named,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if !name.table.is_exact() {
            return self.wildcard_candidates(filed, &name.table, &mut visit);
        }
        let mut slot = filed.exact.get(&name.key).copied().unwrap_or(NO_SLOT);
        while slot != NO_SLOT {
            visit(slot)?;
            slot = filed.slots[slot as usize].2;
        }
        let Some(wildcards) = &filed.wildcards else { return ControlFlow::Continue(()) };
        wildcards.candidates_for(None, &name.table).try_for_each(|slot| visit(slot as u32))
    }

    /// Two names can share a table only if the fixed end of one begins the other's.
    fn wildcard_candidates<B>(
        &self,
        filed: &Filed,
        wildcard: &Name,
        visit: &mut dyn FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let slots = 0..filed.slots.len() as u32;
        let ends = [false, true].map(|is_tail| fixed_end(wildcard, is_tail));
        let is_tail = ends[1].len() > ends[0].len();
        let end = &ends[usize::from(is_tail)][..];
        if end.is_empty() {
            return slots.into_iter().try_for_each(visit);
        }
        let Sorted { ends, lengths } = filed.sorted[usize::from(is_tail)].get_or_init(|| {
            let table = |slot| &self.role.name(self.hit(filed, slot).item).table;
            let mut ends: Vec<_> = slots.map(|it| (fixed_end(table(it), is_tail), it)).collect();
            ends.sort_unstable_by(|a, b| a.0[..].cmp(&b.0[..]));
            let wildcards = ends.iter().filter(|(_, slot)| !table(*slot).is_exact());
            Sorted { lengths: wildcards.map(|(end, _)| end.len()).collect(), ends }
        });
        [&end.len()].into_iter().chain(lengths.range(..end.len())).try_for_each(|&length| {
            let start = &end[..length];
            let rest = &ends[ends.partition_point(|(other, _)| other[..] < *start)..];
            let found = rest.iter().take_while(|(other, _)| {
                if length == end.len() { other.starts_with(end) } else { other[..] == *start }
            });
            found.map(|&(_, slot)| slot).try_for_each(&mut *visit)
        })
    }
}

fn alone(table: &Name) -> Pattern {
    Pattern { container: None, schema: None, table: table.clone() }
}

/// The text before the first wildcard, or backwards after the last.
fn fixed_end(name: &Name, is_tail: bool) -> End {
    let text = upper(&name.text);
    let is_fixed = |byte: &u8| match name.kind {
        NameKind::Exact => true,
        NameKind::Wildcard => !matches!(byte, b'*' | b'?'),
        NameKind::Unknown => false,
    };
    match is_tail {
        true => text.bytes().rev().take_while(is_fixed).collect(),
        false => text.bytes().take_while(is_fixed).collect(),
    }
}
