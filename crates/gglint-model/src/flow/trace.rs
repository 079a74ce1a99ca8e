//! Follows a table along the pairings, through each rename.

use super::pairing::MAX_HOPS;
use super::{Among, Edge, Flows, Hit, ProcessId};
use crate::process::Role;
use crate::summary::{Activity, EntrySummary, TableKey};

/// Why a statement of a pump or a Replicat is certain to get no changes.
#[derive(Clone, Copy, Debug)]
pub enum Shortfall<'a> {
    /// The process at this position does not write its tables.
    Missing(ProcessId),
    /// This statement writes them, but under a container that it does not name.
    Container(Hit<'a>),
}

/// What a reader's statement does with a table that a process writes.
enum ReaderAction {
    /// The reader gets the table from another trail, or not at all.
    Leaves,
    PassesOn,
    /// The reader may apply the table, or leaves it out on purpose.
    MayApply,
}

impl<'a> Flows<'a> {
    /// The pairing into a process, if a finding may be based on both its ends.
    #[inline]
    pub fn certain_feed(&self, to: ProcessId) -> Option<Edge> {
        self.is_certain(to).then(|| self.feed(to))?.filter(|edge| self.is_certain(edge.from))
    }

    /// The Extract that captures what a process reads, if every process on the way is certain.
    pub fn capture(&self, to: ProcessId) -> Option<ProcessId> {
        let origin = self.origin(to).filter(|&at| self.processes[at].has(Activity::Captures));
        origin.filter(|_| self.upstream(to).all(|edge| self.certain_feed(edge.to).is_some()))
    }

    /// Whether a statement that writes some of `name` to the edge's trail, under any container,
    /// passes a test.
    #[inline]
    fn any_written(
        &self,
        edge: Edge,
        name: &TableKey,
        mut test: impl FnMut(Hit<'a>) -> bool,
    ) -> bool {
        let writer = self.processes[edge.from];
        self.any(Among::Process(edge.from), Activity::Writes, name, |hit| {
            let item = hit.item;
            item.is_on_trail(edge.trail) && writer.gives(item, name) && test(hit)
        })
    }

    /// Why the reader of `edge` gets no change for `name`, the source of one of its statements.
    pub fn shortfall(&self, edge: Edge, name: &TableKey) -> Option<Shortfall<'a>> {
        self.shortfall_within(edge, name, MAX_HOPS)
    }

