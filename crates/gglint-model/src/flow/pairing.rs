//! Which trail each pump and Replicat reads.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Among, Flows, Hit, ProcessId};
use crate::process::{Role, TrailId};
use crate::summary::{Activity, EntrySummary};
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
pub(super) const MAX_CANDIDATES: usize = 64;

/// A longer chain of processes is taken for a cycle.
pub(super) const MAX_HOPS: usize = 8;

/// The last part of a trail's path, which is all that two hosts agree on.
pub(super) fn trail_prefix(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Flows<'_> {
    /// Every pairing, in the order of the readers.
    pub fn edges(&self) -> Vec<Edge> {
        let edges = self.processes.keys().flat_map(|to| match &self.process_links[to].links[..] {
            several @ [_, _, ..] => several.iter().map(|&link| self.configured(link)).collect(),
            _ => Vec::from_iter(self.feed(to)),
        });
        edges.collect()
    }

    /// What a process reads, if that is one known trail.
    #[inline]
    pub fn feed(&self, to: ProcessId) -> Option<Edge> {
        *self.process_links[to].feed.get_or_init(|| match self.process_links[to].links[..] {
            [] => self.find_feed(to),
            [link] => Some(self.configured(link)),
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
            let (summary, folder) = (self.processes[from], self.folder(from));
            let mut readers = self.process_links[from].linked.to_vec();
            let names = summary.trails.iter().filter_map(|output| output.name.as_deref());
            readers.extend(names.flat_map(|name| folder.trail(self, name).readers.iter()));
            for item in &summary.items {
                let _ = self.each(Among::Folder(from), Activity::Reads, item.output(), |hit| {
                    readers.extend((readers.last() != Some(&hit.process)).then_some(hit.process));
                    Continue::<()>(())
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

    /// Whether the user's files say what the process reads.
    pub(super) fn has_stated_feed(&self, to: ProcessId) -> bool {
        (!self.process_links[to].links.is_empty() || self.processes[to].reads.is_some())
            && self.feed(to).is_some_and(|edge| edge.basis != Basis::SharedTables)
    }

    fn configured(&self, link: usize) -> Edge {
        let super::Link { from, to, ref trail } = self.links[link];
        let trails = self.processes[from].trails.iter_enumerated();
        let named = trails.filter(|(_, output)| match (trail, &output.name) {
            (Some(stated), Some(name)) => {
                trail_prefix(stated).eq_ignore_ascii_case(trail_prefix(name))
            }
            _ => true,
        });
        let trail = only(named).map(|(at, _)| at);
        Edge { from, to, trail, basis: Basis::Configured }
    }

    /// Pairing a Replicat asks for the pairing of pumps, but never the reverse, so this cannot
    /// recurse for ever.
    fn find_feed(&self, to: ProcessId) -> Option<Edge> {
        let reader = self.processes[to];
        if reader.is_fragment || !reader.has(Activity::Reads) {
            return None;
        }
        let edge = |basis| move |(from, trail)| Edge { from, to, trail, basis };
        let named = reader.reads.as_ref().map(|name| &self.folder(to).trail(self, name).writers);
        let named: Vec<_> = named.into_iter().flatten().filter(|it| it.0 != to).copied().collect();
        match named[..] {
            // A distribution path may have given the trail another name.
            [] => self.by_tables(to, &|_| true).map(edge(Basis::SharedTables)),
            [source] if !self.is_elsewhere(to, source) => Some(edge(Basis::Commands)(source)),
            _ => self.by_tables(to, &|it| named.contains(&it)).map(edge(Basis::Commands)),
        }
    }

    /// Whether the reader changes the database that the source captures, so that a trail of the
    /// same name is likely to be another.
    fn is_elsewhere(&self, to: ProcessId, (from, _): Source) -> bool {
        self.processes[to].is(Role::Apply)
            && self.processes[to].shares_login(self.processes[self.origin(from).unwrap_or(from)])
    }

    /// The only trail that holds all the reader's tables. Tables that no trail holds do not count.
    fn by_tables(&self, to: ProcessId, is_allowed: &dyn Fn(Source) -> bool) -> Option<Source> {
        let reader = self.processes[to];
        let (mut shares, mut counted) = (FxHashMap::<Source, usize>::default(), 0);
        for item in self.equivalent_runs(to).map(|run| &run[0]) {
            let (mut sources, mut hits) = (SmallVec::<[Source; 4]>::new(), 0);
            let searched = self.each(Among::Folder(to), Activity::Writes, &item.source, |hit| {
                let source = (hit.process, hit.item.trail);
                hits += usize::from(item.source.is_exact());
                if !sources.contains(&source) && is_allowed(source) && self.may_feed(hit, to, item)
                {
                    sources.push(source);
                }
                if hits.max(sources.len()) > MAX_CANDIDATES { Break(()) } else { Continue(()) }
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
