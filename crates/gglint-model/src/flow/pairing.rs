//! Which trail each pump and Replicat reads.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::estate::{Clue, clues_of_same_path, clues_of_writer};
use super::two_way::Reading;
use super::{Among, Flows, Hit, ProcessId};
use crate::process::{Role, TrailId};
use crate::summary::{Activity, EntrySummary, Wanted, trail_prefix};
use crate::upstream::Basis;

/// `to` reads a trail that `from` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub from: ProcessId,
    pub to: ProcessId,
    /// A position in the trails of `from`, if it is known which.
    pub trail: Option<TrailId>,
    pub basis: Basis,
}

/// A process, and a position in its trails.
pub(super) type Source = (ProcessId, Option<TrailId>);

/// A table that more statements than this write cannot show which trail a process reads.
pub const MAX_CANDIDATES: usize = 64;

/// A longer chain of processes is taken for a cycle.
pub(super) const MAX_HOPS: usize = 8;

impl Flows<'_> {
    /// Every pairing, in the order of the readers.
    pub fn edges(&self) -> Vec<Edge> {
        self.processes.keys().flat_map(|to| self.feeds(to)).collect()
    }

    /// The configuration can give a reader several writers.
    fn feeds(&self, to: ProcessId) -> Vec<Edge> {
        match &self.process_links[to].links[..] {
            several @ [_, _, ..] => several.iter().filter_map(|&it| self.configured(it)).collect(),
            _ => Vec::from_iter(self.feed(to)),
        }
    }

    /// What a process reads, if that is one known trail.
    #[inline]
    pub fn feed(&self, to: ProcessId) -> Option<Edge> {
        *self.process_links[to].feed.get_or_init(|| match self.process_links[to].links[..] {
            [] => self.find_feed(to),
            [link] => self.configured(link),
            _ => None,
        })
    }

    /// The pairings that lead to a process, nearest first.
    pub fn upstream(&self, to: ProcessId) -> impl Iterator<Item = Edge> {
        std::iter::successors(self.feed(to), |edge| self.feed(edge.from)).take(MAX_HOPS)
    }

    /// The first known process of the chain that feeds this one.
    pub fn origin(&self, to: ProcessId) -> Option<ProcessId> {
        self.upstream(to).last().map(|edge| edge.from)
    }

    /// The pairings that lead from a process.
    pub fn readers(&self, from: ProcessId) -> &[Edge] {
        self.process_links[from].readers.get_or_init(|| {
            let summary = self.processes[from];
            let mut readers = self.process_links[from].linked.to_vec();
            for (clue, _) in clues_of_writer(summary) {
                readers.extend(self.estate().readers_fed_by(&clue, from, |to| self.feed(to)));
            }
            for item in &summary.items {
                let _ = self.search(Among::Folder(from), Activity::Reads, item.output(), |hit| {
                    readers.extend((readers.last() != Some(&hit.process)).then_some(hit.process));
                    Continue::<(), _>(Wanted::OtherTrails)
                });
            }
            readers.sort_unstable();
            readers.dedup();
            readers
                .into_iter()
                .filter_map(|to| self.feed(to))
                .filter(|it| it.from == from)
                .collect()
        })
    }

    /// One process from each folder that a process's changes may reach, its own folder first.
    pub fn folders_downstream(&self, from: ProcessId) -> &[ProcessId] {
        self.process_links[from].folders_downstream.get_or_init(|| {
            let (mut reached, mut seen) = (vec![from], FxHashSet::from_iter([from]));
            let mut next = 0;
            while let Some(&at) = reached.get(next).filter(|_| self.folders.len() > 1) {
                let readers = self.readers(at).iter().map(|edge| edge.to);
                let readers = readers.chain(self.process_links[at].linked.iter().copied());
                reached.extend(readers.filter(|&to| seen.insert(to)));
                next += 1;
            }
            let mut folders = FxHashSet::default();
            reached.retain(|&at| folders.insert(self.process_links[at].folder));
            reached
        })
    }

    /// Whether the user's files say what the process reads, or that nothing here feeds it.
    pub(super) fn has_stated_feed(&self, to: ProcessId) -> bool {
        match self.process_links[to].links[..] {
            [] => {
                (self.processes[to].reads.is_some() || self.has_tasks)
                    && self.feed(to).is_some_and(|edge| edge.basis != Basis::SharedTables)
            }
            [_] => true,
            _ => false,
        }
    }

    fn configured(&self, link: usize) -> Option<Edge> {
        let super::Link { from, to, ref trail } = self.links[link];
        let from = from?;
        let trails = self.processes[from].trails.iter_enumerated();
        let named = trails.filter(|(_, output)| match (trail, &output.name) {
            (Some(stated), Some(name)) => {
                trail_prefix(stated).eq_ignore_ascii_case(trail_prefix(name))
            }
            _ => true,
        });
        let trail = only(named).map(|(at, _)| at);
        Some(Edge { from, to, trail, basis: Basis::Configured })
    }

    /// Pairing a Replicat asks for the pairing of pumps, but never the reverse, so this cannot
    /// recurse for ever.
    fn find_feed(&self, to: ProcessId) -> Option<Edge> {
        let reader = self.processes[to];
        if reader.is_fragment || !reader.has(Activity::Reads) {
            return None;
        }
        let edge = |basis| move |(from, trail)| Edge { from, to, trail, basis };
        if let Some(load) = self.load_that_starts(to) {
            return load.map(edge(Basis::Task));
        }
        let folder = Among::Folder(to);
        let beside = self.named_beside(to);
        let reading = only(beside.iter()).map(|&own| self.reading(to, own));
        if let Some(Reading::Settled(source)) = reading {
            return Some(edge(Basis::Commands)(source));
        }
        let named_beside = match beside[..] {
            [] => None,
            [source] if !self.is_elsewhere(to, source) => Some(source),
            _ => self.by_tables(to, folder, &|it| beside.contains(&it)),
        };
        let mut elsewhere = self.named_elsewhere(to);
        // Both sites of a two-way pair may use one trail name, so a trail that is sent to the
        // Replicat's host outranks one in its own folder.
        if named_beside.is_some() {
            elsewhere.retain(|&source| reader.is(Role::Apply) && self.is_sent_here(source, to));
        }
        if !elsewhere.is_empty() {
            return self.settle_tie(to, elsewhere).map(edge(Basis::Commands));
        }
        if !beside.is_empty() {
            let is_certain = |_: &Source| !matches!(reading, Some(Reading::Unsettled(_)));
            return named_beside.filter(is_certain).map(edge(Basis::Commands));
        }
        let in_folder = self.by_tables_in_folder(to).and_then(|own| match self.reading(to, own) {
            Reading::Undisputed => Some(own),
            Reading::Settled(source) => Some(source),
            Reading::Unsettled(_) => None,
        });
        // A pump beside an Extract or a Replicat may send the other direction of a two-way pair.
        let reads_arrivals = || {
            let facts = self.folder_facts(to);
            reader.is(Role::Apply)
                || (reader.is(Role::Forward) && !facts.has_captures && !facts.has_replicats)
        };
        let by_host = || match reader.reads.is_none() && reads_arrivals() {
            true => self.settle_tie(to, self.sent_to_host_of(to)),
            false => None,
        };
        in_folder.or_else(by_host).map(edge(Basis::SharedTables))
    }

    /// The trail in a reader's own folder that holds its tables. Its name does not count, because a
    /// distribution path that the project does not show may have given it another.
    pub(super) fn by_tables_in_folder(&self, to: ProcessId) -> Option<Source> {
        self.by_tables(to, Among::Folder(to), &|it| !self.is_sent_away(it))
    }

    /// The trails in a reader's own folder that have the name which it is said to read.
    pub(super) fn named_beside(&self, to: ProcessId) -> Vec<Source> {
        let reader = self.processes[to];
        let Some(reads) = &reader.reads else { return Vec::new() };
        let beside = |clue| {
            let filed = self.estate().writers_below(&clue, reader.folder_path());
            let filed =
                filed.iter().take_while(move |(_, (from, _))| self.in_one_folder(*from, to));
            let sources = filed.map(|&(_, source)| source);
            sources.filter(move |&source| source.0 != to && !self.is_sent_away(source))
        };
        let mut sources: Vec<_> = clues_of_same_path(reads).flat_map(beside).collect();
        sources.sort_unstable();
        sources.dedup();
        if sources.is_empty() {
            sources.extend(beside(Clue::Trail(trail_prefix(reads))));
        }
        sources
    }

    /// Whether the reader changes the database that the source captures, so that a trail of the
    /// same name is likely to be another.
    pub(super) fn is_elsewhere(&self, to: ProcessId, (from, _): Source) -> bool {
        self.processes[to].is(Role::Apply)
            && self.processes[to].shares_login(self.processes[self.origin(from).unwrap_or(from)])
    }

    /// The only trail that holds all the reader's tables. Tables that no trail holds do not count.
    pub(super) fn by_tables(
        &self,
        to: ProcessId,
        among: Among,
        is_allowed: &dyn Fn(Source) -> bool,
    ) -> Option<Source> {
        let reader = self.processes[to];
        let (mut shares, mut counted) = (FxHashMap::<Source, usize>::default(), 0);
        for item in self.equivalent_runs(to).map(|run| &run[0]) {
            let (mut sources, mut hits) = (SmallVec::<[Source; 4]>::new(), 0);
            let searched = self.search(among, Activity::Writes, &item.source, |hit| {
                let source = (hit.process, hit.item.trail);
                hits += usize::from(item.source.is_exact());
                let mut is_settled =
                    sources.contains(&source) || hit.process == to || !is_allowed(source);
                if !is_settled && self.may_feed(hit, to, item) {
                    sources.push(source);
                    is_settled = true;
                }
                match hits.max(sources.len()) > MAX_CANDIDATES {
                    true => Break(()),
                    false if is_settled => Continue(Wanted::OtherTrails),
                    false => Continue(Wanted::All),
                }
            });
            if searched.is_continue() && !sources.is_empty() {
                counted += 1;
                sources.into_iter().for_each(|source| *shares.entry(source).or_default() += 1);
            } else if reader.may_be_pump {
                return None;
            }
        }
        let full = shares.keys().copied().filter(|source| shares[source] == counted);
        if !reader.is(Role::Apply) {
            return only(full);
        }
        // Where a pump passes the tables on, the Replicat reads the pump's trail.
        let feeder = |(pump, _): Source| self.feed(pump).map(|edge| (edge.from, edge.trail));
        let is_fed_by = |pump, (from, trail): Source| {
            feeder(pump).is_some_and(|it| it.0 == from && (it.1.is_none() || it.1 == trail))
        };
        let full: Vec<_> = full.collect();
        let last = full.iter().filter(|&&source| !full.iter().any(|&it| is_fed_by(it, source)));
        let source = *only(last)?;
        match shares.keys().filter(|&&pump| is_fed_by(pump, source)).collect::<Vec<_>>()[..] {
            [] => Some(source),
            [&pump] => Some(pump),
            _ => None,
        }
    }

    /// Whether the reader's statement `item` may read what the statement `hit` writes.
    pub fn may_feed(&self, hit: Hit, to: ProcessId, item: &EntrySummary) -> bool {
        let (writer, reader) = (self.processes[hit.process], self.processes[to]);
        let is_named = hit.process != to
            && hit.item.is_ordinary
            && !writer.is_fragment
            && writer.task.is_none()
            && hit.item.output().container_agrees(&item.source)
            && reader.takes(item, hit.item.output())
            && writer.gives(hit.item, &item.source);
        if !is_named {
            return false;
        }
        if reader.is(Role::Apply) {
            // No Replicat applies changes to the table that they were captured from.
            let capture = self.origin(hit.process).unwrap_or(hit.process);
            let is_echo = reader.shares_login(self.processes[capture])
                && item.output().may_overlap(&hit.item.source);
            return !is_echo;
        }
        let output = hit.item.trail.map(|trail| &writer.trails[trail]);
        let is_local = output.is_some_and(|output| !output.is_remote);
        let is_beside = writer.shares_login(reader) || reader.login.is_none();
        reader.reads.is_some() || (writer.only_captures() && is_local && is_beside)
    }
}

pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
