//! Groups a reader's statements into runs that get the same from upstream, so that following the
//! first statement of a run is enough.
//!
//! Under Extracts and pumps that take whole schemas, every MAP of a schema has the same fate
//! upstream, unless an exclude picks it out.

use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use super::{Among, Flows, ProcessId};
use crate::summary::{Activity, EntrySummary, ProcessSummary};

impl<'a> Flows<'a> {
    /// The ordinary statements of a reader, in runs that get the same from upstream.
    pub fn equivalent_runs(&self, reader: ProcessId) -> impl Iterator<Item = &'a [EntrySummary]> {
        let items = &self.processes[reader].items;
        let starts = self.process_links[reader].runs.get_or_init(|| self.run_starts(reader));
        let runs = starts.windows(2).map(|pair| &items[pair[0] as usize..pair[1] as usize]);
        runs.filter(|run| run[0].is_ordinary)
    }

    fn run_starts(&self, reader: ProcessId) -> Vec<u32> {
        let (mut starts, mut at) = (Vec::new(), 0);
        let shares_schemas = |a: &EntrySummary, b: &EntrySummary| {
            a.source.shares_qualifier_with(&b.source)
                && a.output().shares_qualifier_with(b.output())
        };
        for items in self.processes[reader].items.chunk_by(shares_schemas) {
            let excluders =
                (items.len() > 1).then(|| self.whole_schema_writers(&items[0])).flatten();
            let mut follows_plain = false;
            for item in items {
                let is_plain = excluders.as_ref().is_some_and(|excluders| {
                    item.is_ordinary
                        && item.source.is_exact()
                        && item.output().is_exact()
                        && !excluders.iter().any(|writer| writer.may_exclude(&item.source))
                });
                starts.extend((!is_plain || !follows_plain).then_some(at));
                (follows_plain, at) = (is_plain, at + 1);
            }
        }
        starts.push(at);
        starts
    }

    /// The processes that write the item's schema, provided that each has `schema.*` and no TARGET.
    fn whole_schema_writers(
        &self,
        item: &EntrySummary,
    ) -> Option<SmallVec<[&'a ProcessSummary; 16]>> {
        if !item.source.is_exact() {
            return None;
        }
        let mut writers = SmallVec::new();
        let searched =
            self.each(Among::All, Activity::Writes, &item.source.whole_schema(), |hit| {
                writers.push(&**self.processes[hit.process]);
                let is_whole = hit.item.source.table.is_star() && !hit.item.is_renamed();
                if is_whole && writers.len() <= writers.inline_size() {
                    Continue(())
                } else {
                    Break(())
                }
            });
        searched.is_continue().then_some(writers)
    }
}
