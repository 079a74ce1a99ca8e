//! Which process feeds which. Flow rules run after the others, on a small summary of each process.
//!
//! Pairings and indexes are computed on first use and then cached. So checking one process in a
//! large folder is cheap, and checking them all computes nothing twice.

mod entry_summary;
mod equivalent_runs;
mod fetching;
mod folder;
mod index;
mod output_trail;
mod pairing;
mod process_facts;
mod process_summary;
mod table_key;
mod trace;

use crate::process::Role;
use gglint_source::{TiSlice, TiVec};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use self::entry_summary::{EntryOptions, EntrySummary, Slice, Truncates, column_set};
pub use self::fetching::{Fetch, Fetching};
use self::folder::{Folder, FolderFacts, Members};
pub use self::index::{Activity, Hit};
pub use self::output_trail::OutputTrail;
use self::pairing::MAX_CANDIDATES;
pub use self::pairing::{Basis, Edge};
pub use self::process_facts::ProcessFacts;
pub use self::process_summary::{DefinedTable, ProcessSummary};
pub use self::table_key::TableKey;
pub use self::trace::Shortfall;

gglint_source::id_type! {
    /// A position in [`Flows::processes`].
    pub ProcessId
}

pub type Summaries<'a> = TiSlice<ProcessId, &'a ProcessSummary>;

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
    pub processes: &'a Summaries<'a>,
    pub links: &'a [Link],
    folders: Vec<Folder<'a>>,
    process_links: TiVec<ProcessId, ProcessLinks<'a>>,
}

/// How one process is connected to the others.
#[derive(Default)]
struct ProcessLinks<'a> {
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
    alone: OnceLock<Box<Members<'a>>>,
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
    pub fn new(processes: &'a Summaries<'a>, links: &'a [Link]) -> Self {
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
        Self { processes, links, folders, process_links }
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
        visit: impl FnMut(Hit<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let members = match among {
            Among::Process(at) => {
                self.process_links[at].alone.get_or_init(|| Members::alone(at).into())
            }
            Among::Folder(at) => &self.folder(at).all,
            Among::Login(at) => match self.login(at) {
                Some((members, _)) => members,
                None => return Continue(()),
            },
        };
        members.index(self.processes, activity).each(name, visit)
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
            .map(|at| self.processes[at])
    }

    pub fn in_one_folder(&self, a: ProcessId, b: ProcessId) -> bool {
        self.process_links[a].folder == self.process_links[b].folder
    }

    #[inline]
    fn login(&self, process: ProcessId) -> Option<&(Members<'a>, [usize; Activity::COUNT])> {
        self.folder_facts(process).logins.get(&self.processes[process].login?)
    }

    #[inline]
    fn folder(&self, process: ProcessId) -> &Folder<'a> {
        &self.folders[self.process_links[process].folder]
    }

    #[inline]
    fn folder_facts(&self, process: ProcessId) -> &FolderFacts<'a> {
        self.folder(process).folder_facts(self.processes)
    }
}
