//! The kinds of process, and the modes in which they run. The build script shares this file.

use std::fmt;
use std::str::FromStr;

/// The program that reads a parameter file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProcessKind {
    Extract,
    Replicat,
    Manager,
    Globals,
    Defgen,
}

impl ProcessKind {
    pub const ALL: [Self; 5] =
        [Self::Extract, Self::Replicat, Self::Manager, Self::Globals, Self::Defgen];

    /// The spelling in configuration and on the command line.
    pub fn id(self) -> &'static str {
        ["extract", "replicat", "manager", "globals", "defgen"][self as usize]
    }
}

impl fmt::Display for ProcessKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["Extract", "Replicat", "Manager", "GLOBALS", "DEFGEN"][*self as usize])
    }
}

impl FromStr for ProcessKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|kind| kind.id().eq_ignore_ascii_case(text)).ok_or_else(|| {
            format!("unknown process `{text}`; use one of {}", Self::ALL.map(Self::id).join(", "))
        })
    }
}

/// How an Extract or a Replicat runs. Modes combine: a parallel Replicat may be integrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// Not integrated.
    Classic,
    Integrated,
    Parallel,
    Coordinated,
    /// An Extract that reads a trail.
    Pump,
    InitialLoad,
}

impl Mode {
    pub const ALL: [Self; 6] = [
        Self::Classic,
        Self::Integrated,
        Self::Parallel,
        Self::Coordinated,
        Self::Pump,
        Self::InitialLoad,
    ];

    /// The spelling in configuration and on the command line.
    pub fn id(self) -> &'static str {
        ["classic", "integrated", "parallel", "coordinated", "pump", "initial-load"][self as usize]
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|mode| mode.id().eq_ignore_ascii_case(text)).ok_or_else(|| {
            format!("unknown mode `{text}`; use one of {}", Self::ALL.map(Self::id).join(", "))
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes(pub(crate) u8);

impl Modes {
    pub const NONE: Self = Self(0);

    pub const fn with(self, mode: Mode) -> Self {
        Self(self.0 | 1 << mode as u8)
    }

    pub const fn has(self, mode: Mode) -> bool {
        self.0 & 1 << mode as u8 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Mode> {
        Mode::ALL.into_iter().filter(move |&mode| self.has(mode))
    }
}

impl FromIterator<Mode> for Modes {
    fn from_iter<I: IntoIterator<Item = Mode>>(modes: I) -> Self {
        modes.into_iter().fold(Self::NONE, Self::with)
    }
}
