//! Follows a table along the pairings, through each rename.

use rustc_hash::FxHashSet;

use super::pairing::MAX_HOPS;
use super::{Among, Edge, Flows, Hit, ProcessId};
use crate::process::Role;
use crate::summary::{Activity, EntrySummary, TableKey};
use crate::upstream::{Origin, Supply};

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

    /// Why the reader of `edge` gets no change for `name`, the source of one of its statements. It is
    /// `None` also where a pump is to blame that gets a finding of its own.
    pub fn shortfall(&self, edge: Edge, name: &TableKey) -> Option<Shortfall<'a>> {
        let Supply { origin, steps } = self.cached_upstream(edge.to).supply(name);
        let Origin::Missing { in_other_containers, .. } = origin else { return None };
        if steps.iter().any(|step| step.entry.source.is_exact()) {
            return None;
        }
        let writer = self.upstream(edge.to).nth(steps.len())?.from;
        if in_other_containers.is_empty() {
            return Some(Shortfall::Missing(writer));
        }
        if !steps.iter().all(|step| step.entry.keeps_any_container()) {
            return None;
        }
        let is_taken = |written: &TableKey| {
            self.any(Among::Process(edge.to), Activity::Reads, written, |other| {
                written.is_selected_by(&other.item.source)
            })
        };
        match in_other_containers.iter().find(|(_, written)| !is_taken(written)) {
            Some((entry, _)) => Some(Shortfall::Container(self.hit(writer, entry)?)),
            // Where both spellings are given, nothing is lost.
            None => name.container().map(|_| Shortfall::Missing(writer)),
        }
    }

    /// [`Upstream::any_supplier`](crate::Upstream::any_supplier) for the process at `to`.
    pub fn any_supplier(
        &self,
        to: ProcessId,
        name: &TableKey,
        test: &mut dyn FnMut(Hit<'a>) -> bool,
    ) -> bool {
        let Some(origin) = self.origin(to) else { return false };
        let test = &mut |entry| self.hit(origin, entry).is_some_and(&mut *test);
        self.cached_upstream(to).any_supplier(name, test)
    }

    /// Finds a statement again in its process, so that it outlives the chain that led to it.
    fn hit(&self, process: ProcessId, entry: &EntrySummary) -> Option<Hit<'a>> {
        let items = &self.processes[process].items;
        Some(Hit { process, item: &items[items.element_offset(entry)?] })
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
        let may_be_applied = self.folders_downstream(from).iter().any(|&folder| {
            self.incomplete(folder, Activity::Reads).iter().any(|&to| self.may_follow(from, to))
                || self.any_meant_for(folder, name, &mut may_take)
        });
        if may_be_applied || self.may_have_unseen_reader(from, item) {
            return None;
        }
        let readers = self.readers(from).iter().filter(|edge| item.is_on_trail(edge.trail));
        // Only a load's Replicat shows what becomes of a load, and it says nothing about changes.
        let mut readers = readers.filter(|edge| {
            self.shows_all_tables(edge.to) && (self.is_load(from) || !self.is_load(edge.to))
        });
        let is_excluded = readers.clone().any(|edge| self.processes[edge.to].excludes(name, None));
        further.or(readers.next().copied()).filter(|_| !is_excluded)
    }

    /// Whether distribution paths copy the statement's trail to more places than have a known reader.
    pub(crate) fn may_have_unseen_reader(&self, from: ProcessId, item: &EntrySummary) -> bool {
        let outputs = self.processes[from].trails.iter_enumerated();
        let mut outputs = outputs.filter(|(trail, _)| item.is_on_trail(Some(*trail)));
        outputs.any(|(trail, output)| {
            if output.copies.is_empty() {
                return false;
            }
            let edges = self.readers(from).iter().filter(|edge| edge.trail == Some(trail));
            let places = edges.map(|edge| self.processes[edge.to]).map(|it| (it.folder, &it.reads));
            places.collect::<FxHashSet<_>>().len() < output.copies.len()
        })
    }

    #[inline]
    fn reader_action(&self, from: ProcessId, hit: Hit, name: &TableKey) -> ReaderAction {
        let (to, reader) = (hit.process, self.processes[hit.process]);
        if !self.may_follow(from, to) {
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
                self.processes[edge.to].any_covering(Activity::Reads, &name, |item| {
                    !item.source.is_exact() && self.passes_whole(edge.to, item, &name)
                })
            })
    }

    /// False if the user's files show that `to` reads nothing that comes from `from`.
    #[inline]
    fn may_follow(&self, from: ProcessId, to: ProcessId) -> bool {
        // A task sends its rows straight to the Replicat that it starts.
        if self.processes[from].task.is_some_and(|group| group != self.processes[to].name_key) {
            return self.feed(to).is_some_and(|edge| edge.from == from);
        }
        from != to && (!self.has_stated_feed(to) || self.upstream(to).any(|edge| edge.from == from))
    }

    /// Whether a reader's statement in this folder passes a test. It must select `name`, or fail to
    /// only because of a container that is reported as wrong.
    #[inline]
    fn any_meant_for(
        &self,
        folder: ProcessId,
        name: &TableKey,
        mut test: impl FnMut(Hit<'a>) -> bool,
    ) -> bool {
        let has_wrong_container = |hit: Hit| {
            !hit.item.source.container_agrees(name)
                && self.certain_feed(hit.process).is_some_and(|edge| {
                    matches!(self.shortfall(edge, &hit.item.source), Some(Shortfall::Container(_)))
                })
        };
        let (among, reads) = (Among::Folder(folder), Activity::Reads);
        self.any(among, reads, name, &mut test)
            || (name.container().is_some()
                && self.any(among, reads, &name.in_any_container(), |hit| {
                    has_wrong_container(hit) && test(hit)
                }))
    }
}
