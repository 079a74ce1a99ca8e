//! Where a file gives each parameter.

use gglint_catalog::Entry;
use gglint_model::{Model, StatementId};
use gglint_syntax::Statement;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unknown_parameter;

/// How many statements of one parameter are tried for one in the same template branch.
const MAX_TRIED: usize = 16;

pub(super) struct Given<'a> {
    pub model: &'a Model,
    /// By name, in order. A misspelt parameter counts as given, and has no positions.
    positions: FxHashMap<&'static str, SmallVec<[StatementId; 2]>>,
}

impl<'a> Given<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut positions: FxHashMap<_, SmallVec<_>> = FxHashMap::default();
        positions.reserve(16);
        for (at, statement) in model.parameters() {
            if let Some(entry) = gglint_catalog::parameter(statement.name()) {
                positions.entry(entry.name()).or_default().push(at);
            } else if let Some(meant) = unknown_parameter::misspelt(model, statement.name()) {
                positions.entry(meant.name()).or_default();
            }
        }
        Self { model, positions }
    }

    pub fn has(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    /// Whether the process may have it, if only in text that was not seen.
    pub fn may_have(&self, name: &str) -> bool {
        self.has(name) || self.model.is_fragment || !self.model.gaps.is_empty()
    }

    pub fn may_precede(&self, entry: &Entry, at: StatementId) -> bool {
        let is_above = |first: &StatementId| *first < at;
        self.model.is_fragment
            || self.model.gaps.first().is_some_and(is_above)
            || self.positions.get(entry.name()).is_some_and(|all| all.first().is_none_or(is_above))
    }

    /// Its statements above this position that are rendered with the one there, nearest first.
    pub fn before(&self, entry: &Entry, at: StatementId) -> impl Iterator<Item = &'a Statement> {
        let all = self.positions(entry);
        self.rendered_with(at, all[..all.partition_point(|&other| other < at)].iter().rev())
    }

    /// A statement of it, anywhere, that is rendered with the one at this position.
    pub fn beside(&self, entry: &Entry, at: StatementId) -> Option<&'a Statement> {
        self.rendered_with(at, self.positions(entry).iter()).next()
    }

    fn positions(&self, entry: &Entry) -> &[StatementId] {
        let all = self.positions.get(entry.name()).filter(|_| entry.parent().is_none());
        all.map_or(&[], |all| all)
    }

    fn rendered_with<'b>(
        &self,
        at: StatementId,
        others: impl Iterator<Item = &'b StatementId>,
    ) -> impl Iterator<Item = &'a Statement> {
        let model = self.model;
        // Unknown text between them may be another tool's `else`.
        let is_near =
            move |&&other: &&StatementId| model.gap_between(other.min(at), other.max(at)).is_none();
        let others = others.take(MAX_TRIED).filter(is_near).map(|&other| model.statement(other));
        others.filter(move |other| {
            !other.is_broken && are_together(model, model.statement(at), other)
        })
    }
}

/// Whether a template is certain to render one of the statements whenever it renders the other.
pub(super) fn are_together(model: &Model, a: &Statement, b: &Statement) -> bool {
    model.parsed.always_with(a.branch, b.branch) || model.parsed.always_with(b.branch, a.branch)
}
