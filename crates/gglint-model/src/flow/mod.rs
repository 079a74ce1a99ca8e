//! Which process feeds which. Flow rules run after the others, on a small summary of each process.
//!
//! Pairings and indexes are computed on first use and then cached. So checking one process in a
//! large folder is cheap, and checking them all computes nothing twice.

mod defined_tables;
mod equivalent_runs;
mod folder;
mod pairing;
mod trace;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, OnceLock};

use gglint_names::TableName;
use gglint_source::{TiSlice, TiVec};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use self::defined_tables::{DefinedTable, DefinedTables};
use self::folder::{Folder, FolderFacts, Members};
pub use self::pairing::Edge;
use self::pairing::MAX_CANDIDATES;
pub use self::trace::Shortfall;
use crate::process::Role;
use crate::summary::{Activity, EntrySummary, OutputTrail, ProcessSummary, TableKey};
use crate::upstream::{Basis, Hop, Upstream};

gglint_source::id_type! {
    /// A position in [`Flows::processes`].
    pub ProcessId
}

type Summaries<'a> = TiSlice<ProcessId, &'a Arc<ProcessSummary>>;

/// A statement, with the position of its process.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub process: ProcessId,
    pub item: &'a EntrySummary,
}

/// A pairing that `[[flows]]` in the configuration gives.
#[derive(Clone, Debug)]
pub struct Link {
    pub from: ProcessId,
    pub to: ProcessId,
    /// The trail of `from` that `to` reads, if it has several.
    pub trail: Option<String>,
}

/// Processes, from any number of folders, and how they pair up.
pub struct Flows<'a> {
    pub processes: TiVec<ProcessId, &'a Arc<ProcessSummary>>,
    pub links: Vec<Link>,
    /// This is empty until the processes have been checked, which needs the pairings.
    defined_tables: TiVec<ProcessId, Arc<DefinedTables>>,
    folders: Vec<Folder<'a>>,
    process_links: TiVec<ProcessId, ProcessLinks>,
}

/// How one process is connected to the others.
#[derive(Default)]
struct ProcessLinks {
    folder: usize,
    /// The positions in [`Flows::links`] of the links that end at this process.
    links: SmallVec<[usize; 1]>,
    /// The readers that the configuration gives this process.
    linked: SmallVec<[ProcessId; 1]>,
    /// One of those readers for each other folder, which is enough to search that folder.
    linked_folders: SmallVec<[ProcessId; 1]>,
    feed: OnceLock<Option<Edge>>,
    readers: OnceLock<Vec<Edge>>,
    runs: OnceLock<Vec<u32>>,
}

/// Whose statements to search.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    Process(ProcessId),
    /// Every process in the same folder as the given one.
    Folder(ProcessId),
    /// The processes in that folder that share the given one's login.
    Login(ProcessId),
}

impl<'a> Flows<'a> {
    pub fn new(processes: TiVec<ProcessId, &'a Arc<ProcessSummary>>, links: Vec<Link>) -> Self {
        let (mut folders, mut positions) = (Vec::new(), FxHashMap::default());
        let process_links = processes.iter_enumerated().map(|(at, summary)| {
            let folder = *positions.entry(summary.folder).or_insert_with(|| {
                folders.push(Folder::default());
                folders.len() - 1
            });
            folders[folder].all.positions.extend(summary.role.map(|_| at));
            ProcessLinks { folder, ..ProcessLinks::default() }
        });
        let mut process_links: TiVec<ProcessId, _> = process_links.collect();
        let mut reached = FxHashSet::default();
        let can_hold = |link: &Link| link.from != link.to && !processes[link.from].is(Role::Apply);
        for (at, link) in links.iter().enumerate().filter(|(_, link)| can_hold(link)) {
            process_links[link.to].links.push(at);
            process_links[link.from].linked.push(link.to);
            let folder = process_links[link.to].folder;
            if folder != process_links[link.from].folder && reached.insert((link.from, folder)) {
                process_links[link.from].linked_folders.push(link.to);
            }
        }
        Self { processes, links, defined_tables: TiVec::new(), folders, process_links }
    }

    /// Adds what the flow rules need beyond the pairings, in the order of the processes.
    pub fn set_defined_tables(&mut self, tables: impl Iterator<Item = Arc<DefinedTables>>) {
        self.defined_tables = tables.collect();
    }

    pub fn defined_tables(&self, process: ProcessId) -> &DefinedTables {
        &self.defined_tables[process]
    }

    /// The name of one of a process's source tables, as findings give it.
    pub fn table_name(&self, process: ProcessId, name: &TableKey) -> TableName {
        self.defined_tables(process).table_name(self.processes[process], name)
    }

