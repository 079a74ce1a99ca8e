//! Lists the routes of one environment.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;

use gglint_names::{Pattern, TableName};
use gglint_source::TiVec;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::leg::{Leg, Stage};
use super::walk::Walk;
use super::{Route, Stop};
use crate::flow::{Edge, Flows, ProcessId};
use crate::mapping::Model;
use crate::process::Role;
use crate::summary::{Activity, Index, TableKey, Wanted};
use crate::upstream::Supply;

/// Up to this many readers of one process are each searched for a table. More share an index.
const FEW_READERS: usize = 2;

/// A route with the statement of each of its processes.
#[derive(Clone, Debug)]
pub struct ListedRoute<'a> {
    /// In the order of the data. There is at least one.
    pub legs: Vec<Leg<'a>>,
    pub(super) supply: Supply<'a>,
    pub stop: Option<Stop<'a>>,
}

impl<'a> ListedRoute<'a> {
    pub fn route(&self) -> Route<'_> {
        let mapping = self.last_leg().mapping();
        let Supply { origin, steps } = &self.supply;
        let supply = Supply { origin: origin.clone(), steps: steps.iter().cloned().collect() };
        Route { supply, mapping, stop: self.stop.clone() }
    }

    /// The table's name where the route starts.
    pub fn source_name(&self) -> TableName {
        self.legs[0].mapping().source_name()
    }

    pub fn last_leg(&self) -> &Leg<'a> {
        &self.legs[self.legs.len() - 1]
    }
}

/// The processes of one environment, ready to be searched for routes.
pub struct RouteFinder<'f, 'a> {
    pub(super) flows: &'f Flows<'a>,
    /// `None` for a file that moves no rows.
    pub(super) stages: TiVec<ProcessId, Option<Stage<'a>>>,
    pub(super) readers: TiVec<ProcessId, Vec<Edge>>,
    /// For each writer, its readers' statements. A member is a position in its list of readers.
    reader_indexes: TiVec<ProcessId, OnceLock<Index>>,
    /// The pumps and Replicats that have no known feeder, and their statements.
    unpaired: Vec<ProcessId>,
    unpaired_index: OnceLock<Index>,
    /// Each writer comes before its readers.
    order: Vec<ProcessId>,
}

impl<'f, 'a> RouteFinder<'f, 'a> {
    /// `models` has one item for each process of the flows.
    pub fn new(flows: &'f Flows<'a>, models: impl Iterator<Item = Option<&'a Model>>) -> Self {
        let stages = flows.processes.iter().zip(models).map(|(summary, model)| {
            Some(Stage::new(model.filter(|_| summary.role.is_some())?, summary))
        });
        let stages: TiVec<ProcessId, _> = stages.collect();
        let mut readers: TiVec<ProcessId, _> = stages.iter().map(|_| Vec::new()).collect();
        let mut fed = FxHashSet::default();
        for edge in flows.edges().into_iter().filter(|edge| stages[edge.to].is_some()) {
            readers[edge.from].push(edge);
            fed.insert(edge.to);
        }
        let mut order: Vec<_> = stages.keys().filter(|&at| stages[at].is_some()).collect();
        order.sort_by_cached_key(|&at| {
            (flows.processes[at].is(Role::Apply), fed.contains(&at), flows.upstream(at).count())
        });
        let reader_indexes = stages.iter().map(|_| OnceLock::new()).collect();
        let is_unpaired =
            |at: &ProcessId| !fed.contains(at) && !flows.processes[*at].is(Role::Capture);
        let unpaired = order.iter().copied().filter(is_unpaired).collect();
        let unpaired_index = OnceLock::new();
        Self { flows, stages, readers, reader_indexes, unpaired, unpaired_index, order }
    }

    /// Every route, found as the iterator advances. Without definitions, a wildcard is split only
    /// where another statement or an exclude names some of its tables.
    pub fn all(&self) -> impl Iterator<Item = ListedRoute<'a>> + Clone {
        self.starting_at(|stage| {
            stage.model.mappings().map(Leg::of).chain(stage.excluded_at_capture()).collect()
        })
    }

    /// The routes that start at these legs of each process, unless an earlier route passes them.
    pub(super) fn starting_at(
        &self,
        legs_of: impl Fn(&Stage<'a>) -> Vec<Leg<'a>> + Clone,
    ) -> impl Iterator<Item = ListedRoute<'a>> + Clone {
        let legs = self.order.iter().flat_map(move |&process| {
            legs_of(self.stage(process)).into_iter().map(move |leg| (process, leg))
        });
        legs.scan(Walk::new(self), |walk, (process, leg)| Some(walk.routes_from(process, leg)))
            .flatten()
    }

    /// The pairings from a writer whose readers may have a statement for `name`.
    pub(super) fn readers_for(&self, writer: ProcessId, name: &Pattern) -> SmallVec<[Edge; 2]> {
        let edges = &self.readers[writer];
        if edges.len() <= FEW_READERS {
            return edges.iter().copied().collect();
        }
        let summary = |member: u32| self.stage(edges[member as usize].to).summary;
        let members = (0..edges.len() as u32).map(|member| (member, summary(member)));
        let index =
            self.reader_indexes[writer].get_or_init(|| Index::new(members, Activity::Reads));
        let mut found = SmallVec::<[Edge; 2]>::new();
        let _ = index.search(summary, &TableKey::new(name, None), |member, _| {
            found.push(edges[member as usize]);
            Continue::<(), _>(Wanted::OtherTrails)
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether a reader with no known feeder selects `name`, and so may get it from this writer.
    pub(super) fn may_be_read_unpaired(&self, writer: ProcessId, name: &Pattern) -> bool {
        let summary = |member: u32| self.stage(self.unpaired[member as usize]).summary;
        let members = (0..self.unpaired.len() as u32).map(|member| (member, summary(member)));
        let index = self.unpaired_index.get_or_init(|| Index::new(members, Activity::Reads));
        let name = TableKey::new(name, None);
        let found = index.each(summary, &name, |member, item| {
            let is_other = self.unpaired[member as usize] != writer;
            if is_other && summary(member).takes(item, &name) { Break(()) } else { Continue(()) }
        });
        found.is_break()
    }

    pub(super) fn stage(&self, process: ProcessId) -> &Stage<'a> {
        self.stages[process].as_ref().expect("only processes that move rows are followed")
    }
}
