//! Which process feeds which. Flow rules run after the others, on a small summary of each process.
//!
//! Pairings and indexes are computed on first use and then cached. So checking one process in a
//! large folder is cheap, and checking them all computes nothing twice.

mod across_folders;
mod defined_tables;
mod equivalent_runs;
mod estate;
mod folder;
mod pairing;
mod trace;
mod two_way;
mod unpaired;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, OnceLock};

use gglint_catalog::Release;
use gglint_names::TableName;
use gglint_source::{TiSlice, TiVec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::defined_tables::{DefinedTable, DefinedTables};
use self::estate::Estate;
use self::folder::{Folder, FolderFacts, Members};
pub use self::pairing::Edge;
pub use self::pairing::MAX_CANDIDATES;
pub use self::trace::Shortfall;
use crate::process::Role;
use crate::summary::{Activity, EntrySummary, OutputTrail, ProcessSummary, TableKey, Wanted};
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
    /// `None` says that none of the processes feeds the reader.
    pub from: Option<ProcessId>,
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
    everyone: Members,
    estate: OnceLock<Estate<'a>>,
    oldest_release: Option<Release>,
    has_writers: bool,
    has_captures: bool,
    has_replicats: bool,
    /// Whether any process has an RMTTASK.
    has_tasks: bool,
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
    folders_downstream: OnceLock<Vec<ProcessId>>,
    is_certain: OnceLock<bool>,
    upstream: OnceLock<Upstream>,
    feed: OnceLock<Option<Edge>>,
    readers: OnceLock<Vec<Edge>>,
    runs: OnceLock<Vec<u32>>,
    /// This is set once [`Flows::matches`] has given up on one of the process's tables.
    has_crowded_table: OnceLock<()>,
}

