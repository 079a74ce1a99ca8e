//! Finds the statements of a parameter by its name.

use gglint_catalog::{Entry, Repeat};
use gglint_model::{Model, StatementId, Threads};
use gglint_syntax::Statement;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unknown::closest_parameter;

/// Bounds the search for a statement in the same template branch, to keep the walk linear.
const MAX_TRIED: usize = 16;

pub struct ParameterIndex<'a> {
    pub model: &'a Model,
    /// Each parameter's statements, in order. A misspelt parameter counts as given, but has
    /// no positions.
    positions: FxHashMap<&'static str, SmallVec<[StatementId; 2]>>,
}

impl<'a> ParameterIndex<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut positions: FxHashMap<_, SmallVec<_>> = FxHashMap::default();
        positions.reserve(16);
        for (at, statement) in model.parameters() {
            if let Some(entry) = gglint_catalog::parameter(statement.name()) {
                positions.entry(entry.name()).or_default().push(at);
            } else if let Some(meant) = closest_parameter(model, statement.name()) {
                positions.entry(meant.name()).or_default();
            }
        }
        Self { model, positions }
    }

    pub fn has(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    /// Whether the process may have the parameter, if only in text that could not be read.
    pub fn may_have(&self, name: &str) -> bool {
        self.has(name) || self.model.is_fragment || !self.model.gaps.is_empty()
    }

    /// Whether the parameter may stand above this position, if only in unread text.
    pub fn may_precede(&self, entry: &Entry, at: StatementId) -> bool {
        let is_above = |first: &StatementId| *first < at;
        self.model.is_fragment
            || self.model.gaps.first().is_some_and(is_above)
            || self.positions.get(entry.name()).is_some_and(|all| all.first().is_none_or(is_above))
    }

    /// The parameter's statements above `at` that a template renders with it, nearest first.
    fn before(&self, entry: &Entry, at: StatementId) -> impl Iterator<Item = &'a Statement> {
        let all = self.positions(entry);
        self.rendered_with(at, all[..all.partition_point(|&other| other < at)].iter().rev())
    }

    /// A statement of the parameter, anywhere, that a template renders with the statement at `at`.
    pub fn beside(&self, entry: &Entry, at: StatementId) -> Option<&'a Statement> {
        self.rendered_with(at, self.positions(entry).iter()).next()
    }

    /// The earlier statement that the one at `at` repeats, if its parameter may be given only once.
    pub fn repeated_by(&self, entry: &'static Entry, at: StatementId) -> Option<&'a Statement> {
        if entry.repeat() != Repeat::Once {
            return None;
        }
        let with_opposite = [entry].into_iter().chain(entry.opposite());
        let mut earlier = with_opposite.flat_map(|entry| self.before(entry, at));
        earlier.find(|earlier| share_threads(earlier, self.model.statement(at)))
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
        // Unknown text between the two may be the `else` of a template language that we do not read.
        let is_near =
            move |&&other: &&StatementId| model.gap_between(other.min(at), other.max(at)).is_none();
        let others = others.take(MAX_TRIED).filter(is_near).map(|&other| model.statement(other));
        others.filter(move |other| {
            !other.is_broken && are_together(model, model.statement(at), other)
        })
    }
}

/// Whether a template is certain to render one of the statements whenever it renders the other.
pub fn are_together(model: &Model, a: &Statement, b: &Statement) -> bool {
    model.parsed.always_with(a.branch, b.branch) || model.parsed.always_with(b.branch, a.branch)
}

/// A login without THREADS serves only the threads that no other login names.
fn share_threads(a: &Statement, b: &Statement) -> bool {
    let threads = |statement: &Statement| Threads::after_keyword(statement.args());
    match (threads(a), threads(b)) {
        (Some(a), Some(b)) => a.within(b) != Threads::NONE,
        _ => a.option("THREADS").or(b.option("THREADS")).is_none(),
    }
}
