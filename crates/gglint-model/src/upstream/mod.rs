//! The chain of processes that feeds a pump or a Replicat, and how a table comes down it.

mod supply;

use std::sync::Arc;

pub use self::supply::{Origin, Step, Supply};
use crate::process::TrailId;
use crate::summary::ProcessSummary;

/// How a pairing is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Configured,
    /// A command file names the trail.
    Commands,
    /// The RMTTASK of an initial load starts the Replicat.
    Task,
    /// It is inferred from the tables that the two processes name.
    SharedTables,
}

/// What feeds one process. It is empty for a capture, and for a reader that is not paired.
#[derive(Clone, Debug, Default)]
pub struct Upstream {
    /// The nearest writer comes first.
    pub hops: Vec<Hop>,
    /// The Extracts in the reader's folder that fetch columns. Any of them could be the capture
    /// where the hops do not reach one.
    pub nearby_fetchers: Vec<Arc<ProcessSummary>>,
    /// The other Replicats that apply the same changes to the same database, and may store columns
    /// for which this one's targets have no place.
    pub sharers: Vec<Arc<ProcessSummary>>,
}

/// One writer in the chain, with the trail that the next process reads.
#[derive(Clone, Debug)]
pub struct Hop {
    pub writer: Arc<ProcessSummary>,
    /// `None` if it could be any of the writer's trails.
    pub trail: Option<TrailId>,
    pub basis: Basis,
    /// Whether a table that the writer is not seen to write is certain to be absent from the trail.
    pub is_certain: bool,
}

impl Upstream {
    /// The first process of the chain.
    pub fn origin(&self) -> Option<&Arc<ProcessSummary>> {
        self.hops.last().map(|hop| &hop.writer)
    }

    /// The Extract at the start of the chain, if no unknown text can hide its parameters.
    pub fn capture(&self) -> Option<&ProcessSummary> {
        self.origin().map(|it| &**it).filter(|it| it.only_captures() && it.is_complete)
    }

    /// Whether the chain carries an initial load, which only inserts.
    pub fn is_load(&self) -> bool {
        self.origin().is_some_and(|origin| origin.is_load)
    }

    /// Whether the chain passes on whole rows of all that it takes, and so can change no finding
    /// about a reader that has no table definitions and reads no token.
    pub fn is_plain(&self) -> bool {
        !self.is_load() && self.hops.iter().all(|hop| !hop.writer.facts.reshapes_rows)
    }
}

/// Two chains are equal only if they hold the very same summaries, so an edit to a writer
/// invalidates what was cached for its readers.
impl PartialEq for Upstream {
    fn eq(&self, other: &Self) -> bool {
        let are_same = |a: &[Arc<ProcessSummary>], b: &[Arc<ProcessSummary>]| {
            a.iter().map(Arc::as_ptr).eq(b.iter().map(Arc::as_ptr))
        };
        self.hops == other.hops
            && are_same(&self.nearby_fetchers, &other.nearby_fetchers)
            && are_same(&self.sharers, &other.sharers)
    }
}

impl PartialEq for Hop {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.writer, &other.writer)
            && (self.trail, self.basis, self.is_certain)
                == (other.trail, other.basis, other.is_certain)
    }
}
