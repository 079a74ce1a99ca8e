//! The text that hides what a process does, and so cannot be compared.

use gglint_source::Span;
use gglint_syntax::BranchId;
use rustc_hash::FxHashMap;

use super::item::is_harmless;
use crate::process::{Obstacle, Process, obstacle};

/// What else hides a difference between statements, although it hides no table: a branch that may
/// or may not be rendered.
pub(super) fn other_obstacles(process: &Process) -> impl Iterator<Item = (Span, Obstacle)> {
    let conditional = process.unknowns().filter(|it| obstacle(it).is_none()).map(|it| it.statement);
    let conditional = conditional.filter(|it| it.branch != BranchId::ALWAYS && !is_harmless(it));
    conditional.map(|it| (it.span, Obstacle::Template))
}

/// The errors that gglint reads past, such as a `#` comment, of each kind that `other` has fewer of.
/// GoldenGate may start with one version and not with the other.
pub(super) fn surplus_errors(process: &Process, other: &Process) -> Vec<Span> {
    let mut surplus = FxHashMap::<u8, isize>::default();
    process.parsed.errors.iter().for_each(|it| *surplus.entry(it.kind as u8).or_default() += 1);
    other.parsed.errors.iter().for_each(|it| *surplus.entry(it.kind as u8).or_default() -= 1);
    let errors = process.parsed.errors.iter().filter(|it| surplus[&(it.kind as u8)] > 0);
    errors.map(|it| it.span).collect()
}
