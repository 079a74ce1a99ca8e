//! One entry of the catalogue, and the facts about it.

use std::{fmt, ptr};

use gglint_names::Database;

use crate::tables::{self, CODES, Ids, Text};
use crate::{Evidence, Fact, Mode, Modes, ProcessKind, Release, Repeat};

/// A parameter, an option or a function. An opposite such as NOHANDLECOLLISIONS is an entry of its
/// own. Check [`Entry::evidence`] before reporting an error on the basis of a fact.
pub struct Entry {
    pub(crate) name: Text,
    pub(crate) syntax: Text,
    pub(crate) explanation: Text,
    pub(crate) link: Text,
    pub(crate) replacement: Text,
    pub(crate) example: Text,
    pub(crate) parent: Option<u16>,
    pub(crate) opposite: Option<u16>,
    pub(crate) options: Ids,
    pub(crate) follows: Ids,
    pub(crate) needs: Ids,
    pub(crate) excludes: Ids,
    /// The first steps of its grammar.
    pub(crate) start: Ids,
    // The next four fields are bit sets, with a bit for each variant.
    pub(crate) processes: u8,
    pub(crate) modes: u8,
    pub(crate) barred_modes: u8,
    pub(crate) databases: u8,
    pub(crate) since: Option<Release>,
    pub(crate) deprecated: Option<Release>,
    pub(crate) removed: Option<Release>,
    pub(crate) repeat: Repeat,
    /// Whether the entry's name and values cannot affect the data. Each option has its own mark.
    pub(crate) is_harmless: bool,
    pub(crate) evidence: [Evidence; Fact::KEYS.len()],
}

/// An empty set stands for no restriction.
#[inline]
fn allows(set: u8, variant: u8) -> bool {
    set == 0 || set & 1 << variant != 0
}

impl Entry {
    /// The name in upper case. A function's name includes the `@`.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// The name and the arguments, as a manual writes them.
    pub fn syntax(&self) -> String {
        format!("{} {}", self.name(), self.syntax.get()).trim_end().to_owned()
    }

    pub fn explanation(&self) -> &'static str {
        self.explanation.get()
    }

    /// The entry's page in Oracle's documentation, or else the reference's table of contents.
    pub fn link(&self) -> &'static str {
        self.link.non_empty().unwrap_or(crate::CONTENTS)
    }

    /// Example arguments, for an entry whose grammar is too complex to serve as an example.
    pub fn example(&self) -> Option<&'static str> {
        self.example.non_empty()
    }

    #[inline]
    pub fn evidence(&self, fact: Fact) -> Evidence {
        self.evidence[fact as usize]
    }

    /// The OGG code that GoldenGate gives when this fact is violated, if there is a specific code.
    pub fn code(&self, fact: Fact) -> Option<&'static str> {
        let found = CODES.iter().find(|row| row.1 == fact && tables::entry(row.0) == self);
        found.map(|row| row.2.get())
    }

    /// The entry that this is an option of. The options of TABLE and MAP all belong to MAP.
    pub fn parent(&self) -> Option<&'static Self> {
        self.parent.map(tables::entry)
    }

    /// The options listed under this entry. Its grammar may also use those of other entries: see
    /// [`Entry::next`].
    pub(crate) fn options(&self) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        self.options.entries()
    }

    pub fn option(&self, name: &str) -> Option<&'static Self> {
        self.options().find(|option| option.name.is(name))
    }

    #[inline]
    pub fn opposite(&self) -> Option<&'static Self> {
        self.opposite.map(tables::entry)
    }

    #[inline]
    pub fn repeat(&self) -> Repeat {
        self.repeat
    }

    /// If the list is not empty, one of these entries must come earlier in the file.
    pub fn follows(&self) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        self.follows.entries()
    }

    /// If the list is not empty, one of these entries must be present: a parameter anywhere in the
    /// file, or an option in the same statement.
    #[inline]
    pub fn needs(&self) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        self.needs.entries()
    }

    /// None of these may be present: a parameter anywhere in the file, an option in the same
    /// statement. A conflict is listed on one side only.
    #[inline]
    pub fn excludes(&self) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        self.excludes.entries()
    }

    #[inline]
    pub fn valid_for(&self, process: ProcessKind) -> bool {
        allows(self.processes, process as u8)
    }

    pub fn processes(&self) -> impl Iterator<Item = ProcessKind> + Clone {
        ProcessKind::ALL.into_iter().filter(|&process| self.valid_for(process))
    }

    /// If the set is not empty, the process must run in one of these modes.
    #[inline]
    pub fn modes(&self) -> Modes {
        Modes(self.modes)
    }

    /// The process may run in none of these modes.
    #[inline]
    pub fn barred_modes(&self, process: ProcessKind) -> Modes {
        // Where both processes take an entry, a bar on integrated mode is about applying changes.
        let is_exempt = process == ProcessKind::Extract && self.valid_for(ProcessKind::Replicat);
        Modes(self.barred_modes & !(u8::from(is_exempt) << Mode::Integrated as u8))
    }

    #[inline]
    pub fn valid_on(&self, database: Database) -> bool {
        allows(self.databases, database as u8)
    }

    pub fn databases(&self) -> impl Iterator<Item = Database> + Clone {
        Database::ALL.into_iter().filter(|&database| self.valid_on(database))
    }

    /// The release that added the entry. `None` if 11.2 already had it, or if the release is not
    /// known.
    #[inline]
    pub fn since(&self) -> Option<Release> {
        self.since
    }

    /// The first release that deprecates or ignores the entry.
    #[inline]
    pub fn deprecated(&self) -> Option<Release> {
        self.deprecated
    }

    /// The first release that refuses the entry.
    #[inline]
    pub fn removed(&self) -> Option<Release> {
        self.removed
    }

    /// The entry's replacement. The text fits after the word "Use" in a message.
    pub fn replacement(&self) -> Option<&'static str> {
        self.replacement.non_empty()
    }
}

impl PartialEq for Entry {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Entry {}

/// The name with the parameter that it belongs to: `DBOPTIONS INTEGRATEDPARAMS`.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parent() {
            Some(parent) if parent.name() != "MAP" => write!(f, "{parent} {}", self.name()),
            _ => f.write_str(self.name()),
        }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
