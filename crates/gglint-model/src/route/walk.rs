//! Follows each table forward along the pairings, to a Replicat or to what stops it.

use gglint_names::{Case, Name, Pattern};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::leg::{Leg, Stage, narrowed, source_of};
use super::{ListedRoute, RouteFinder, Stop, StopReason};
use crate::flow::{Among, Edge, ProcessId};
use crate::process::{EntryId, Fate, Role};
use crate::summary::{Activity, ProcessSummary, TableKey, hash};
use crate::upstream::{Origin, Step, Supply};

/// The legs so far, each with its process.
type Chain<'a> = SmallVec<[(ProcessId, Leg<'a>); 3]>;

/// A search through one environment. It remembers where it has been, so that no second route
/// starts in the middle of an earlier one.
#[derive(Clone)]
pub(super) struct Walk<'f, 'a> {
    finder: &'f RouteFinder<'f, 'a>,
    found: Vec<ListedRoute<'a>>,
    /// The statements that lie on a route.
    reached: FxHashSet<(ProcessId, EntryId)>,
    /// For the wildcards among them, a hash of the statement and each table that passes it.
    reached_tables: FxHashSet<u64>,
    /// The [`name_hash`] of each name whose route ends at an Extract's own exclude.
    uncaptured: FxHashSet<(ProcessId, u64)>,
}

impl<'f, 'a> Walk<'f, 'a> {
    pub fn new(finder: &'f RouteFinder<'f, 'a>) -> Self {
        let (reached, reached_tables, uncaptured) = Default::default();
        Self { finder, found: Vec::new(), reached, reached_tables, uncaptured }
    }

