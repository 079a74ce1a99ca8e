//! Follows one table back from a reader to the Extract that captures it, through each rename.

use std::ops::ControlFlow::Continue;

use smallvec::SmallVec;

use super::{Hop, Upstream};
use crate::summary::{Activity, EntrySummary, ProcessSummary, TableKey, Wanted};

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
    Missing {
        writer: &'a ProcessSummary,
        name: TableKey,
        /// The statements that write a table of this name under a container that `name` lacks, each
        /// with the name that the trail holds.
        in_other_containers: Vec<(&'a EntrySummary, TableKey)>,
    },
}

impl Upstream {
    /// How a table gets into the trail that the process reads. `name` is its name in that trail.
    pub fn supply(&self, name: &TableKey) -> Supply<'_> {
        supply(&self.hops, name)
    }

    /// Whether a statement of the chain's first process, which supplies some of `name`, passes a
    /// test. Of several statements for one table, only the earliest counts, as in [`Self::supply`].
    pub fn any_supplier<'a>(
        &'a self,
        name: &TableKey,
        test: &mut dyn FnMut(&'a EntrySummary) -> bool,
    ) -> bool {
        any_supplier(&self.hops, name, test)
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
        self.search_writers(name, Wanted::All)
    }

    /// Like [`Self::writers_of`], for a caller that usually needs only the first of them.
    fn writers_one_by_one(&self, name: &TableKey) -> impl Iterator<Item = &EntrySummary> {
        let first = self.search_writers(name, Wanted::OtherTrails).first().copied();
        let rest = first.into_iter().flat_map(|_| self.writers_of(name).into_iter().skip(1));
        first.into_iter().chain(rest)
    }

    fn search_writers(&self, name: &TableKey, after_one: Wanted) -> SmallVec<[&EntrySummary; 2]> {
        let mut entries = SmallVec::<[&EntrySummary; 2]>::new();
        let _ = self.writer.search(Activity::Writes, name, |entry| {
            Continue::<(), _>(if !entry.is_on_trail(self.trail) {
                Wanted::OtherTrails
            } else if self.writer.gives(entry, name) {
                entries.push(entry);
                after_one
            } else {
                Wanted::All
            })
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
    for entry in hop.writers_one_by_one(name) {
        let Some(source) = source_behind(entry, name, further) else { continue };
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
        None => {
            let in_other_containers = in_other_containers(hop, further, name);
            let origin = Origin::Missing { writer, name: name.clone(), in_other_containers };
            Supply { origin, ..unknown() }
        }
    }
}

/// What a writer that does not supply `name` writes under that name in any container.
fn in_other_containers<'a>(
    hop: &'a Hop,
    further: &[Hop],
    name: &TableKey,
) -> Vec<(&'a EntrySummary, TableKey)> {
    let written = |entry: &'a EntrySummary| {
        let source = entry.source_for(name);
        let is_supplied = hop.writer.gives(entry, name) && supply(further, &source).may_arrive();
        is_supplied.then(|| (entry, entry.output_for(&source)))
    };
    hop.writers_of(&name.in_any_container()).into_iter().filter_map(written).collect()
}

fn any_supplier<'a>(
    hops: &'a [Hop],
    name: &TableKey,
    test: &mut dyn FnMut(&'a EntrySummary) -> bool,
) -> bool {
    let [hop, further @ ..] = hops else { return false };
    let entries = hop.writers_of(name).into_iter().filter(|entry| entry.is_ordinary);
    let steps = entries.filter_map(|entry| Some((entry, source_behind(entry, name, further)?)));
    steps.take(if name.is_exact() { 1 } else { usize::MAX }).any(|(entry, source)| match further {
        [] => test(entry),
        _ => any_supplier(further, &source, test),
    })
}

/// The name under which a statement reads what a reader calls `name`. It is `None` if the
/// containers do not fit. `further` are the hops that feed the statement's process.
fn source_behind(entry: &EntrySummary, name: &TableKey, further: &[Hop]) -> Option<TableKey> {
    let written = entry.output();
    if entry.keeps_any_container() && !further.is_empty() && written.container_agrees(name) {
        return Some(entry.source_for(name).with_container_of(name));
    }
    written.is_selected_by(name).then(|| entry.source_for(name).into_owned())
}
