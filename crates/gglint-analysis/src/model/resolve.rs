//! Joins the entries to table definitions, and expands wildcards where tables are known.

use std::ops::Range;
use std::sync::Arc;

use gglint_names::{Database, Name, Pattern, Text};
use gglint_tables::{Side, Table, TableId};
use rustc_hash::FxHashSet;

use super::earlier::{Counterparts, Earlier, stamps};
use super::quiet::Quiet;
use super::{Definitions, Fate, MapEntry, Process, SchemaBindings};
use crate::parallel::{self, SHARE};

#[derive(Debug)]
pub(super) struct Resolution {
    /// In statement order.
    pub resolved: Vec<Resolved>,
    /// Where each entry's part of `resolved` starts, and where the last one ends.
    starts: Vec<u32>,
    /// Those that select some known table, in order.
    pub wildcards: Vec<Wildcard>,
    pub stamps: Vec<u64>,
}

/// One table of an entry, or the entry as a whole if none of its tables is known.
#[derive(Debug)]
pub(super) struct Resolved {
    pub entry: usize,
    /// The table that a wildcard expanded to.
    pub expanded: Option<Arc<Pattern>>,
    /// By side.
    pub ids: [Option<TableId>; 2],
    pub is_certain: bool,
    pub quiet: Quiet,
}

#[derive(Debug)]
pub(super) struct Wildcard {
    pub entry: usize,
    /// Whether the definitions list every table that it selects.
    pub is_listed: bool,
    tables: Vec<Selected>,
}

/// A table that a wildcard selects, even if an exclude or an earlier entry takes it.
#[derive(Clone, Copy, Debug)]
struct Selected {
    /// The definition that shows the table to exist.
    shown_by: (Side, TableId),
    target: Option<TableId>,
    database: Database,
    outcome: Outcome,
}

#[derive(Clone, Copy, Debug)]
enum Outcome {
    /// With its position in the wildcard's part of [`Resolution::resolved`].
    Mapped(u32),
    /// By the entry at this position.
    Taken(u32),
    /// An exclude removes it, or it is yet to be settled.
    Other,
}

impl Resolution {
    pub fn of(
        process: &Process,
        definitions: &Definitions,
        bindings: &SchemaBindings,
        earlier: Option<&Earlier>,
    ) -> Self {
        let stamps = stamps(process);
        let earlier = earlier.and_then(|it| it.beside(process, &stamps, definitions, bindings));
        let resolver = Resolver { process, definitions, bindings, earlier };
        let hidden = std::cell::LazyCell::new(|| hidden_claims(process));
        let count = process.entries.len();
        let (mut resolved, mut starts, mut wildcards) =
            (Vec::with_capacity(count), Vec::with_capacity(count + 1), Vec::new());
        for (position, found) in resolver.find_all().into_iter().enumerate() {
            starts.push(resolved.len() as u32);
            match found {
                Found::Nothing => {}
                Found::One(one) => resolved.push(one),
                Found::Many(mut wildcard) => {
                    // Unknown text may hold an exclude, or an earlier statement for any table.
                    let source = &process.entries[position].source;
                    let is_certain =
                        process.gaps.is_empty() && !hidden.iter().any(|it| it.may_overlap(source));
                    resolver.settle(&mut wildcard, is_certain, &mut resolved);
                    // Only the model after an edit reads them.
                    if stamps.is_empty() {
                        wildcard.tables = Vec::new();
                    }
                    wildcards.push(wildcard);
                }
            }
        }
        starts.push(resolved.len() as u32);
        resolved.shrink_to_fit();
        Self { resolved, starts, wildcards, stamps }
    }

    #[inline]
    pub fn of_entry(&self, entry: usize) -> &[Resolved] {
        &self.resolved[self.positions(entry..entry + 1)]
    }

    #[inline]
    pub fn positions(&self, entries: Range<usize>) -> Range<usize> {
        self.starts[entries.start] as usize..self.starts[entries.end] as usize
    }

    pub fn wildcard(&self, entry: usize) -> Option<&Wildcard> {
        Some(&self.wildcards[self.wildcards.binary_search_by_key(&entry, |it| it.entry).ok()?])
    }
}

/// The entries and excludes whose tables a placeholder hides.
fn hidden_claims(process: &Process) -> Vec<&Pattern> {
    let entries = process.entries.iter().map(|entry| &entry.source);
    let excludes = process.excludes().iter().map(|exclude| &exclude.pattern);
    entries.chain(excludes).filter(|pattern| pattern.has_unknown()).collect()
}