    /// The routes that start at a capture, or at a reader's statement that no route has led to.
    pub fn routes_from(&mut self, process: ProcessId, leg: Leg<'a>) -> Vec<ListedRoute<'a>> {
        let is_reached = self.reached.contains(&(process, leg.position))
            && table_hash(process, &leg).is_none_or(|it| self.reached_tables.contains(&it));
        if is_reached || !leg.carries_changes() {
            return Vec::new();
        }
        let captures = leg.mapping().is_captured() && leg.model.upstream.hops.is_empty();
        match leg.fate() {
            Fate::Excluded(_) if captures => self.add_uncaptured(process, leg),
            Fate::Excluded(_) | Fate::Shadowed(_) => {}
            _ if captures => self.follow(&Origin::Captured, &mut smallvec![(process, leg)]),
            _ => match leg.model.upstream.supply(&TableKey::new(leg.source(), None)).origin {
                Origin::Missing { writer, name, .. }
                    if self.has_stopped(process, writer, &name)
                        || (leg.is_supposed() && writer.excludes(&name, None)) => {}
                origin @ Origin::Missing { .. } => {
                    self.follow(&origin, &mut smallvec![(process, leg)])
                }
                Origin::Captured if is_left_empty(&leg) => {}
                _ => self.follow(&Origin::Unknown, &mut smallvec![(process, leg)]),
            },
        }
        std::mem::take(&mut self.found)
    }

    /// Adds the route of tables that an Extract excludes, unless another statement captures them.
    fn add_uncaptured(&mut self, process: ProcessId, leg: Leg<'a>) {
        let stage = self.finder.stage(process);
        let (flows, name) = (self.finder.flows, TableKey::new(leg.source(), None));
        // A busy table is often excluded from one Extract and given to another.
        let is_moved = flows.any(Among::Login(process), Activity::Captures, &name, |hit| {
            let other = flows.processes[hit.process];
            hit.process != process
                && other.is_load == stage.summary.is_load
                && hit.item.source.covers(&name)
                && other.takes(hit.item, &name)
        });
        if !is_moved
            && !takes_all(stage, leg.source())
            && self.uncaptured.insert((process, name_hash(leg.source())))
        {
            let is_certain = stage.summary.is_complete;
            let stop = excluded(stage, &leg).map(|reason| Stop { reason, is_certain });
            self.add(&Origin::Captured, &smallvec![(process, leg)], stop);
        }
    }

    /// Whether a table that `writer` does not pass on to `reader` has a route that stops there.
    fn has_stopped(&self, reader: ProcessId, writer: &ProcessSummary, name: &TableKey) -> bool {
        let flows = self.finder.flows;
        let mut writers = flows.upstream(reader).map(|edge| edge.from);
        writers.find(|&at| std::ptr::eq(&**flows.processes[at], writer)).is_some_and(|writer| {
            let Some(stage) = &self.finder.stages[writer] else { return false };
            let supply = stage.model.upstream.supply(name);
            (supply.may_arrive() && !supply.steps.is_empty())
                || self.uncaptured.contains(&(writer, name_hash(&name.pattern())))
        })
    }

    /// Adds a route for each way in which the chain goes on from its last leg.
    fn follow(&mut self, origin: &Origin<'a>, chain: &mut Chain<'a>) {
        let (finder, &(process, ref leg)) = (self.finder, &chain[chain.len() - 1]);
        if finder.stage(process).summary.is(Role::Apply) {
            return self.add(origin, chain, None);
        }
        let written = leg.output();
        let (mut is_all_taken, mut exclusion, mut wildcards) = (false, None, Vec::new());
        for edge in finder.readers_for(process, &written) {
            let stage = finder.stage(edge.to);
            let legs = self.goes_on(chain, edge).then(|| stage.readers_of(&written));
            for next in legs.into_iter().flatten() {
                if !next.fate().is_live() {
                    exclusion = exclusion.or_else(|| excluded(stage, &next));
                    continue;
                }
                let selected = &stage.model.entries[next.position].source;
                is_all_taken |= written.is_exact() || covers(selected, &written);
                if !written.is_exact() && selected.has_wildcard() {
                    wildcards.push((edge.to, next.position));
                }
                with_narrowed(chain, next.source().clone(), |chain| {
                    chain.push((edge.to, next));
                    self.follow(origin, chain);
                    chain.pop();
                });
            }
        }
        wildcards.dedup();
        self.add_excluded_parts(origin, chain, &wildcards);
        if !is_all_taken {
            let readers: Vec<_> = self.readers(chain).collect();
            let exclusion = (exclusion.filter(|_| written.is_exact()))
                .or_else(|| readers.iter().find_map(|stage| exclusion_of(stage, &written)));
            let reason = exclusion.unwrap_or_else(|| match &readers[..] {
                [] => StopReason::NoReader,
                _ => StopReason::NotTaken(readers.iter().map(|it| it.summary).collect()),
            });
            self.add_stopped(origin, chain, reason);
        }
    }

    /// Whether the pairing's reader gets what the last leg writes, and is not on the chain already.
    fn goes_on(&self, chain: &Chain<'a>, edge: Edge) -> bool {
        let (process, leg) = &chain[chain.len() - 1];
        self.finder.stage(*process).item(leg.position).is_on_trail(edge.trail)
            && chain.iter().all(|(earlier, _)| *earlier != edge.to)
    }

    /// The processes that read what the last leg writes.
    fn readers(&self, chain: &Chain<'a>) -> impl Iterator<Item = &'f Stage<'a>> {
        let edges = self.finder.readers[chain[chain.len() - 1].0].iter();
        edges.filter(|&&edge| self.goes_on(chain, edge)).map(|edge| self.finder.stage(edge.to))
    }

    /// Adds a stopped route for each exclude that cuts tables out of these readers' wildcards.
    fn add_excluded_parts(
        &mut self,
        origin: &Origin<'a>,
        chain: &mut Chain<'a>,
        wildcards: &[(ProcessId, EntryId)],
    ) {
        let mut seen = FxHashSet::default();
        for &(reader, position) in wildcards {
            let stage = self.finder.stage(reader);
            let written = chain[chain.len() - 1].1.output();
            let selected = narrowed(&written, &stage.model.entries[position].source);
            for exclude in stage.excludes_overlapping(&selected) {
                let part = narrowed(&selected, exclude);
                if seen.insert(name_hash(&part))
                    && !self.readers(chain).any(|reader| takes_all(reader, &part))
                    && let Some(reason) = exclusion_of(stage, &part)
                {
                    with_narrowed(chain, part, |chain| self.add_stopped(origin, chain, reason));
                }
            }
        }
    }

    /// A stop is certain if no unknown text and no unpaired reader may take the table.
    fn add_stopped(&mut self, origin: &Origin<'a>, chain: &Chain<'a>, reason: StopReason<'a>) {
        let (process, leg) = &chain[chain.len() - 1];
        let item = self.finder.stage(*process).item(leg.position);
        let is_certain = !matches!(reason, StopReason::NoReader)
            && self.readers(chain).all(|reader| reader.summary.is_complete)
            && !self.finder.flows.may_have_unseen_reader(*process, item)
            && !self.finder.may_be_read_unpaired(*process, &leg.output());
        self.add(origin, chain, Some(Stop { reason, is_certain }));
    }

    fn add(&mut self, origin: &Origin<'a>, chain: &Chain<'a>, stop: Option<Stop<'a>>) {
        for (process, leg) in &chain[1..] {
            self.reached.insert((*process, leg.position));
            self.reached_tables.extend(table_hash(*process, leg));
        }
        let steps = chain[..chain.len() - 1].iter().map(|(process, leg)| {
            let stage = self.finder.stage(*process);
            let entry = stage.item(leg.position);
            let source = TableKey::new(leg.source(), Some(&entry.source));
            Step { process: stage.summary, entry, source }
        });
        let supply = Supply { origin: origin.clone(), steps: steps.collect() };
        let legs = chain.iter().map(|(_, leg)| leg.clone()).collect();
        self.found.push(ListedRoute { legs, supply, stop });
    }
}

/// Whether a wildcard that no route has reached is certain to get no table, because excludes or
/// earlier statements take all that its trail holds. Definitions may list only some of those tables.
fn is_left_empty(leg: &Leg) -> bool {
    leg.source().has_wildcard()
        && leg.model.definitions.source.is_empty()
        && leg.model.upstream.hops.iter().all(|hop| hop.is_certain)
}

/// A hash of a leg that is one table of a wildcard.
fn table_hash(process: ProcessId, leg: &Leg) -> Option<u64> {
    let is_one_of_many = leg.source().is_exact() && !leg.mapping().entry.source.is_exact();
    is_one_of_many.then(|| hash((process, leg.position, name_hash(leg.source()))))
}

/// A hash that is equal for every spelling of a name.
fn name_hash(name: &Pattern) -> u64 {
    hash((
        name.schema.as_ref().map(Name::key),
        name.table.key(),
        name.container.as_ref().map(Name::key),
    ))
}

/// Whether a reader's name selects all of a name in the trail, whatever their containers.
fn covers(wide: &Pattern, name: &Pattern) -> bool {
    let container = wide.container.as_ref().and(name.container.clone().or(wide.container.clone()));
    wide.covers(&Pattern { container, ..name.clone() }, Case::Insensitive)
}

fn takes_all(stage: &Stage, name: &Pattern) -> bool {
    stage.legs_for(name).iter().any(|leg| leg.fate().is_live() && covers(leg.source(), name))
}

/// Narrows the chain to the tables that its last leg writes as `name`, calls `visit`, and restores
/// the chain. There is no call if an exclude or an earlier statement takes those tables from a leg.
fn with_narrowed<'a>(chain: &mut Chain<'a>, mut name: Pattern, visit: impl FnOnce(&mut Chain<'a>)) {
    let mut wider = Vec::new();
    let mut is_live = true;
    for (_, leg) in chain.iter_mut().rev().take_while(|(_, leg)| !leg.source().is_exact()) {
        let target = leg.model.entries[leg.position].target.as_ref();
        name = source_of(leg.source(), target, &name);
        // The earlier legs have already been narrowed to this one.
        if name == *leg.source() {
            break;
        }
        wider.push(std::mem::replace(leg, leg.narrowed_to(&name)));
        is_live &= leg.fate().is_live();
    }
    if is_live {
        visit(chain);
    }
    chain.iter_mut().rev().zip(wider).for_each(|((_, leg), wide)| *leg = wide);
}

fn excluded<'a>(stage: &Stage<'a>, leg: &Leg) -> Option<StopReason<'a>> {
    let span = leg.taken_at().filter(|_| matches!(leg.fate(), Fate::Excluded(_)))?;
    Some(StopReason::Excluded { process: stage.summary, model: stage.model, span })
}

/// The reader's exclude for all of `name`. It shows a choice even where no wildcard needs it.
fn exclusion_of<'a>(stage: &Stage<'a>, name: &Pattern) -> Option<StopReason<'a>> {
    let Stage { model, summary, .. } = *stage;
    let span = model.statement(model.exclude_selecting(name)?.statement).span;
    Some(StopReason::Excluded { process: summary, model, span })
}
