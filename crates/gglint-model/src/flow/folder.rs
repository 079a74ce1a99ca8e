//! The processes of one folder, which are taken for one installation.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::index::{Index, Role};
use super::pairing::{Source, trail_prefix};
use super::{Flows, Outlet, ProcessId, Summaries};

/// Each part is worked out when it is first needed.
#[derive(Default)]
pub(super) struct Folder<'a> {
    pub all: Members<'a>,
    trails: OnceLock<FxHashMap<&'a str, TrailUse>>,
    census: OnceLock<Census<'a>>,
    first_writers: OnceLock<FxHashMap<u64, (ProcessId, &'a Outlet)>>,
}

/// Processes whose statements are searched together.
#[derive(Default)]
pub(super) struct Members<'a> {
    pub positions: SmallVec<[ProcessId; 2]>,
    indexes: [OnceLock<Box<Index<'a>>>; Role::COUNT],
}

/// Who uses the trails of one prefix.
#[derive(Default)]
pub(super) struct TrailUse {
    pub writers: Vec<Source>,
    pub readers: Vec<ProcessId>,
}

#[derive(Default)]
pub(super) struct Census<'a> {
    /// The groups that several files are written for, or that an initial load starts.
    pub unsure_groups: FxHashSet<u64>,
    /// For each role, the processes in which unknown text may hide a table.
    pub unclear: [Vec<ProcessId>; Role::COUNT],
    /// The Extracts that fetch columns which the log may lack.
    pub fetchers: Vec<ProcessId>,
    /// Who uses each login, and how many of them have each role.
    pub logins: FxHashMap<u64, (Members<'a>, [usize; Role::COUNT])>,
}

impl<'a> Members<'a> {
    pub fn alone(process: ProcessId) -> Self {
        Self { positions: smallvec![process], ..Self::default() }
    }

    #[inline]
    pub fn index(&self, processes: &'a Summaries<'a>, role: Role) -> &Index<'a> {
        self.indexes[role as usize].get_or_init(|| {
            let members = self.positions.iter().copied().filter(|&at| processes[at].has(role));
            Box::new(Index::new(processes, members, role))
        })
    }
}

impl<'a> Folder<'a> {
    pub fn trail(&self, flows: &Flows<'a>, name: &str) -> &TrailUse {
        static UNUSED: TrailUse = TrailUse { writers: Vec::new(), readers: Vec::new() };
        let trails = self.trails.get_or_init(|| {
            let mut trails = FxHashMap::<_, TrailUse>::default();
            for &at in self.all.positions.iter().filter(|&&at| !flows.processes[at].is_fragment) {
                let summary = flows.processes[at];
                for (trail, outlet) in summary.outlets.iter_enumerated() {
                    if let Some(name) = &outlet.name {
                        trails
                            .entry(trail_prefix(name))
                            .or_default()
                            .writers
                            .push((at, Some(trail)));
                    }
                }
                if let Some(name) = &summary.reads {
                    trails.entry(trail_prefix(name)).or_default().readers.push(at);
                }
            }
            trails
        });
        trails.get(trail_prefix(name)).unwrap_or(&UNUSED)
    }

    /// Of the sure processes that write this trail, the first by path.
    pub fn first_writer(
        &self,
        flows: &Flows<'a>,
        trail: &Outlet,
    ) -> Option<(ProcessId, &'a Outlet)> {
        let writers = self.first_writers.get_or_init(|| {
            let mut writers = FxHashMap::default();
            for &at in self.all.positions.iter().filter(|&&at| flows.is_sure(at)) {
                for outlet in &flows.processes[at].outlets {
                    let Some(identity) = outlet.identity else { continue };
                    let first = writers.entry(identity).or_insert((at, outlet));
                    if first.0 != at && flows.processes[at].path < flows.processes[first.0].path {
                        *first = (at, outlet);
                    }
                }
            }
            writers
        });
        writers.get(&trail.identity?).copied()
    }

    #[inline]
    pub fn census(&self, processes: &Summaries) -> &Census<'a> {
        self.census.get_or_init(|| {
            let (mut census, mut groups) = (Census::default(), FxHashSet::default());
            groups.reserve(self.all.positions.len());
            for &at in &self.all.positions {
                let summary = processes[at];
                if !groups.insert(summary.name_key) {
                    census.unsure_groups.insert(summary.name_key);
                }
                census.unsure_groups.extend(summary.task);
                census.fetchers.extend((!summary.fetching.is_empty()).then_some(at));
                let roles = Role::ALL.into_iter().filter(|&role| summary.has(role));
                if !summary.is_whole {
                    roles.clone().for_each(|role| census.unclear[role as usize].push(at));
                }
                if let Some(login) = summary.login {
                    let (members, counts) = census.logins.entry(login).or_default();
                    members.positions.push(at);
                    roles.for_each(|role| counts[role as usize] += 1);
                }
            }
            census
        })
    }
}
