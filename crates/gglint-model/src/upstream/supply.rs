//! Follows one table back from a reader to the Extract that captures it, through each rename.

use std::ops::ControlFlow::Continue;

use smallvec::SmallVec;

use super::{Hop, Upstream};
use crate::summary::{Activity, EntrySummary, ProcessSummary, TableKey};

/// The part of a table's route that lies before a reader.
#[derive(Clone, Debug)]
pub struct Supply<'a> {
    pub origin: Origin<'a>,
    /// The statements that pass the table on, in the order of the data.
    pub steps: SmallVec<[Step<'a>; 2]>,
}

/// One writer's statement for a table.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub process: &'a ProcessSummary,
    pub entry: &'a EntrySummary,
    /// The table's name as this process reads it.
    pub source: TableKey,
}

/// What lies before the first step.
#[derive(Clone, Debug)]
pub enum Origin<'a> {
    /// The first step reads the source database.
    Captured,
    /// No feeder is known, or its unknown text may hide the table.
    Unknown,
    /// This writer is certain to leave the table out of the trail, so nothing arrives.
    Missing { writer: &'a ProcessSummary, name: TableKey },
}

impl Upstream {
    /// How a table gets into the trail that the process reads. `name` is its name in that trail.
    pub fn supply(&self, name: &TableKey) -> Supply<'_> {
        supply(&self.hops, name)
    }
}

impl Supply<'_> {
    /// False only if it is certain that no change to the table reaches the reader.
    pub fn may_arrive(&self) -> bool {
        !matches!(self.origin, Origin::Missing { .. })
    }
}

impl Hop {
    /// The statements that write some of `name` to the trail, in the order of the file.
    pub fn writers_of(&self, name: &TableKey) -> SmallVec<[&EntrySummary; 2]> {
        let mut entries = SmallVec::<[&EntrySummary; 2]>::new();
        let _ = self.writer.each(Activity::Writes, name, |entry| {
            if entry.is_on_trail(self.trail) && self.writer.gives(entry, name) {
                entries.push(entry);
            }
            Continue::<()>(())
        });
        // A process's entries lie in one list, so their addresses give their order.
        entries.sort_unstable_by_key(|entry| std::ptr::from_ref(*entry));
        entries
    }
}

fn supply<'a>(hops: &'a [Hop], name: &TableKey) -> Supply<'a> {
    let unknown = || Supply { origin: Origin::Unknown, steps: SmallVec::new() };
    let [hop, further @ ..] = hops else { return unknown() };
    let writer = &*hop.writer;
    let mut stopped = None;
    // TARGET can merge several tables under one name, and it is enough that one of them arrives.
    for entry in hop.writers_of(name) {
        if !entry.output().container_agrees(name) {
            continue;
        }
        let source = entry.source_for(name).into_owned();
        let mut supply = match further {
            [] if writer.has(Activity::Captures) => {
                Supply { origin: Origin::Captured, ..unknown() }
            }
            _ => supply(further, &source),
        };
        supply.steps.push(Step { process: writer, entry, source });
        if supply.may_arrive() {
            return supply;
        }
        stopped.get_or_insert(supply);
    }
    match stopped {
        _ if !hop.is_certain => unknown(),
        Some(supply) => supply,
        None => Supply { origin: Origin::Missing { writer, name: name.clone() }, ..unknown() },
    }
}