    fn shortfall_within(&self, edge: Edge, name: &TableKey, hops: usize) -> Option<Shortfall<'a>> {
        let mut shortfall = Some(Shortfall::Missing(edge.from));
        let is_supplied = self.any_written(edge, name, |hit| {
            let written = hit.item.output();
            if !is_named_by(written, name) {
                let is_taken =
                    self.any(Among::Process(edge.to), Activity::Reads, written, |other| {
                        is_named_by(written, &other.item.source)
                    });
                match (is_taken, name.container()) {
                    (false, _) => shortfall = Some(Shortfall::Container(hit)),
                    // Both spellings are given, so nothing is lost.
                    (true, None) => return true,
                    (true, Some(_)) => {}
                }
                return false;
            }
            // A pump that names the table gets a finding of its own.
            let further = (!hit.item.source.is_exact() && hops > 0)
                .then(|| self.certain_feed(edge.from))
                .flatten()
                .and_then(|edge| self.shortfall_within(edge, &hit.item.source_for(name), hops - 1));
            match further {
                Some(Shortfall::Missing(_)) => shortfall = further,
                _ => return true,
            }
            false
        });
        shortfall.filter(|_| !is_supplied)
    }

    /// Whether a statement of the first process of the chain, which supplies some of `name` to the
    /// process at `to`, passes a test. Of several for one table, only the earliest counts.
    pub fn any_supplier(
        &self,
        to: ProcessId,
        name: &TableKey,
        test: &mut dyn FnMut(Hit<'a>) -> bool,
    ) -> bool {
        let edges: smallvec::SmallVec<[_; 2]> = self.upstream(to).collect();
        self.any_supplier_along(&edges, name, test)
    }

    fn any_supplier_along(
        &self,
        edges: &[Edge],
        name: &TableKey,
        test: &mut dyn FnMut(Hit<'a>) -> bool,
    ) -> bool {
        let [edge, rest @ ..] = edges else { return false };
        let mut pass_on = |hit: Hit<'a>| match rest {
            [] => test(hit),
            _ => self.any_supplier_along(rest, &hit.item.source_for(name), test),
        };
        let fits = |hit: Hit| hit.item.is_ordinary && is_named_by(hit.item.output(), name);
        if !name.is_exact() {
            return self.any_written(*edge, name, |hit| fits(hit) && pass_on(hit));
        }
        // The items of a process lie in one list, so their addresses give their order.
        let mut first: Option<Hit> = None;
        self.any_written(*edge, name, |hit| {
            if fits(hit) && first.is_none_or(|first| std::ptr::from_ref(hit.item) < first.item) {
                first = Some(hit);
            }
            false
        });
        first.is_some_and(pass_on)
    }

    /// The pairing at which `source`, some of the tables of `item`, is certain to be left behind.
    pub fn dead_end(
        &self,
        from: ProcessId,
        item: &EntrySummary,
        source: &TableKey,
    ) -> Option<Edge> {
        self.dead_end_within(from, item, source, MAX_HOPS)
    }

    fn dead_end_within(
        &self,
        from: ProcessId,
        item: &EntrySummary,
        source: &TableKey,
        hops: usize,
    ) -> Option<Edge> {
        let renamed = (!item.source.is_exact()).then(|| item.output_for(source));
        let name = renamed.as_ref().unwrap_or(item.output());
        let mut further = None;
        let mut may_take = |hit: Hit<'a>| match self.reader_action(from, hit, name) {
            ReaderAction::Leaves => false,
            ReaderAction::PassesOn if hops > 0 => {
                further = self.dead_end_within(hit.process, hit.item, name, hops - 1);
                further.is_none()
            }
            _ => true,
        };
        let mut folders =
            [from].into_iter().chain(self.process_links[from].linked_folders.iter().copied());
        let may_be_applied = folders.any(|folder| {
            self.incomplete(folder, Activity::Reads).iter().any(|&to| self.may_follow(from, to))
                || self.any(Among::Folder(folder), Activity::Reads, name, &mut may_take)
        });
        if may_be_applied {
            return None;
        }
        let readers = self.readers(from).iter().filter(|edge| item.is_on_trail(edge.trail));
        let mut readers = readers.filter(|edge| self.is_certain(edge.to));
        let is_excluded = readers.clone().any(|edge| self.processes[edge.to].excludes(name, None));
        further.or(readers.next().copied()).filter(|_| !is_excluded)
    }

    #[inline]
    fn reader_action(&self, from: ProcessId, hit: Hit, name: &TableKey) -> ReaderAction {
        let (to, reader) = (hit.process, self.processes[hit.process]);
        if !self.may_follow(from, to) || !self.is_meant_for(hit, name) {
            return ReaderAction::Leaves;
        }
        if reader.is(Role::Apply) {
            // Behind a pump it gets only what the pump passes on. A MAP that names the table is
            // then reported itself.
            let is_behind_pump = !hit.item.source.is_exact()
                && self.upstream(to).skip(1).any(|edge| edge.from == from);
            return if is_behind_pump { ReaderAction::Leaves } else { ReaderAction::MayApply };
        }
        match self.feed(to) {
            Some(edge) if edge.from != from => ReaderAction::Leaves,
            Some(_) if self.is_certain(to) && reader.takes(hit.item, name) => {
                ReaderAction::PassesOn
            }
            _ => ReaderAction::MayApply,
        }
    }

    /// Whether one chain of wildcards takes all of `source` to a Replicat, so that its tables need
    /// not be followed one by one. `from` must read no trail, so that no chain leads back to it.
    pub fn passes_whole(&self, from: ProcessId, item: &EntrySummary, source: &TableKey) -> bool {
        let name = item.output_for(source);
        let readers = self.readers(from);
        readers.is_empty()
            || readers.iter().filter(|edge| item.is_on_trail(edge.trail)).any(|edge| {
                self.any(Among::Process(edge.to), Activity::Reads, &name, |hit| {
                    !hit.item.source.is_exact()
                        && hit.item.source.covers(&name)
                        && self.passes_whole(edge.to, hit.item, &name)
                })
            })
    }

    /// False if the user's files show that `to` reads nothing that comes from `from`.
    #[inline]
    fn may_follow(&self, from: ProcessId, to: ProcessId) -> bool {
        from != to && (!self.has_stated_feed(to) || self.upstream(to).any(|edge| edge.from == from))
    }

    /// Whether the hit selects `name`, or would but for a container that is reported as wrong.
    #[inline]
    fn is_meant_for(&self, hit: Hit, name: &TableKey) -> bool {
        hit.item.source.container_agrees(name)
            || self.certain_feed(hit.process).is_some_and(|edge| {
                matches!(self.shortfall(edge, &hit.item.source), Some(Shortfall::Container(_)))
            })
    }
}

/// Whether a reader's name fits a name in the trail. One with a container needs it.
#[inline]
fn is_named_by(written: &TableKey, name: &TableKey) -> bool {
    written.container_agrees(name) && (written.container().is_none() || name.container().is_some())
}
