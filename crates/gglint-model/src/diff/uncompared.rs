//! Finds the text that cannot be compared, beyond the obstacles that hide tables.

use gglint_source::Span;
use gglint_syntax::BranchId;
use rustc_hash::FxHashMap;

use super::canonical_statement::is_harmless;
use crate::process::{Obstacle, Process, obstacle};

/// The statements in template branches, which may or may not be rendered. They hide no table, but
/// they can hide a difference between statements.
pub(super) fn conditional_statements(process: &Process) -> impl Iterator<Item = (Span, Obstacle)> {
    let conditional = process.unknowns().filter(|it| obstacle(it).is_none()).map(|it| it.statement);
    let conditional = conditional.filter(|it| it.branch != BranchId::ALWAYS && !is_harmless(it));
    conditional.map(|it| (it.span, Obstacle::Template))
}

/// The syntax errors that gglint recovers from, such as a `#` comment, of each kind that `other`
/// has fewer of. GoldenGate may start with one version and refuse the other.
pub(super) fn extra_syntax_errors(process: &Process, other: &Process) -> Vec<Span> {
    let mut surplus = FxHashMap::<u8, isize>::default();
    process.parsed.errors.iter().for_each(|it| *surplus.entry(it.kind as u8).or_default() += 1);
    other.parsed.errors.iter().for_each(|it| *surplus.entry(it.kind as u8).or_default() -= 1);
    let errors = process.parsed.errors.iter().filter(|it| surplus[&(it.kind as u8)] > 0);
    errors.map(|it| it.span).collect()
}
