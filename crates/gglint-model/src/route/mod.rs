//! One table's way from capture to apply, and what arrives at the end of it.

mod columns;
mod conflicts;
mod describe;
mod finder;
mod key_candidates;
mod key_routes;
mod leg;
mod one_table;
mod operations;
mod walk;

use gglint_names::TableName;
use gglint_source::Span;

pub use self::columns::{ColumnFate, ColumnRoute};
pub use self::conflicts::{Conflict, Handler, Response};
pub use self::finder::{ListedRoute, RouteFinder};
pub use self::key_candidates::{KeyCandidate, KeyEvidence};
pub use self::key_routes::{Exemption, KeyRoutes, KeyedStatement, RouteKey};
pub use self::leg::Leg;
pub use self::one_table::TableRoutes;
pub use self::operations::{Arrival, Cause, Outcome, Reason};
use crate::mapping::{Mapping, Model};
use crate::process::Role;
use crate::summary::ProcessSummary;
use crate::upstream::Supply;

/// One source table's way through an Extract and any pumps, as far as one statement.
#[derive(Clone, Debug)]
pub struct Route<'a> {
    /// The writers before the mapping's process. It has no steps where no feeder is known.
    pub supply: Supply<'a>,
    /// The Replicat's mapping, or that of the last writer where the table gets no further.
    pub mapping: Mapping<'a>,
    /// Why the route ends before a Replicat.
    pub stop: Option<Stop<'a>>,
}

#[derive(Clone, Debug)]
pub struct Stop<'a> {
    pub reason: StopReason<'a>,
    /// False if unknown text, or a reader that is not paired, may still take the table.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub enum StopReason<'a> {
    /// The exclude at `span` takes the table out. `process` is a reader of the trail, or the
    /// Extract at the start of the route.
    Excluded { process: &'a ProcessSummary, model: &'a Model, span: Span },
    /// These processes read the trail, and none has a statement for the table.
    NotTaken(Vec<&'a ProcessSummary>),
    /// No process is known to read the trail.
    NoReader,
}

impl<'a> Mapping<'a> {
    /// The route that leads to this mapping. It does not look at the readers of a writer's trail:
    /// [`RouteFinder`] does that.
    pub fn route(&self) -> Route<'a> {
        let is_writer = self.model.role() != Some(Role::Apply);
        let stop = is_writer.then_some(Stop { reason: StopReason::NoReader, is_certain: false });
        Route { supply: self.supply(), mapping: *self, stop }
    }

    /// Whether the statement carries the table's changes. An exceptions map and a Replicat's event
    /// marker do not.
    pub fn carries_changes(&self) -> bool {
        !self.model.is_exceptions_map(self.entry)
            && (self.entry.target.is_some() || self.model.role() != Some(Role::Apply))
    }
}

impl Route<'_> {
    /// The table that gets the changes. `None` if the route stops on the way.
    pub fn target(&self) -> Option<TableName> {
        self.mapping.target_name().filter(|_| self.stop.is_none() && self.supply.may_arrive())
    }
}
