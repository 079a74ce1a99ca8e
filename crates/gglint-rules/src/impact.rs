//! What a finding means for the data, which decides the order in which to fix it.

use std::fmt;

/// The worst impact sorts first. A [`crate::Severity`] says how sure gglint is that a process
/// fails. An impact says what is at stake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Impact {
    LosesData,
    RisksData,
    Stops,
    Exposes,
    Upkeep,
}

impl Impact {
    pub const ALL: [Self; 5] =
        [Self::LosesData, Self::RisksData, Self::Stops, Self::Exposes, Self::Upkeep];

    pub fn id(self) -> &'static str {
        ["loses-data", "risks-data", "stops", "exposes", "upkeep"][self as usize]
    }

    /// What the impact means, as a sentence that needs no knowledge of GoldenGate.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::LosesData => "Changes are lost or altered as replication runs now.",
            Self::RisksData => "Changes can be lost or altered at the next error or unlucky row.",
            Self::Stops => "Replication can fail to start, or stop until someone repairs it.",
            Self::Exposes => "A secret, private data or a way in is open to others.",
            Self::Upkeep => "A setting deserves a look; no harm from it is proved.",
        }
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
