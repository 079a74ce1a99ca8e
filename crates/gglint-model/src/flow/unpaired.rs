//! The readers whose feeder is not known, the writers that the user may have to choose from, and
//! the other processes that leave a route in doubt.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashSet;

use super::across_folders::keep_if_any;
use super::pairing::MAX_CANDIDATES;
use super::{Among, Flows, ProcessId};
use crate::process::Role;
use crate::summary::Activity;

impl Flows<'_> {
    /// Whether a process is certain to read a trail, and neither the files nor the user say which.
    pub fn is_unpaired(&self, reader: ProcessId) -> bool {
        let summary = self.processes[reader];
        (summary.is(Role::Apply) || summary.is(Role::Forward))
            && summary.has(Activity::Reads)
            && !summary.is_fragment
            && !summary.items.is_empty()
            && self.process_links[reader].links.is_empty()
            && self.feed(reader).is_none()
    }

    /// Whether a capture's changes are sent to another host, while none of the processes applies any.
    pub fn sends_out_of_sight(&self, capture: ProcessId) -> bool {
        let sends = |at: ProcessId| {
            self.processes[at].trails.iter().any(|it| it.is_remote || !it.copies.is_empty())
        };
        !self.has_replicats
            && self.processes[capture].only_captures()
            && (sends(capture) || self.readers(capture).iter().any(|edge| sends(edge.to)))
    }

    /// The processes that hold back findings about the given ones, because not all their text is
    /// known or because a script beside them could not be read.
    pub fn partners_with_unknown_text(&self, asked: &FxHashSet<ProcessId>) -> Vec<ProcessId> {
        let (mut partners, mut searched) = (Vec::new(), FxHashSet::default());
        let mut incomplete_once = |at: ProcessId, activity: Activity| {
            let is_new = searched.insert((self.process_links[at].folder, activity as usize));
            if is_new { self.incomplete(at, activity) } else { &[] }
        };
        let may_read_asked = |&&to: &&ProcessId| {
            !self.has_stated_feed(to) || self.upstream(to).any(|edge| asked.contains(&edge.from))
        };
        for &process in asked {
            for edge in self.upstream(process) {
                partners.extend((!self.processes[edge.from].is_complete).then_some(edge.from));
                if !self.rules_out_other_writers(edge) {
                    partners.extend(incomplete_once(edge.to, Activity::Writes));
                }
            }
            if self.processes[process].has(Activity::Writes) {
                for &folder in self.folders_downstream(process) {
                    let readers = incomplete_once(folder, Activity::Reads).iter();
                    partners.extend(readers.filter(may_read_asked));
                }
            }
        }
        partners
    }

    /// Whether any process is of a kind that could feed this one.
    pub fn has_possible_feeder(&self, reader: ProcessId) -> bool {
        if self.processes[reader].is(Role::Apply) { self.has_writers } else { self.has_captures }
    }

    /// The nearest processes that write some of a reader's tables, in path order.
    pub fn possible_writers(&self, to: ProcessId) -> Vec<ProcessId> {
        let crossing = self.writers_that_may_cross(to);
        if !crossing.is_empty() {
            return crossing;
        }
        let reader = self.processes[to];
        let mut sources = Vec::new();
        for item in self.equivalent_runs(to).map(|run| &run[0]).take(MAX_CANDIDATES) {
            let mut seen = 0;
            let _ = self.each(Among::All, Activity::Writes, &item.source, |hit| {
                let source = (hit.process, hit.item.trail);
                // A pump on a relay host reads what another host sends to it.
                let may_relay = || {
                    reader.is(Role::Forward)
                        && !self.in_one_folder(hit.process, to)
                        && self.processes[hit.process].task.is_none()
                        && self.addresses_of(source).next().is_some()
                };
                if !sources.contains(&source) && (self.may_feed(hit, to, item) || may_relay()) {
                    sources.push(source);
                }
                seen += usize::from(item.source.is_exact());
                if seen.max(sources.len()) > MAX_CANDIDATES { Break(()) } else { Continue(()) }
            });
        }
        sources.retain(|&(from, _)| !self.has_nearer_twin(from, to));
        // A pump's file is the one to name where a pump passes the trail on.
        let pumped: Vec<_> = sources.iter().filter_map(|&(at, _)| self.feed(at)).collect();
        keep_if_any(&mut sources, |(at, _)| pumped.iter().all(|edge| edge.from != at));
        keep_if_any(&mut sources, |it| !self.is_sent_away(it) || self.names_host_of(it, to));
        let nearness = |at: ProcessId| {
            let folders = self.processes[at].folder_path().iter().zip(reader.folder_path());
            folders.take_while(|(a, b)| a == b).count()
        };
        let nearest = sources.iter().map(|&(at, _)| nearness(at)).max();
        let mut writers: Vec<_> = sources.into_iter().map(|(at, _)| at).collect();
        writers.retain(|&at| Some(nearness(at)) == nearest);
        writers.sort_by_key(|&at| (&self.processes[at].path, at));
        writers.dedup();
        writers
    }
}