/// Whose statements to search.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    Process(ProcessId),
    /// Every process in the same folder as the given one.
    Folder(ProcessId),
    /// The processes in that folder that share the given one's login.
    Login(ProcessId),
    All,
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
        let can_hold = |link: &Link| {
            link.from.is_none_or(|from| from != link.to && !processes[from].is(Role::Apply))
        };
        for (at, link) in links.iter().enumerate().filter(|(_, link)| can_hold(link)) {
            process_links[link.to].links.push(at);
            if let Some(from) = link.from {
                process_links[from].linked.push(link.to);
            }
        }
        let mut everyone = Members::default();
        everyone.positions.extend(processes.keys().filter(|&at| processes[at].role.is_some()));
        let any_has = |activity| processes.iter().any(|it| it.has(activity) && !it.is_fragment);
        Self {
            oldest_release: processes.iter().filter_map(|it| it.release).min(),
            has_writers: any_has(Activity::Writes),
            has_captures: any_has(Activity::Captures),
            has_replicats: processes.iter().any(|it| it.is(Role::Apply) && !it.is_fragment),
            has_tasks: processes.iter().any(|it| it.task.is_some()),
            defined_tables: TiVec::new(),
            estate: OnceLock::new(),
            processes,
            links,
            folders,
            everyone,
            process_links,
        }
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
        let sharers = self.folder(reader).sharers_of_tables(self, reader);
        let sharers = sharers.map(|at| self.processes[at].clone()).collect();
        Upstream { sharers, ..self.chain_to(reader) }
    }

    fn chain_to(&self, reader: ProcessId) -> Upstream {
        if !self.processes[reader].has(Activity::Reads) {
            return Upstream::default();
        }
        let hop = |edge: Edge| Hop {
            writer: self.processes[edge.from].clone(),
            trail: edge.trail,
            basis: edge.basis,
            is_certain: self.shows_all_tables(edge.from) && self.rules_out_other_writers(edge),
        };
        let fetchers = self.folder_facts(reader).fetchers.iter().filter(|&&at| at != reader);
        Upstream {
            hops: self.upstream(reader).map(hop).collect(),
            nearby_fetchers: fetchers.map(|&at| self.processes[at].clone()).collect(),
            sharers: Vec::new(),
        }
    }

    fn cached_upstream(&self, reader: ProcessId) -> &Upstream {
        self.process_links[reader].upstream.get_or_init(|| self.chain_to(reader))
    }

    /// An inferred pairing proves nothing while a writer with unknown text may be the real feed.
    pub fn rules_out_other_writers(&self, edge: Edge) -> bool {
        edge.basis != Basis::SharedTables || self.incomplete(edge.to, Activity::Writes).is_empty()
    }

    /// Whether a finding about ongoing changes may be based on the process.
    #[inline]
    pub fn is_certain(&self, process: ProcessId) -> bool {
        *self.process_links[process]
            .is_certain
            .get_or_init(|| self.shows_all_tables(process) && !self.is_load(process))
    }

    /// Whether the process has no unknown text, and is the only file for its group in the folder.
    pub fn shows_all_tables(&self, process: ProcessId) -> bool {
        let summary = self.processes[process];
        summary.role.is_some()
            && summary.is_complete
            && !summary.is_fragment
            && !self.folder_facts(process).uncertain_groups.contains(&summary.name_key)
    }

    /// Whether the process is an initial load, or a Replicat that one starts.
    pub fn is_load(&self, process: ProcessId) -> bool {
        self.processes[process].is_load || self.load_that_starts(process).is_some()
    }

    /// Visits the statements that may share a table with `name`, in no set order.
    #[inline]
    pub fn each<B>(
        &self,
        among: Among,
        activity: Activity,
        name: &TableKey,
        mut visit: impl FnMut(Hit<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.search(among, activity, name, |hit| visit(hit).map_continue(|()| Wanted::All))
    }

    /// Like [`Self::each`], for a visitor that may have seen enough of a trail.
    #[inline]
    fn search<B>(
        &self,
        among: Among,
        activity: Activity,
        name: &TableKey,
        mut visit: impl FnMut(Hit<'a>) -> ControlFlow<B, Wanted>,
    ) -> ControlFlow<B> {
        let members = match among {
            Among::Process(process) => {
                return self.processes[process]
                    .search(activity, name, |item| visit(Hit { process, item }));
            }
            Among::Folder(at) => &self.folder(at).all,
            Among::All if self.folders.len() == 1 => &self.folders[0].all,
            Among::All => &self.everyone,
            Among::Login(at) => match self.login(at) {
                Some((members, _)) => members,
                None => return Continue(()),
            },
        };
        let id = |member: u32| ProcessId::from(member as usize);
        let visit = |member, item| visit(Hit { process: id(member), item });
        members.index(&self.processes, activity).search(
            |member| self.processes[id(member)],
            name,
            visit,
        )
    }

    /// The statements that may share a table with `name`. The result is `None` past
    /// [`MAX_CANDIDATES`], because comparing them all would take quadratic time.
    #[inline]
    pub fn matches(
        &self,
        among: Among,
        activity: Activity,
        name: &TableKey,
    ) -> Option<SmallVec<[Hit<'a>; 4]>> {
        let mut hits = SmallVec::new();
        let are_too_many = self.any(among, activity, name, |hit| {
            hits.push(hit);
            hits.len() > MAX_CANDIDATES
        });
        if let Among::Process(at) | Among::Folder(at) | Among::Login(at) = among
            && are_too_many
            && name.is_exact()
        {
            _ = self.process_links[at].has_crowded_table.set(());
        }
        (!are_too_many).then_some(hits)
    }

    /// The processes with a table for which [`Self::matches`] found too many statements. Ask for
    /// them after the rules have run.
    pub fn with_crowded_tables(&self) -> impl Iterator<Item = &'a ProcessSummary> {
        let all = self.processes.iter().zip(&self.process_links);
        all.filter(|(_, links)| links.has_crowded_table.get().is_some()).map(|(&it, _)| &**it)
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

    /// The earliest release that any process is known to run.
    pub fn oldest_release(&self) -> Option<Release> {
        self.oldest_release
    }

    pub fn in_one_folder(&self, a: ProcessId, b: ProcessId) -> bool {
        self.process_links[a].folder == self.process_links[b].folder
    }

    fn estate(&self) -> &Estate<'a> {
        self.estate.get_or_init(|| Estate::of(&self.processes))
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