struct Resolver<'a> {
    process: &'a Process,
    definitions: &'a Definitions,
    bindings: &'a SchemaBindings,
    earlier: Option<Counterparts<'a>>,
}

/// The tables that an entry names.
enum Found {
    Nothing,
    One(Resolved),
    Many(Wildcard),
}

impl Resolver<'_> {
    fn find_all(&self) -> Vec<Found> {
        let (entries, mut missing) = (&self.process.entries, Vec::new());
        let known = (0..entries.len()).map(|position| match entries[position].is_live() {
            true => self.known(position).unwrap_or_else(|| {
                missing.push(position);
                Found::Nothing
            }),
            false => Found::Nothing,
        });
        let mut all: Vec<_> = known.collect();
        let found = parallel::map(&missing, SHARE, |&at| self.find_anew(at, &entries[at]));
        missing.into_iter().zip(found).for_each(|(position, found)| all[position] = found);
        all
    }

    /// What needs no search.
    fn known(&self, position: usize) -> Option<Found> {
        if self.definitions.source.is_empty() && self.definitions.target.is_empty() {
            return Some(Found::One(Resolved::whole(position, [None; 2], Quiet::default())));
        }
        let before = self.earlier.as_ref()?.of(position)?;
        Some(match (before.resolved, before.wildcard) {
            (_, Some(&Wildcard { is_listed, ref tables, .. })) => {
                Found::Many(Wildcard { entry: position, is_listed, tables: tables.clone() })
            }
            ([one], None) => Found::One(Resolved::whole(position, one.ids, before.quiet(one))),
            _ => return None,
        })
    }

    fn find_anew(&self, position: usize, entry: &MapEntry) -> Found {
        let wildcard = entry.source.has_wildcard().then(|| self.expand(position, entry)).flatten();
        wildcard.map(Found::Many).unwrap_or_else(|| {
            let source = self.find(Side::Source, &entry.source);
            let ids = [source, self.find_target(entry, &entry.source)];
            Found::One(Resolved::whole(position, ids, Quiet::default()))
        })
    }

    /// `None` if no table of the wildcard is known.
    fn expand(&self, position: usize, entry: &MapEntry) -> Option<Wildcard> {
        let sources = &*self.definitions.source;
        let ids: Vec<_> = self.matching(Side::Source, &entry.source).collect();
        let mut tables = parallel::map(&ids, SHARE, |&id| self.select(entry, Side::Source, id));
        let is_listed = (!tables.is_empty() && sources.lists_schema(&entry.source))
            || self.add_from_target(entry, &mut tables);
        (!tables.is_empty()).then_some(Wildcard { entry: position, is_listed, tables })
    }

    fn select(&self, entry: &MapEntry, side: Side, id: TableId) -> Selected {
        let target = entry
            .target
            .as_ref()
            .and_then(|_| self.find_target(entry, &self.source_name(entry, side, id)));
        Selected {
            shown_by: (side, id),
            target,
            database: self.definitions.side(side).get(id).database,
            outcome: Outcome::Other,
        }
    }

    /// The source that a wildcard has for a table on either side.
    fn source_name(&self, entry: &MapEntry, side: Side, id: TableId) -> Pattern {
        let mut name = narrowed(&entry.source, self.definitions.side(side).get(id));
        if side == Side::Target {
            name.container.clone_from(&entry.source.container);
        }
        name
    }

    /// Adds the tables that no exclude and no earlier entry takes from the wildcard.
    fn settle(&self, wildcard: &mut Wildcard, is_certain: bool, resolved: &mut Vec<Resolved>) {
        let (position, start) = (wildcard.entry, resolved.len());
        let entry = &self.process.entries[position];
        let before = self.earlier.as_ref().and_then(|it| it.of(position));
        let still_taken = |table: &Selected| match table.outcome {
            Outcome::Taken(winner) => {
                self.earlier.as_ref()?.position_now(winner).filter(|&winner| {
                    self.process.shadows(&self.process.entries[winner as usize], entry)
                })
            }
            _ => None,
        };
        let mut open = Vec::new();
        for table in &mut wildcard.tables {
            match still_taken(table) {
                Some(winner) => table.outcome = Outcome::Taken(winner),
                None => open.push(table),
            }
        }
        let fates = parallel::map(&open, SHARE, |table| {
            let (side, id) = table.shown_by;
            let was = match (table.outcome, &before) {
                (Outcome::Mapped(at), Some(before)) => {
                    Some((before, &before.resolved[at as usize]))
                }
                _ => None,
            };
            let name = was.and_then(|(_, was)| was.expanded.clone());
            let name = name.unwrap_or_else(|| Arc::new(self.source_name(entry, side, id)));
            match self.process.fate_for(position, &name, table.database) {
                Fate::Shadowed(winner) => Err(Outcome::Taken(winner as u32)),
                Fate::Excluded(_) => Err(Outcome::Other),
                Fate::Applies | Fate::Repeats(_) => Ok(Resolved {
                    entry: position,
                    expanded: Some(name),
                    ids: [(side == Side::Source).then_some(id), table.target],
                    is_certain,
                    quiet: was
                        .filter(|(_, was)| was.is_certain == is_certain)
                        .map(|(before, was)| before.quiet(was))
                        .unwrap_or_default(),
                }),
            }
        });
        for (table, fate) in open.into_iter().zip(fates) {
            let at = (resolved.len() - start) as u32;
            table.outcome = fate.map(|it| resolved.push(it)).err().unwrap_or(Outcome::Mapped(at));
        }
    }

    /// Where a target takes its source's name, the target's tables show the source's. Gives
    /// whether they are all listed.
    fn add_from_target(&self, entry: &MapEntry, tables: &mut Vec<Selected>) -> bool {
        let keeps_name = |target: &&Pattern| {
            let is_fixed = entry.source.schema.as_ref().is_none_or(Name::is_exact);
            target.table.is_star()
                && (is_fixed || target.schema.as_ref().is_some_and(Name::is_star))
        };
        let Some(target) = entry.target.as_ref().filter(keeps_name) else { return false };
        let (target, targets) = (target.receiving(&entry.source), &*self.definitions.target);
        let found: FxHashSet<_> = tables.iter().filter_map(|table| table.target).collect();
        let others = self.matching(Side::Target, &target).filter(|id| !found.contains(id));
        tables.extend(others.map(|id| self.select(entry, Side::Target, id)));
        targets.lists_schema(&target)
    }

    fn matching(&self, side: Side, pattern: &Pattern) -> impl Iterator<Item = TableId> {
        let set = self.definitions.side(side);
        set.matching(pattern).filter(move |&id| {
            let table = set.get(id);
            table.name.schema.is_some()
                || self.bindings.serves(table, side, pattern.schema.as_ref())
        })
    }

    /// The definition of one table. A name that fits several, as in two containers, has none.
    fn find(&self, side: Side, name: &Pattern) -> Option<TableId> {
        let set = self.definitions.side(side);
        if set.is_empty()
            || !name.table.is_exact()
            || name.schema.as_ref().is_some_and(|it| !it.is_exact())
        {
            return None;
        }
        let parts = |id| {
            let Table { name, format, .. } = set.get(id);
            (std::cmp::Reverse(*format), name.schema.is_some(), name.container.is_some())
        };
        let mut matching = self.matching(side, name);
        let (mut best, mut is_tied) = (matching.next()?, false);
        for id in matching {
            is_tied = parts(id) == parts(best) || (is_tied && parts(id) < parts(best));
            best = if parts(id) > parts(best) { id } else { best };
        }
        (!is_tied).then_some(best)
    }

    fn find_target(&self, entry: &MapEntry, source: &Pattern) -> Option<TableId> {
        let target = entry.target.as_ref().filter(|_| !self.definitions.target.is_empty())?;
        if target.has_wildcard() {
            self.find(Side::Target, &target.receiving(source))
        } else {
            self.find(Side::Target, target)
        }
    }
}

/// A wildcard with its open parts filled in from a table that it selects.
pub(crate) fn narrowed(wildcard: &Pattern, table: &Table) -> Pattern {
    let stored = |text: &Text| Name::stored(text, table.database);
    let fill = |own: &Option<Name>, found: &Option<Text>| match (own, found) {
        (Some(own), Some(found)) if !own.is_exact() => Some(stored(found)),
        _ => own.clone(),
    };
    Pattern {
        container: fill(&wildcard.container, &table.name.container),
        schema: fill(&wildcard.schema, &table.name.schema),
        table: stored(&table.name.table),
    }
}

impl Resolved {
    fn whole(entry: usize, ids: [Option<TableId>; 2], quiet: Quiet) -> Self {
        Self { entry, expanded: None, ids, is_certain: true, quiet }
    }
}
