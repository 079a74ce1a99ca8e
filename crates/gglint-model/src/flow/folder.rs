//! The processes of one folder, which are taken for one installation.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::pairing::MAX_CANDIDATES;
use super::{Flows, ProcessId, Summaries};
use crate::process::Role;
use crate::summary::{Activity, Index, OutputTrail};

/// Each field but `all` is computed on first use.
#[derive(Default)]
pub(super) struct Folder<'a> {
    pub all: Members,
    facts: OnceLock<FolderFacts>,
    first_writers: OnceLock<FxHashMap<u64, (ProcessId, &'a OutputTrail)>>,
    replicats: OnceLock<FxHashMap<Option<Delivery>, Vec<ProcessId>>>,
}

/// A login, and the first known process of the chain that feeds a Replicat.
type Delivery = (u64, Option<ProcessId>);

/// Processes whose statements are searched together.
#[derive(Default)]
pub(super) struct Members {
    pub positions: SmallVec<[ProcessId; 2]>,
    indexes: [OnceLock<Box<Index>>; Activity::COUNT],
}

#[derive(Default)]
pub(super) struct FolderFacts {
    /// The groups that several files are written for.
    pub uncertain_groups: FxHashSet<u64>,
    /// For each activity, the processes in which unknown text may hide a table.
    pub incomplete: [Vec<ProcessId>; Activity::COUNT],
    /// The Extracts that fetch columns which the log may lack.
    pub fetchers: Vec<ProcessId>,
    pub has_captures: bool,
    pub has_replicats: bool,
    /// Whether a Replicat applies some table under another name.
    renames_tables: bool,
    /// For each login, the processes that use it and how many of them have each activity.
    pub logins: FxHashMap<u64, (Members, [usize; Activity::COUNT])>,
}

impl Members {
    #[inline]
    pub fn index(&self, processes: &Summaries, activity: Activity) -> &Index {
        self.indexes[activity as usize].get_or_init(|| {
            let members = self.positions.iter().copied().filter(|&at| processes[at].has(activity));
            Box::new(Index::new(members.map(|at| (at.index() as u32, &**processes[at])), activity))
        })
    }
}

impl<'a> Folder<'a> {
    /// The first process, in path order, that is certain to write the same trail files.
    pub fn first_writer(
        &self,
        flows: &Flows<'a>,
        trail: &OutputTrail,
    ) -> Option<(ProcessId, &'a OutputTrail)> {
        let writers = self.first_writers.get_or_init(|| {
            let mut writers = FxHashMap::default();
            for &at in self.all.positions.iter().filter(|&&at| flows.is_certain(at)) {
                for output in &flows.processes[at].trails {
                    let Some(identity) = output.identity else { continue };
                    let first = writers.entry(identity).or_insert((at, output));
                    if first.0 != at && flows.processes[at].path < flows.processes[first.0].path {
                        *first = (at, output);
                    }
                }
            }
            writers
        });
        writers.get(&trail.identity?).copied()
    }

    /// The other Replicats that may store a part of this one's tables. They apply the same changes
    /// through the same login. The parts of a table have different names, so one of the two must
    /// rename a table.
    pub fn sharers_of_tables(
        &self,
        flows: &Flows<'a>,
        replicat: ProcessId,
    ) -> impl Iterator<Item = ProcessId> {
        let delivery = |at: ProcessId| {
            let login = flows.processes[at].login.filter(|_| flows.processes[at].is(Role::Apply));
            Some((login?, flows.origin(at)))
        };
        let by_delivery = || {
            let mut groups = FxHashMap::<_, Vec<_>>::default();
            for &at in self.all.positions.iter().filter(|&&at| flows.is_certain(at)) {
                groups.entry(delivery(at)).or_default().push(at);
            }
            groups.retain(|key, group| key.is_some() && group.len() <= MAX_CANDIDATES);
            groups
        };
        let group = (self.folder_facts(&flows.processes).renames_tables)
            .then(|| self.replicats.get_or_init(by_delivery).get(&delivery(replicat)));
        let renames = |at: ProcessId| flows.processes[at].facts.renames_tables;
        let group = group.flatten().into_iter().flatten().copied();
        group.filter(move |&at| at != replicat && (renames(at) || renames(replicat)))
    }

    #[inline]
    pub fn folder_facts(&self, processes: &Summaries) -> &FolderFacts {
        self.facts.get_or_init(|| {
            let (mut facts, mut groups) = (FolderFacts::default(), FxHashSet::default());
            groups.reserve(self.all.positions.len());
            for &at in &self.all.positions {
                let summary = processes[at];
                if !groups.insert(summary.name_key) {
                    facts.uncertain_groups.insert(summary.name_key);
                }
                facts.has_captures |= summary.is(Role::Capture);
                facts.has_replicats |= summary.is(Role::Apply);
                facts.renames_tables |= summary.is(Role::Apply) && summary.facts.renames_tables;
                facts.fetchers.extend((!summary.fetching.is_empty()).then_some(at));
                let activities =
                    Activity::ALL.into_iter().filter(|&activity| summary.has(activity));
                // A process that could not be read may do for any table what this one does.
                if !summary.is_complete || summary.has_unread_neighbour {
                    activities
                        .clone()
                        .for_each(|activity| facts.incomplete[activity as usize].push(at));
                }
                if let Some(login) = summary.login {
                    let (members, counts) = facts.logins.entry(login).or_default();
                    members.positions.push(at);
                    activities.for_each(|activity| counts[activity as usize] += 1);
                }
            }
            facts
        })
    }
}
