//! What the writers before a reader do to one table's name and columns.

use gglint_names::{Pattern, Text, upper};
use smallvec::SmallVec;

use crate::summary::{EntrySummary, Input, ProcessSummary, Removal, Reshaping, TableKey};
use crate::upstream::{Hop, Step, Supply, Upstream};

/// The default value stands for a table that arrives as it was captured.
#[derive(Debug, Default)]
pub(crate) struct Passage<'a> {
    /// The captured table's name, if a TARGET on the way gives it another.
    pub renamed_from: Option<Pattern>,
    /// The statements that change the columns, in the order of the data.
    pub changes: SmallVec<[Change<'a>; 1]>,
    /// Whether unknown text, or a second statement that writes the table, may change its columns.
    pub is_unknown: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change<'a> {
    pub writer: &'a ProcessSummary,
    pub entry: &'a EntrySummary,
    pub reshaping: &'a Reshaping,
}

/// The statement of a writer that keeps a column out of the trail.
#[derive(Clone, Copy, Debug)]
pub struct Removed<'a> {
    pub writer: &'a ProcessSummary,
    pub entry: &'a EntrySummary,
    pub by: Removal,
}

/// What the writers did to a column on its way.
pub(super) enum Trace<'a> {
    /// It is the captured table's column of this name, if there is one.
    Captured(Text),
    Removed(Removed<'a>),
    /// A COLMAP computes it, or the way is not known.
    Other,
}

impl<'a> Passage<'a> {
    /// `name` is the table's name in the trail that the reader reads.
    #[inline]
    pub fn of(upstream: &'a Upstream, name: &Pattern) -> Self {
        match upstream.hops.iter().any(|hop| hop.writer.facts.reshapings.may_touch(&name.table)) {
            true => Self::search(upstream, &TableKey::new(name, None)),
            false => Self::default(),
        }
    }

    fn search(upstream: &'a Upstream, name: &TableKey) -> Self {
        let supply = upstream.supply(name);
        let changes = supply.steps.iter().filter_map(|&Step { process: writer, entry, .. }| {
            let reshaping = writer.facts.reshapings.get(entry).filter(|it| it.changes_columns())?;
            Some(Change { writer, entry, reshaping })
        });
        let changes: SmallVec<_> = changes.collect();
        let is_renamed = supply.steps.iter().any(|step| step.entry.is_renamed());
        Self {
            renamed_from: is_renamed.then(|| supply.steps[0].source.pattern()),
            is_unknown: !is_only_way(&supply, &upstream.hops, name)
                || changes.iter().any(|it: &Change| it.reshaping.is_unknown),
            changes,
        }
    }

    /// Whether each column in the trail is the captured table's column of the same name.
    pub fn keeps_column_names(&self) -> bool {
        !self.is_unknown && self.changes.iter().all(|it| it.reshaping.assignments().is_empty())
    }

    pub(super) fn trace(&self, column: &str) -> Trace<'a> {
        if self.is_unknown {
            return Trace::Other;
        }
        let mut name = upper(column);
        for &Change { writer, entry, reshaping } in self.changes.iter().rev() {
            name = match reshaping.input_for(&name) {
                Input::Column(input) => Text::new(input),
                Input::Computed => return Trace::Other,
                Input::Removed(by) => return Trace::Removed(Removed { writer, entry, by }),
            };
        }
        Trace::Captured(name)
    }
}

/// Whether no other statement of a writer can put rows under the same name in its trail.
pub(super) fn is_only_way(supply: &Supply, hops: &[Hop], name: &TableKey) -> bool {
    let mut output = name;
    supply.steps.iter().rev().zip(hops).all(|(step, hop)| {
        let written = std::mem::replace(&mut output, &step.source);
        hop.writers_of(written).into_iter().all(|other| {
            // A later wildcard leaves a table to the statement that already takes it.
            let is_shadowed = || {
                written.is_exact()
                    && !other.source.is_exact()
                    && std::ptr::from_ref(step.entry) < other
                    && other.source_for(written).may_overlap(&step.source)
            };
            std::ptr::eq(other, step.entry) || is_shadowed()
        })
    })
}
