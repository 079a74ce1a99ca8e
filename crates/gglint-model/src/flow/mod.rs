//! Which process feeds which. Flow rules run after the others, on a small summary of each process.
//!
//! Everything is worked out when it is first asked for, so that checking one process costs little
//! in a large folder, and checking them all does nothing twice.

mod alike;
mod fetching;
mod folder;
mod habits;
mod index;
mod item;
mod named;
mod outlet;
mod pairing;
mod summary;
mod trace;

use gglint_source::{TiSlice, TiVec};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use self::fetching::{Fetch, Fetching};
use self::folder::{Census, Folder, Members};
pub use self::habits::Habits;
pub use self::index::{Hit, Role};
pub use self::item::{Item, Options, Slice, Truncates, column_set};
pub use self::named::Named;
pub use self::outlet::Outlet;
use self::pairing::CROWD;
pub use self::pairing::{Basis, Edge};
pub use self::summary::{Defined, Stage, Summary};
pub use self::trace::Shortfall;

gglint_source::id_type! {
    /// A position in [`Flows::processes`].
    pub ProcessId
}

pub type Summaries<'a> = TiSlice<ProcessId, &'a Summary>;

/// A pairing that the configuration states.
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
    states: TiVec<ProcessId, State<'a>>,
}

/// What is known about one process.
#[derive(Default)]
struct State<'a> {
    folder: usize,
    /// The positions of the links that lead to it.
    links: SmallVec<[usize; 1]>,
    /// The processes that its own links lead to.
    linked: SmallVec<[ProcessId; 1]>,
    /// One of those in each folder but its own.
    abroad: SmallVec<[ProcessId; 1]>,
    feed: OnceLock<Option<Edge>>,
    readers: OnceLock<Vec<Edge>>,
    runs: OnceLock<Vec<u32>>,
    alone: OnceLock<Box<Members<'a>>>,
}

/// Whose statements to search.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    Process(ProcessId),
    /// All the processes in this one's folder.
    Folder(ProcessId),
    /// Those of them that share its login.
    Login(ProcessId),
}

impl<'a> Flows<'a> {
    pub fn new(processes: &'a Summaries<'a>, links: &'a [Link]) -> Self {
        let (mut folders, mut positions) = (Vec::new(), FxHashMap::default());
        let states = processes.iter_enumerated().map(|(at, summary)| {
            let folder = *positions.entry(summary.folder).or_insert_with(|| {
                folders.push(Folder::default());
                folders.len() - 1
            });
            folders[folder].all.positions.extend(summary.stage.map(|_| at));
            State { folder, ..State::default() }
        });
        let mut states: TiVec<ProcessId, _> = states.collect();
        let mut reached = FxHashSet::default();
        let can_hold = |link: &Link| link.from != link.to && !processes[link.from].is(Stage::Apply);
        for (at, link) in links.iter().enumerate().filter(|(_, link)| can_hold(link)) {
            states[link.to].links.push(at);
            states[link.from].linked.push(link.to);
            let folder = states[link.to].folder;
            if folder != states[link.from].folder && reached.insert((link.from, folder)) {
                states[link.from].abroad.push(link.to);
            }
        }
        Self { processes, links, folders, states }
    }

    /// Whether a finding may rest on the process: it is all in view, runs for good, and no other
    /// file in the folder is written for its group.
    #[inline]
    pub fn is_sure(&self, process: ProcessId) -> bool {
        let summary = self.processes[process];
        summary.stage.is_some()
            && summary.is_whole
            && !summary.is_fragment
            && !summary.is_load
            && !self.census(process).unsure_groups.contains(&summary.name_key)
    }

    /// Visits the statements that may share a table with `name`, whatever their containers, in no
    /// set order.
    #[inline]
    pub fn each<B>(
        &self,
        among: Among,
        role: Role,
        name: &Named,
        visit: impl FnMut(Hit<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let members = match among {
            Among::Process(at) => self.states[at].alone.get_or_init(|| Members::alone(at).into()),
            Among::Folder(at) => &self.folder(at).all,
            Among::Login(at) => match self.login(at) {
                Some((members, _)) => members,
                None => return Continue(()),
            },
        };
        members.index(self.processes, role).each(name, visit)
    }

    /// Those statements whose containers agree too, unless they are too many to compare.
    #[inline]
    pub fn few(&self, among: Among, role: Role, name: &Named) -> Option<SmallVec<[Hit<'a>; 4]>> {
        let (mut hits, mut seen) = (SmallVec::new(), 0);
        let is_crowded = self.any(among, role, name, |hit| {
            if role.name(hit.item).container_agrees(name) {
                hits.push(hit);
            }
            seen += 1;
            seen > CROWD
        });
        (!is_crowded).then_some(hits)
    }

    /// Whether any of those statements passes a test.
    #[inline]
    pub fn any(
        &self,
        among: Among,
        role: Role,
        name: &Named,
        mut test: impl FnMut(Hit<'a>) -> bool,
    ) -> bool {
        self.each(among, role, name, |hit| if test(hit) { Break(()) } else { Continue(()) })
            .is_break()
    }

    /// How many processes in a role share this one's login, counting itself.
    pub fn count_at_login(&self, process: ProcessId, role: Role) -> usize {
        self.login(process).map_or(0, |(_, counts)| counts[role as usize])
    }

    /// The processes in a role and in this one's folder whose tables are not all in view.
    pub fn unclear(&self, process: ProcessId, role: Role) -> &[ProcessId] {
        &self.census(process).unclear[role as usize]
    }

    /// Of the sure processes that write this trail of a process, the first by path.
    pub fn first_writer(
        &self,
        process: ProcessId,
        trail: &Outlet,
    ) -> Option<(ProcessId, &'a Outlet)> {
        self.folder(process).first_writer(self, trail)
    }

    /// The Extracts that fetch columns and may feed a process. Where the pairing is not known, any
    /// in its folder could be the one.
    pub fn fetchers_near(&self, process: ProcessId) -> impl Iterator<Item = &'a Summary> {
        let upstream = self.upstream(process).map(|edge| edge.from);
        upstream.chain(self.census(process).fetchers.iter().copied()).map(|at| self.processes[at])
    }

    pub fn in_one_folder(&self, a: ProcessId, b: ProcessId) -> bool {
        self.states[a].folder == self.states[b].folder
    }

    #[inline]
    fn login(&self, process: ProcessId) -> Option<&(Members<'a>, [usize; Role::COUNT])> {
        self.census(process).logins.get(&self.processes[process].login?)
    }

    #[inline]
    fn folder(&self, process: ProcessId) -> &Folder<'a> {
        &self.folders[self.states[process].folder]
    }

    #[inline]
    fn census(&self, process: ProcessId) -> &Census<'a> {
        self.folder(process).census(self.processes)
    }
}