    /// The chain that feeds a process, in a form that its model can keep.
    pub fn upstream_of(&self, reader: ProcessId) -> Upstream {
        if !self.processes[reader].has(Activity::Reads) {
            return Upstream::default();
        }
        let hop = |edge: Edge| Hop {
            writer: self.processes[edge.from].clone(),
            trail: edge.trail,
            basis: edge.basis,
            is_certain: self.is_certain(edge.from) && self.rules_out_other_writers(edge),
        };
        let fetchers = self.folder_facts(reader).fetchers.iter().filter(|&&at| at != reader);
        Upstream {
            hops: self.upstream(reader).map(hop).collect(),
            nearby_fetchers: fetchers.map(|&at| self.processes[at].clone()).collect(),
        }
    }

    /// An inferred pairing proves nothing while a writer with unknown text may be the real feed.
    pub fn rules_out_other_writers(&self, edge: Edge) -> bool {
        edge.basis != Basis::SharedTables || self.incomplete(edge.to, Activity::Writes).is_empty()
    }

    /// Whether a finding may be based on the process. It must have no unknown text, be no initial
    /// load, and be the only file for its group in the folder.
    #[inline]
    pub fn is_certain(&self, process: ProcessId) -> bool {
        let summary = self.processes[process];
        summary.role.is_some()
            && summary.is_complete
            && !summary.is_fragment
            && !summary.is_load
            && !self.folder_facts(process).uncertain_groups.contains(&summary.name_key)
    }

    /// Visits the statements that may share a table with `name`, whatever their containers, in no
    /// set order.
    #[inline]
    pub fn each<B>(
        &self,
        among: Among,
        activity: Activity,
        name: &TableKey,
        mut visit: impl FnMut(Hit<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let members = match among {
            Among::Process(process) => {
                return self.processes[process]
                    .each(activity, name, |item| visit(Hit { process, item }));
            }
            Among::Folder(at) => &self.folder(at).all,
            Among::Login(at) => match self.login(at) {
                Some((members, _)) => members,
                None => return Continue(()),
            },
        };
        let id = |member: u32| ProcessId::from(member as usize);
        let visit = |member, item| visit(Hit { process: id(member), item });
        members.index(&self.processes, activity).each(
            |member| self.processes[id(member)],
            name,
            visit,
        )
    }

    /// The statements that may share a table with `name`, in a container that agrees. The result is
    /// `None` past [`MAX_CANDIDATES`], because comparing them all would take quadratic time.
    #[inline]
    pub fn matches(
        &self,
        among: Among,
        activity: Activity,
        name: &TableKey,
    ) -> Option<SmallVec<[Hit<'a>; 4]>> {
        let (mut hits, mut seen) = (SmallVec::new(), 0);
        let are_too_many = self.any(among, activity, name, |hit| {
            if activity.name(hit.item).container_agrees(name) {
                hits.push(hit);
            }
            seen += 1;
            seen > MAX_CANDIDATES
        });
        (!are_too_many).then_some(hits)
    }

    /// Whether any statement that [`Self::each`] visits passes the test.
    #[inline]
    pub fn any(
        &self,
        among: Among,
        activity: Activity,
        name: &TableKey,
        mut test: impl FnMut(Hit<'a>) -> bool,
    ) -> bool {
        self.each(among, activity, name, |hit| if test(hit) { Break(()) } else { Continue(()) })
            .is_break()
    }

    /// How many processes with this activity use the same login, the given process included.
    pub fn count_at_login(&self, process: ProcessId, activity: Activity) -> usize {
        self.login(process).map_or(0, |(_, counts)| counts[activity as usize])
    }

    /// The processes in the same folder that have this activity and whose unknown text may hide a
    /// table.
    pub fn incomplete(&self, process: ProcessId, activity: Activity) -> &[ProcessId] {
        &self.folder_facts(process).incomplete[activity as usize]
    }

    /// The first process, in path order, that is certain to write the same trail files.
    pub fn first_writer(
        &self,
        process: ProcessId,
        trail: &OutputTrail,
    ) -> Option<(ProcessId, &'a OutputTrail)> {
        self.folder(process).first_writer(self, trail)
    }

    /// The Extracts that fetch columns and may feed a process. Where the pairing is not known, any
    /// in its folder could be the one.
    pub fn fetchers_near(&self, process: ProcessId) -> impl Iterator<Item = &'a ProcessSummary> {
        let upstream = self.upstream(process).map(|edge| edge.from);
        upstream
            .chain(self.folder_facts(process).fetchers.iter().copied())
            .map(|at| &**self.processes[at])
    }

    pub fn in_one_folder(&self, a: ProcessId, b: ProcessId) -> bool {
        self.process_links[a].folder == self.process_links[b].folder
    }

    #[inline]
    fn login(&self, process: ProcessId) -> Option<&(Members, [usize; Activity::COUNT])> {
        self.folder_facts(process).logins.get(&self.processes[process].login?)
    }

    #[inline]
    fn folder(&self, process: ProcessId) -> &Folder<'a> {
        &self.folders[self.process_links[process].folder]
    }

    #[inline]
    fn folder_facts(&self, process: ProcessId) -> &FolderFacts {
        self.folder(process).folder_facts(&self.processes)
    }
}
